// Runs the product's own code with Windows' path rules, on a scratch folder that stands for its drives and shares.
import { buildSync } from "esbuild";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path, { win32 } from "node:path";

export const HOME = "C:\\Users\\Ann Lee";
const SOURCES = path.join(__dirname, "../../src");
const load = createRequire(__filename);

/** `modules` lie under src/. Returns a function that starts a machine, with their exports, in an empty folder. */
export function windowsWith(modules) {
  const contents = modules.map((name) => `export * from "./${name}";`).join("\n");
  let code;
  return (root, files = {}, env = {}) => {
    code ??= buildSync({
      stdin: { contents, resolveDir: SOURCES },
      bundle: true,
      write: false,
      platform: "node",
      packages: "external",
      supported: { "dynamic-import": false },
    }).outputFiles[0].text;
    const resolve = (...parts) => win32.resolve(HOME, ...parts);
    // Case does not count on such a disk, so its names are kept in lower case.
    const onDisk = (name) => path.join(root, resolve(name).toLowerCase().replace(":", "").replaceAll("\\", "/"));
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(onDisk(name)), { recursive: true });
      fs.writeFileSync(onDisk(name), content);
    }

    const translated = (calls) =>
      Object.fromEntries(
        Object.entries(calls).map(([name, call]) => {
          if (typeof call !== "function") return [name, call];
          const paths = name.startsWith("rename") ? 2 : 1;
          const toDisk = (given, at) => (at < paths && typeof given === "string" ? onDisk(given) : given);
          return [name, (...given) => call(...given.map(toDisk))];
        }),
      );
    const existing = (name) => (fs.accessSync(onDisk(name)), resolve(name));
    // Node's own `realpathSync` keeps the caller's case, and the system's gives that of the disk.
    const promises = { ...translated(fs.promises), realpath: async (name) => existing(name).toLowerCase() };
    const disk = { ...translated(fs), realpathSync: existing, promises };
    const builtIn = {
      "node:fs": disk,
      "node:fs/promises": promises,
      "node:os": { ...os, homedir: () => HOME },
      "node:path": { ...win32, resolve, relative: (from, to) => win32.relative(resolve(from), resolve(to)) },
    };
    const module = { exports: {} };
    const windows = Object.create(process, { platform: { value: "win32" }, env: { value: env } });
    new Function("module", "require", "process", code)(module, (name) => builtIn[name] ?? load(name), windows);
    return { ...module.exports, disk, environment: { env, home: HOME } };
  };
}
