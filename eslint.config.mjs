import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A folder of src/ may import only from the rows above its own. */
const LAYERS = [
  ["util"],
  ["transcript"],
  ["providers"],
  ["sources", "engine"],
  ["config", "analysis"],
  ["past"],
  ["overview"],
  ["wording"],
  ["inspection"],
  ["catalog"],
  ["library"],
  ["cli", "extension"],
];
const PURE = ["util", "transcript", "providers", "engine", "analysis", "overview"];
const WORDLESS = ["providers", "engine", "analysis", "past", "overview"];

const restrict = (...patterns) => ({ "@typescript-eslint/no-restricted-imports": ["error", { patterns }] });
const noEditor = { regex: "^vscode$", message: "Only the extension host can use VS Code." };
const noPage = { regex: "^react|/webview/", message: "Only the webview draws." };
const noNode = { regex: "^node:", message: "This code is pure." };
const noSentences = { regex: "/util/translate$", message: "Return data, and word it in src/wording." };
const noEngineParts = { regex: "/engine/", message: "Import the engine through its index." };

/** The imports that a folder of src/ may not have. */
function barredIn(folder) {
  const row = LAYERS.findIndex((folders) => folders.includes(folder));
  const later = [...LAYERS.slice(row).flat(), "index$"].filter((other) => other !== folder);
  return [
    { regex: `^(\\.\\./)+(${later.join("|")})(/|$)`, message: "Imports flow one way." },
    noPage,
    folder !== "extension" && noEditor,
    folder !== "engine" && noEngineParts,
    PURE.includes(folder) && noNode,
    WORDLESS.includes(folder) && noSentences,
  ].filter(Boolean);
}

const MAKERS = "anthropic|openai|openrouter|bedrock|copilot|deepseek|google|moonshot|ollama|vllm|lmstudio|minimax";
const NAME = `/^(amazon-|github-|azure-)?(${MAKERS})(-(vertex|codex|messages|responses|completions|generative-ai))?\\W?$|^(claude|gpt|gemini)(?!-code)/`;
/** The ways to test the name of a provider, a protocol or a model. */
const NAME_TESTS = [
  `Literal[regex.pattern=/${MAKERS}|claude|gpt|gemini|opus|sonnet|haiku/i]`,
  `:matches(BinaryExpression, SwitchCase) > Literal[value=${NAME}]`,
  `CallExpression[callee.property.name=/^(includes|startsWith|endsWith|has)$/] Literal[value=${NAME}]`,
];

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
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ["src/*.ts"], rules: restrict(noEditor, noPage, noEngineParts) },
  LAYERS.flat().map((folder) => ({ files: [`src/${folder}/**`], rules: restrict(...barredIn(folder)) })),
  {
    files: PURE.map((folder) => `src/${folder}/**`),
    rules: {
      "no-restricted-properties": ["error", { object: "Date", property: "now" }, { object: "performance" }],
    },
  },
  {
    files: ["src/**", "webview/**"].map((folder) => `${folder}/*.{ts,tsx}`),
    ignores: ["src/providers/**", "src/util/credential-forms.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...NAME_TESTS.map((selector) => ({ selector, message: "Ask the table in src/providers." })),
      ],
    },
  },
  {
    files: ["src/extension/**"],
    ignores: ["src/extension/worker/**"],
    rules: restrict(...barredIn("extension"), {
      regex:
        "^(\\.\\./)+(?!editor/|util/|inspection/protocol$|sources/discovery/file-names$)[\\w-]+/|/worker/(?!messages$)",
      allowTypeImports: true,
      message: "The engine runs in the worker, so that activation stays quick.",
    }),
  },
  { files: ["src/extension/worker/**"], rules: restrict(...barredIn("extension"), noEditor) },
  {
    files: ["webview/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
    rules: restrict(noEditor, noNode, noEngineParts, {
      regex: "/src/(?!util/|inspection/(protocol|answers)$)",
      allowTypeImports: true,
      message: "The webview draws what it is given, and computes no pruning.",
    }),
  },
);
