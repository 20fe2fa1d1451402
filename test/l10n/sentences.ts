import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

export const ROOT = join(__dirname, "../..");

export interface Uses {
  /** Each sentence, with the first place that has it. */
  sentences: Map<string, string>;
  misuses: string[];
}

/** The CLI is always in English. */
export function translatedFiles(): string[] {
  return ["src", "webview"]
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
    )
    .filter((path) => /\.tsx?$/.test(path) && !path.startsWith(join("src", "cli")))
    .sort();
}

export function findUses(
  paths: string[],
  read = (path: string): string => readFileSync(join(ROOT, path), "utf8"),
): Uses {
  const uses: Uses = { sentences: new Map(), misuses: [] };
  for (const path of paths) {
    const file = ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true);
    const visit = (node: ts.Node): void => {
      if (ts.isCallExpression(node) && node.expression.getText() === "t") {
        const place = `${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
        const [first, ...values] = node.arguments;
        const misuse = (what: string): void => {
          uses.misuses.push(`${place}: ${node.getText()} ${what}`);
        };
        if (!ts.findAncestor(node, ts.isFunctionLike)) misuse("runs before the language is set");
        if (!first || !ts.isStringLiteral(first)) misuse("does not start with a literal");
        else {
          if (!uses.sentences.has(first.text)) uses.sentences.set(first.text, place);
          if (!values.some(ts.isSpreadElement) && placeholders(first.text).some((index) => index >= values.length))
            misuse("lacks a value");
        }
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return uses;
}

export function placeholders(sentence: string): number[] {
  return [...new Set(Array.from(sentence.matchAll(/\{(\d+)\}/g), (match) => Number(match[1])))].sort();
}
