import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "mocha";
import manifest from "../../package.json";
import { SAMPLE } from "../support/recordings";
import { scratchFolders } from "../support/sessions";

const ROOT = join(__dirname, "../..");
const USE = `async function main(): Promise<void> {
  const session = await prunescope.openSession(${JSON.stringify(SAMPLE.transcript)});
  const requests: number = (await session.report()).totals.requests;
  // @ts-expect-error The types are not "any".
  void session.noSuchMethod;
  console.log(requests);
  session.close();
}
void main();`;

describe("the npm package, installed in another project", function () {
  this.timeout(120_000);
  const scratch = scratchFolders();
  let project;
  const run = (command, cwd = project) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

  before(() => {
    // Without its scripts, so that packing does not build again.
    const source = scratch({ "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
    for (const name of ["dist", ".npmignore"]) cpSync(join(ROOT, name), join(source, name), { recursive: true });
    const tarball = join(source, run("npm pack --offline --silent", source).trim());
    project = scratch({
      "package.json": "{}",
      "esm.mts": `import * as prunescope from "prunescope";\n${USE}`,
      "cjs.cts": `import prunescope = require("prunescope");\n${USE}`,
    });
    run(`npm install --offline --no-audit "${tarball}"`);
  });

  it("runs as a command", () => {
    assert.match(run(`npm exec --offline -- prunescope report "${SAMPLE.transcript}"`), /Pruning ran/);
  });

  it("imports with its types from ESM and from CommonJS", () => {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    run(`node "${tsc}" --strict --module node16 esm.mts cjs.cts`);
    assert.deepEqual([run("node esm.mjs"), run("node cjs.cjs")], ["33\n", "33\n"]);
  });
});
