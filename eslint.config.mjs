import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A folder of src/ may import from the rows above its own, and from its own row if that is `shared`. */
const LAYERS = [
  { folders: ["util"] },
  { folders: ["transcript"] },
  { folders: ["sources", "engine"] },
  { folders: ["config", "analysis", "live", "compaction"], shared: true },
  { folders: ["inspection"] },
  { folders: ["cli", "extension"] },
];
const PURE = ["util", "transcript", "engine", "analysis"];

const restrict = (...patterns) => ({ "@typescript-eslint/no-restricted-imports": ["error", { patterns }] });
const noEditor = { regex: "^vscode$", message: "Only the extension host can use VS Code." };
const noPage = { regex: "^react|/webview/", message: "Only the webview draws." };
const noNode = { regex: "^node:", message: "This code is pure." };

function layerRules({ folders, shared }, row) {
  const below = LAYERS.slice(shared ? row + 1 : row).flatMap((layer) => layer.folders);
  return folders.map((folder) => {
    const barred = [...below.filter((other) => other !== folder), "index$"];
    const direction = { regex: `^(\\.\\./)+(${barred.join("|")})(/|$)`, message: "Imports flow one way." };
    const others = folder === "extension" ? [] : PURE.includes(folder) ? [noEditor, noNode] : [noEditor];
    return { files: [`src/${folder}/**`], rules: restrict(direction, noPage, ...others) };
  });
}

export default defineConfig(
  globalIgnores(["dist", ".cache", "test-results", "test/fixtures"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["src/**", "webview/**"].map((folder) => `${folder}/*.{ts,tsx}`),
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  LAYERS.flatMap(layerRules),
  {
    files: PURE.map((folder) => `src/${folder}/**`),
    rules: {
      "no-restricted-properties": ["error", { object: "Date", property: "now" }, { object: "performance" }],
    },
  },
  {
    files: ["src/extension/**"],
    ignores: ["src/extension/worker/**"],
    rules: restrict(noPage, {
      regex:
        "^(\\.\\./)+(?!editor/|util/|inspection/protocol$|sources/discovery/file-names$)[\\w-]+/|/worker/(?!messages$)",
      allowTypeImports: true,
      message: "The engine runs in the worker, so that activation stays quick.",
    }),
  },
  { files: ["src/extension/worker/**"], rules: restrict(noEditor, noPage, { regex: "/cli/" }) },
  {
    files: ["webview/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
    rules: restrict(noEditor, noNode, {
      regex: "/src/(?!editor/|util/|inspection/(protocol|answers)$)",
      allowTypeImports: true,
      message: "The webview draws what it is given, and computes no pruning.",
    }),
  },
);
