// node scripts/import-cycles.mjs <folder>...: fails if files there import each other in a circle, even for types alone.
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import ts from "typescript";

const OPTIONS = { moduleResolution: ts.ModuleResolutionKind.Bundler };

const importsOf = (file) =>
  ts
    .preProcessFile(readFileSync(file, "utf8"))
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .flatMap(({ fileName }) => ts.resolveModuleName(fileName, file, OPTIONS, ts.sys).resolvedModule ?? [])
    .map(({ resolvedFileName }) => resolvedFileName);

const visited = new Set();

function visit(file, importers) {
  if (importers.includes(file)) {
    const cycle = [...importers.slice(importers.indexOf(file)), file];
    console.error(`Import cycle: ${cycle.map((each) => relative(".", each)).join(" -> ")}`);
    process.exitCode = 1;
  }
  if (visited.has(file)) return;
  visited.add(file);
  for (const imported of new Set(importsOf(file))) visit(imported, [...importers, file]);
}

for (const folder of process.argv.slice(2)) {
  for (const file of ts.sys.readDirectory(resolve(folder), [".ts", ".tsx"])) visit(file, []);
}
