import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../util/errors";
import { isObject } from "../../util/json";
import { t } from "../../util/translate";
import type { Config, PathSegment } from "../types";

export type Env = Readonly<Record<string, string | undefined>>;
export type ReadText = (file: string) => string | PromiseLike<string>;

export interface Origin {
  file: string;
  path: (string | number)[];
}

/** A value of the merged configuration that knows where it was written. It holds secrets, so it is never kept. */
export interface Node {
  value: Map<string, Node> | Node[] | string | number | boolean | null;
  /** More than one where includes were merged; the last has the last word. */
  origins: Origin[];
}

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_INCLUDE_DEPTH = 10;
const MAX_FILES = 1000;
const MAX_NESTING = 100;
const MAX_VALUES = 1_000_000;

export const formatOf = (file: string): Config["format"] => (/\.ya?ml$/i.test(file) ? "yaml" : "json5");

function cannotRead(file: string): (error: NodeJS.ErrnoException) => never {
  return ({ code = "" }) => {
    throw new InputError(
      code === "ENOENT"
        ? t("The config file {0} does not exist.", file)
        : t("The config file {0} cannot be read ({1}).", file, code),
    );
  };
}

export async function readFromDisk(file: string): Promise<string> {
  const stats = await fs.promises.stat(file).catch(cannotRead(file));
  if (stats.isDirectory()) throw new InputError(t("{0} is a folder, not a config file.", file));
  if (stats.size > MAX_BYTES) throw new InputError(t("The config file {0} is larger than 8 MB.", file));
  return fs.promises.readFile(file, "utf8").catch(cannotRead(file));
}

/** Parsers quote the text around a mistake, which may be a secret: only the position is passed on. */
async function parse(file: string, text: string): Promise<unknown> {
  if (text.includes("\0")) throw new InputError(t("The config file {0} is UTF-16 or binary. Save it as UTF-8.", file));
  if (text.trim() === "") return {};
  const yaml = formatOf(file) === "yaml" ? await import("yaml") : null;
  const { default: json5 } = await import("json5");
  try {
    return yaml ? yaml.parse(text, { logLevel: "error" }) : json5.parse(text);
  } catch (error) {
    const { lineNumber, columnNumber, linePos } = error as {
      lineNumber?: number;
      columnNumber?: number;
      linePos?: { line: number; col: number }[];
    };
    const format = yaml ? "YAML" : "JSON5";
    const [line, column] = [lineNumber ?? linePos?.[0].line, columnNumber ?? linePos?.[0].col];
    throw new InputError(
      line
        ? t("{0} is not valid {1} at line {2}, column {3}.", file, format, line, column ?? 1)
        : t("{0} is not valid {1}.", file, format),
    );
  }
}

/** As OpenClaw merges includes: objects deeply, lists end to end, and otherwise the later value. */
function merge(earlier: Node | undefined, later: Node): Node {
  if (!earlier) return later;
  const origins = [...earlier.origins, ...later.origins];
  if (Array.isArray(earlier.value) && Array.isArray(later.value))
    return { value: earlier.value.concat(later.value), origins };
  if (!(earlier.value instanceof Map && later.value instanceof Map)) return later;
  for (const [name, node] of later.value) earlier.value.set(name, merge(earlier.value.get(name), node));
  return { value: earlier.value, origins };
}

/** Reads a config and all that it includes. */
export async function loadTree(
  configFile: string,
  env: Env,
  readText: ReadText,
): Promise<{ root: Node; files: string[] }> {
  const files: string[] = [];
  let values = 0;

  async function load(file: string, chain: string[]): Promise<Node> {
    if (chain.includes(file)) throw new InputError(t("{0} includes itself.", file));
    if (chain.length > MAX_INCLUDE_DEPTH)
      throw new InputError(t("$include is nested more than {0} levels deep at {1}.", MAX_INCLUDE_DEPTH, file));
    if (files.push(file) > MAX_FILES) throw new InputError(t("The config includes more than {0} files.", MAX_FILES));
    return build(await parse(file, await readText(file)), { file, path: [] }, [...chain, file]);
  }

  async function include(target: unknown, from: string, chain: string[]): Promise<Node> {
    if (typeof target !== "string") throw new InputError(t("$include in {0} must be a path or a list of paths.", from));
    const file = path.resolve(path.dirname(from), target);
    const real = await fs.promises.realpath(file).catch(cannotRead(file));
    const extraRoots = (env.OPENCLAW_INCLUDE_ROOTS ?? "").split(path.delimiter).filter(Boolean);
    const roots = await Promise.all(
      [path.dirname(chain[0]), ...extraRoots].map((root) => fs.promises.realpath(root).catch(() => root)),
    );
    if (!roots.some((root) => real.startsWith(path.join(root, path.sep)))) {
      throw new InputError(t("{0} includes a file outside the config's folder and OPENCLAW_INCLUDE_ROOTS.", from));
    }
    return load(file, chain);
  }

  async function build(value: unknown, origin: Origin, chain: string[]): Promise<Node> {
    if (origin.path.length > MAX_NESTING)
      throw new InputError(t("{0} is nested more than {1} levels deep.", origin.file, MAX_NESTING));
    if (++values > MAX_VALUES) throw new InputError(t("The config holds more than a million values."));
    const origins = [origin];
    const child = (item: unknown, segment: string | number): Promise<Node> =>
      build(item, { file: origin.file, path: [...origin.path, segment] }, chain);
    if (Array.isArray(value)) {
      const items = [];
      for (const [i, item] of value.entries()) items.push(await child(item, i));
      return { value: items, origins };
    }
    if (!isObject(value)) return { value: value as Node["value"], origins };
    const { $include = [], ...siblings } = value;
    let included: Node | undefined;
    for (const target of [$include].flat()) included = merge(included, await include(target, origin.file, chain));
    const own = new Map<string, Node>();
    for (const [name, item] of Object.entries(siblings)) own.set(name, await child(item, name));
    return included && own.size === 0 ? included : merge(included, { value: own, origins });
  }

  const root = await load(path.resolve(configFile), []);
  if (!(root.value instanceof Map))
    throw new InputError(t("{0} holds no settings: its top level must be an object.", configFile));
  return { root, files: [...new Set(files)] };
}

export function nodeAt(start: Node | undefined, segments: readonly PathSegment[]): Node | undefined {
  return segments.reduce((node, segment) => {
    if (typeof segment === "string") return node?.value instanceof Map ? node.value.get(segment) : undefined;
    return itemsOf(node).find((agent) => nodeAt(agent, ["id"])?.value === segment.id);
  }, start);
}

export const itemsOf = (node: Node | undefined): Node[] => (Array.isArray(node?.value) ? node.value : []);

export const membersOf = (node: Node | undefined): [string, Node][] =>
  node?.value instanceof Map ? [...node.value] : [];

export function plainOf(node: Node): unknown {
  if (node.value instanceof Map)
    return Object.fromEntries(membersOf(node).map(([name, member]) => [name, plainOf(member)]));
  return Array.isArray(node.value) ? node.value.map(plainOf) : node.value;
}

export const homeOf = ({ origins }: Node): Origin => origins[origins.length - 1];

/** Fills in `${NAME}` in a string or a list of strings. Undefined if a variable is not set. */
export function substitute(value: unknown, env: Env): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => substitute(item, env));
    return items.includes(undefined) ? undefined : items;
  }
  if (typeof value !== "string") return value;
  let complete = true;
  const text = value.replace(/\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g, (whole, escaped: string, name: string) => {
    if (escaped) return whole.slice(1);
    complete &&= Boolean(env[name]);
    return env[name] ?? "";
  });
  return complete ? text : undefined;
}

export function textAt(node: Node | undefined, path: string[], env: Env): string | undefined {
  const text = substitute(nodeAt(node, path)?.value, env);
  return (typeof text === "string" && text.trim()) || undefined;
}
