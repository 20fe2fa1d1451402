// Runs the command line with the arguments given, then saves what V8 compiled for src/cli/launch.ts to start from.
const { rmSync, writeFileSync } = process.getBuiltinModule("node:fs");

const BYTECODE = "dist/lib/cli.bytecode";

// V8 would accept an older build's bytecode if the source had the same length.
rmSync(BYTECODE, { force: true });
const { script } = module.require("../dist/cli.js");
process.on("exit", () => writeFileSync(BYTECODE, script.createCachedData()));
