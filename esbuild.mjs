// node esbuild.mjs [--debug] [extension worker cli thread library webview lib]: bundles those named, or all, into dist/.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { noticesFor } from "./scripts/notices.mjs";

const { values, positionals } = parseArgs({ options: { debug: { type: "boolean" } }, allowPositionals: true });

/** Each is a file of its own, so that a program that never needs it never reads it. None shares state with src/. */
const ON_DEMAND = {
  "@croct/json5-parser": "lib/json5-editor",
  "@pydantic/genai-prices": "lib/prices",
  fzstd: "lib/zstd",
  json5: "lib/json5",
  "xxhash-wasm": "lib/xxhash",
  yaml: "lib/yaml",
};

const requireOnDemand = {
  name: "require-on-demand",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(ON_DEMAND).join("|")})$`) }, ({ path }) => ({
      path: `./${ON_DEMAND[path]}.js`,
      external: true,
    }));
  },
};

/** Cached summaries hold only for the code and the list prices that made them. */
function buildDigest() {
  const sources = readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const files = [
    ...sources.sort().map((name) => `src/${name}`),
    "package.json",
    "node_modules/@pydantic/genai-prices/package.json",
  ];
  return files.reduce((digest, file) => digest.update(readFileSync(file)), createHash("sha1")).digest("hex");
}

// import() becomes require(), which spares starting Node's ES module loader.
const node = {
  platform: "node",
  format: "cjs",
  target: "node20",
  define: { "process.env.PRUNESCOPE_BUILD": JSON.stringify(buildDigest()) },
  supported: { "dynamic-import": false },
  // Its build for Node differs only in reading translations from a file, and loading the means for that takes 4 ms.
  alias: { "@vscode/l10n": "@vscode/l10n/dist/browser.js" },
};
const program = (out, entry) => ({ ...node, entryPoints: { [out]: entry }, plugins: [requireOnDemand] });

const BUNDLES = {
  extension: { ...program("extension", "src/extension/extension.ts"), external: ["vscode"] },
  worker: program("worker", "src/extension/worker/main.ts"),
  cli: program("cli", "src/cli/main.ts"),
  thread: program("summary-thread", "src/catalog/summary/thread.ts"),
  library: { ...program("index", "src/index.ts"), minify: false },
  lib: { ...node, entryPoints: Object.entries(ON_DEMAND).map(([name, out]) => ({ in: name, out })) },
  webview: {
    entryPoints: { webview: "webview/main.tsx" },
    format: "iife",
    target: "es2023",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
    define: { "process.env.NODE_ENV": JSON.stringify(values.debug ? "development" : "production") },
  },
};

async function bundle(name) {
  if (!Object.hasOwn(BUNDLES, name)) throw new Error(`No bundle "${name}". There are: ${Object.keys(BUNDLES)}.`);
  const { warnings, metafile } = await build({
    bundle: true,
    outdir: "dist",
    minify: !values.debug,
    sourcemap: values.debug,
    legalComments: "none",
    metafile: true,
    ...BUNDLES[name],
  });
  if (warnings.length > 0) throw new Error(`The ${name} bundle has warnings.`);
  return metafile;
}

const names = new Set(positionals.length > 0 ? positionals : Object.keys(BUNDLES));
if (names.has("cli") || names.has("worker")) names.add("thread").add("lib");
const metafiles = await Promise.all([...names].map(bundle));
if (positionals.length === 0) writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(metafiles));
