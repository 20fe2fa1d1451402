import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "mocha";
import { ROOT } from "../cli/support";

const run = (source, type) =>
  execFileSync(process.execPath, [`--input-type=${type}`], { cwd: ROOT, input: source, encoding: "utf8" });

describe("the built library", () => {
  const page = readFileSync(join(ROOT, "docs/library.md"), "utf8");
  const examples = [...page.matchAll(/^## (.*)\n(?:(?!^## )[^])*?```js\n([^]*?)```\n\n```text\n([^]*?)```/gm)];

  it("documents the output of every example", () => assert.equal(examples.length, page.split("```js\n").length - 1));

  for (const [, title, source, output] of examples) {
    it(`prints what the manual says under "${title}"`, () => assert.equal(run(source, "module"), output));
  }

  it("has the same exports for require as for import", () => {
    const names =
      "InputError UsageError compact createPruner isContextOverflow openSession pruningMiddleware withPruning\n";
    assert.equal(run('console.log(...Object.keys(require("prunescope")).sort())', "commonjs"), names);
    const imported =
      'console.log(...Object.keys(await import("prunescope")).filter((name) => !/^(default|module)/.test(name)))';
    assert.equal(run(imported, "module"), names);
  });
});
