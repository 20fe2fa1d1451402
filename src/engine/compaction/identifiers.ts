import { blocksOf, type Message } from "../../transcript/message";
import { maskCredentials } from "../../util/credentials";

/** Something that cannot be guessed again once a summary has left it out. */
export interface Identifier {
  kind: "url" | "path" | "id";
  text: string;
}

// Every repeat is bounded and every match starts at a word's edge, which keeps the search linear.
const URL = /\bhttps?:\/\/[^\s"'`<>()[\]{}\\\u3000-\u303f\uff00-\uffef]{1,500}/;
const PATH =
  /(?<![\w./\\~@+-])(?:[a-z]:\\[\w\\.-]{1,260}|~?(?:\/[\w.@-]{1,100}){2,30}|(?:[\w.@~-]{1,100}\/){1,30}[\w.-]{1,100}\.[a-z]\w{0,9}\b)/;
const ID = /(?<![\w.])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]{0,63}\d)[\da-f]{7,64}|\d{6})(?!\w|\.\d)/;
const IDENTIFIER = new RegExp(`(${URL.source})|(${PATH.source})|${ID.source}`, "gi");

/** In order of appearance, with repeats. Part of a credential is none: on its own, it could no longer be masked. */
export function* identifiersIn(text: string): Generator<Identifier> {
  let masked: string | undefined;
  for (const { 0: match, 1: url, 2: path, index } of text.matchAll(IDENTIFIER)) {
    masked ??= maskCredentials(text);
    if (!url && !masked.startsWith(match, index)) continue;
    yield { kind: url ? "url" : path ? "path" : "id", text: match.replace(/[.,;:!?*]+$/, "") };
  }
}

/** Hexadecimal ids mean the same in either case. */
export const keyOf = ({ kind, text }: Identifier): string => (kind === "id" ? text.toLowerCase() : text);

export function mentions(text: string, identifier: Identifier): boolean {
  return (identifier.kind === "id" ? text.toLowerCase() : text).includes(keyOf(identifier));
}

/** Whether a text holds an identifier whole. A path may be a part of a longer one, but not of a longer name. */
export function holds(text: string, identifier: Identifier): boolean {
  if (identifier.kind === "id") return mentions(text, identifier);
  const wanted = identifier.text.replace(/^\.\//, "");
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const startsName = wanted.startsWith("/") || !/[\w.-]/.test(text.charAt(at - 1));
    const end = at + wanted.length;
    if (startsName && (wanted.endsWith("/") || !/^\.?[\w-]/.test(text.slice(end, end + 2)))) return true;
  }
  return false;
}

/** A message's text and the values in its calls' arguments. */
export function searchableText(message: Message): string {
  const texts: string[] = [];
  const values: unknown[] = blocksOf(message).map((block) =>
    block.type === "text" ? block.text : block.type === "toolCall" ? block.arguments : null,
  );
  for (const value of values) {
    if (typeof value === "string" || typeof value === "number") texts.push(String(value));
    else if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
  }
  return texts.join("\n");
}
