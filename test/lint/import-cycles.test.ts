import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { describe, it } from "mocha";
import { scratchFolders } from "../support/sessions";

const SCRIPT = path.join(__dirname, "../../scripts/import-cycles.mjs");

describe("the check for import cycles", () => {
  const folderWith = scratchFolders();
  const check = (files) => spawnSync(process.execPath, [SCRIPT, "."], { cwd: folderWith(files), encoding: "utf8" });
  const files = { "a.ts": 'import "./b"; import "./c";', "b/index.ts": 'export { C } from "../c";' };

  it("passes a file that is reached in two ways", () => {
    assert.equal(check({ ...files, "c.tsx": "" }).status, 0);
  });

  it("names a cycle that only a type closes", () => {
    const { status, stderr } = check({ ...files, "c.tsx": 'import type { A } from "./a";' });
    assert.equal(status, 1);
    assert.match(stderr, /a\.ts -> b.index\.ts -> c\.tsx -> a\.ts/);
  });
});
