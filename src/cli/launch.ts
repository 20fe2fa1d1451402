#!/usr/bin/env node
// Starts the bundled program from the bytecode that the build saved, since compiling takes a third of a short run.
// Another version of Node rejects that bytecode and compiles the source.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "lib/cli.cjs");
const bytecode = join(__dirname, "lib/cli.bytecode");

export const script = new Script(`(function (require, __dirname) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});

script.runInThisContext()(require, __dirname);
