import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../cli/support";

describe("the published types", () => {
  it("take and return each SDK's own messages", () => {
    const options = [
      "--ignoreConfig",
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--types",
      "node",
    ];
    const program = join(__dirname, "programs/typed-agents.ts");
    const compiler = [require.resolve("typescript/bin/tsc"), ...options, program];
    const { stdout, status } = spawnSync(process.execPath, compiler, { cwd: ROOT, encoding: "utf8" });
    assert.deepEqual([stdout, status], ["", 0]);
  }).timeout(120_000);
});
