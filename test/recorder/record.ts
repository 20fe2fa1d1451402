// usage: tsx test/recorder/record.ts <out> [twin]... Records the twins side by side. It needs Linux, root and `ip`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { installOpenClaw } from "../openclaw/support/install";
import twins from "./twins.mjs";

const NAMESPACES = ["--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"];
const TIME_LIMIT_MS = 3_600_000;

async function record(name, { node, root }, folder) {
  const out = path.resolve(folder, name);
  fs.mkdirSync(out, { recursive: true });
  const sandbox = ["sh", path.join(__dirname, "sandbox.sh"), path.join(root, "../.."), node, __dirname, out, name];
  const child = spawn("unshare", [...NAMESPACES, ...sandbox], {
    stdio: "inherit",
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
  });
  const [code] = await once(child, "exit");
  console.log(code === 0 ? `${name} is recorded.` : `${name} failed; see its gateway.log.`);
  if (code !== 0) process.exitCode = 1;
}

async function main([folder, ...wanted]) {
  for (const { name, release } of twins)
    if (wanted.length === 0 || wanted.includes(name)) void record(name, await installOpenClaw(release), folder);
}

void main(process.argv.slice(2));
