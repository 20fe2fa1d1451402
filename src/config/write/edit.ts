import type { JsonObjectNode, JsonValueNode } from "@croct/json5-parser";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../util/errors";
import type { JsonObject } from "../../util/json";
import { t } from "../../util/translate";
import { ownVariables } from "../file/read";
import {
  homeOf,
  loadTree,
  nodeAt,
  plainOf,
  substitute,
  type Env,
  type Node,
  type Origin,
  type ReadText,
} from "../file/tree";
import { setAt } from "../nesting";
import type { FileEdit, PathSegment, Value, Write } from "../types";
import { escapeVariables, toJson5 } from "./snippet";

/** Sets `names`, one inside the other, in the object that `within` leads to. */
interface Insertion {
  within: Origin;
  names: string[];
  value: Value;
}

function changesFor(root: Node, path: PathSegment[], value: Value): Insertion[] {
  const present = nodeAt(root, path);
  if (present && present.origins.every((origin) => typeof origin.path.at(-1) === "string")) {
    // Included lists are joined end to end, so all but the last are emptied.
    return present.origins.map((origin) => ({
      within: { file: origin.file, path: origin.path.slice(0, -1) },
      names: origin.path.slice(-1) as string[],
      value: origin === homeOf(present) ? value : [],
    }));
  }
  let depth = path.length - 1;
  while (!(nodeAt(root, path.slice(0, depth))?.value instanceof Map)) depth--;
  return [{ within: homeOf(nodeAt(root, path.slice(0, depth)) as Node), names: path.slice(depth) as string[], value }];
}

function oneLine(content: unknown, quoteNames: boolean): string {
  const text = quoteNames && !Array.isArray(content) ? JSON.stringify(content, null, 1) : toJson5(content);
  return text.replace(/,?\n\s*(?=[}\]])/g, " ").replace(/\n\s*/g, " ");
}

async function applyChange(text: string, { within, names, value }: Insertion): Promise<string> {
  const { JsonArrayNode, JsonIdentifierNode, JsonObjectNode, JsonParser } = await import("@croct/json5-parser");
  const [, mark, body] = /^(\uFEFF?)(.*)$/s.exec(text) as string[];
  const nested = (segments: string[]): unknown => (segments.length > 0 ? setAt({}, segments, value) : value);
  if (/^\s*(\{\s*\})?\s*$/.test(body)) return `${mark}${JSON.stringify(nested(names), null, 2)}\n`;

  // Of two properties with one name, the last counts.
  const memberOf = (node: JsonObjectNode, name: string): JsonValueNode | undefined =>
    node.properties.findLast(({ key }) => key.toJSON() === name)?.value;
  const document = JsonParser.parse(body);
  const holder = within.path
    .reduce(
      (node, segment) =>
        typeof segment === "number"
          ? node.cast(JsonArrayNode).get(segment)
          : (memberOf(node.cast(JsonObjectNode), segment) as JsonValueNode),
      document,
    )
    .cast(JsonObjectNode);
  const [name, ...inner] = names;
  const hasBareNames =
    document instanceof JsonObjectNode && document.properties.some(({ key }) => key instanceof JsonIdentifierNode);
  // The parser counts positions in code points.
  const splice = (from: number, to: number, insert: string): string =>
    mark + [...body].toSpliced(from, to - from, insert).join("");
  const old = memberOf(holder, name)?.location;
  if (old) return splice(old.start.index, old.end.index, oneLine(nested(inner), !hasBareNames));
  const { start, end } = holder.location;
  if (start.line === end.line) {
    // The library would respace an object that is written on one line.
    const property = oneLine(nested(names), !hasBareNames).slice(2, -2);
    const last = holder.properties.at(-1)?.value.location.end.index;
    return last ? splice(last, last, `, ${property}`) : splice(start.index + 1, start.index + 1, ` ${property} `);
  }
  holder.set(name, nested(inner) as Value);
  return mark + document.toString();
}

/** The edits that put values into an openclaw.json, with comments and layout kept. Nothing is written. */
export async function planEdit(
  configFile: string,
  writes: readonly Write[],
  readText: ReadText,
  env: Env = process.env,
): Promise<FileEdit[]> {
  const edits = new Map<string, FileEdit>();
  const editOf = async (file: string): Promise<FileEdit> => {
    const before = edits.get(file)?.before ?? (await readText(file));
    if (!edits.has(file)) edits.set(file, { file, before, after: before });
    return edits.get(file) as FileEdit;
  };
  const load = async (): Promise<Node> =>
    (await loadTree(configFile, env, async (file) => (await editOf(file)).after)).root;

  let root = await load();
  const variables = { ...ownVariables(root), ...env };
  const expected = plainOf(root) as JsonObject;
  const unsafe = new InputError(
    t("{0} cannot be edited without risk to other settings. Copy the settings into it by hand.", configFile),
  );
  for (const { path, value } of writes) {
    const present = nodeAt(root, path);
    if (present && isDeepStrictEqual(substitute(plainOf(present), variables), value)) continue;
    // An item that a variable supplies goes on naming that variable.
    const items = present ? [plainOf(present)].flat() : [];
    const asWritten = (item: string): Value =>
      (items.find((each) => substitute(each, variables) === item) as string | undefined) ?? escapeVariables(item);
    const written = Array.isArray(value) ? (value.map(asWritten) as string[]) : escapeVariables(value);
    setAt(expected, path, written);
    try {
      for (const change of changesFor(root, path, written)) {
        const edit = await editOf(change.within.file);
        edit.after = await applyChange(edit.after, change);
      }
      root = await load();
    } catch {
      // The parser's own message would quote the file.
      throw unsafe;
    }
  }
  if (!isDeepStrictEqual(plainOf(root), expected)) throw unsafe;
  return [...edits.values()].filter(({ before, after }) => before !== after);
}
