// The end of `npm start`: shows what the build can do, and how to go on in VS Code.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
const report = ["dist/cli.js", "report", "sample/agents/main/sessions/sample.jsonl"];

console.log(`\n$ node ${report.join(" ")}\n`);
execFileSync(process.execPath, report, { stdio: "inherit" });
console.log(`
To step through this session in VS Code:
  1. code --install-extension ${name}-${version}.vsix
  2. In the Command Palette, run "Prunescope: Open Sample Session".`);
