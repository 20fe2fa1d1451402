import { maskCredentials, SHORTEST } from "./credentials";
import { escapePattern } from "./pattern";

export type Rewrite = (text: string) => string;

/** Rewrites the strings in plain data, except under the `kept` keys. What does not change is not copied. */
export function mapStrings<Data>(data: Data, rewrite: Rewrite, kept: readonly string[] = []): Data {
  if (typeof data === "string") return rewrite(data) as Data;
  if (typeof data !== "object" || data === null || ArrayBuffer.isView(data)) return data;
  let result: Data = data;
  for (const key in data) {
    const value = data[key];
    if ((typeof value !== "string" && typeof value !== "object") || kept.includes(key)) continue;
    const changed = mapStrings(value, rewrite, kept);
    if (changed === value) continue;
    if (result === data) result = (Array.isArray(data) ? [...data] : { ...data }) as Data;
    result[key] = changed;
  }
  return result;
}

const MOST_REMEMBERED = 1000;
const LONGEST_REMEMBERED = 300;
/** The rows of a report repeat a few names a hundred thousand times. */
const harmless = new Set<string>();
/** Each row also has a time, which never repeats. */
const TIME = /^[\d-]{10}T[\d:.]{12}Z$/;

function maskRepeated(text: string): string {
  if (text.length > LONGEST_REMEMBERED) return maskCredentials(text);
  if (text.length < SHORTEST || harmless.has(text) || TIME.test(text)) return text;
  const masked = maskCredentials(text);
  if (harmless.size >= MOST_REMEMBERED) harmless.clear();
  if (masked === text) harmless.add(text);
  return masked;
}

/** Plain data with its credentials masked. Masking the values, and not their JSON, keeps that valid. */
export const maskData = <Data>(data: Data, kept?: readonly string[]): Data => mapStrings(data, maskRepeated, kept);

/** A shorter text could be part of anything, so it is replaced only where it stands alone or in quotes. */
const DISTINCT_LENGTH = 8;

/** Replaces each text by its partner, in either case, and also where it is written as in JSON. */
export function replacing(pairs: readonly (readonly [text: string, replacement: string])[]): Rewrite {
  if (pairs.length === 0) return (text) => text;
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const all = [...pairs.map((pair) => pair.map(inJson)), ...pairs].sort(([a], [b]) => b.length - a.length);
  const replacements = new Map(all.map(([text, replacement]) => [text.toLowerCase(), replacement]));
  const sources = all.map(([text]) =>
    text.length < DISTINCT_LENGTH ? `(?<=^|")${escapePattern(text)}(?="|$)` : escapePattern(text),
  );
  const pattern = new RegExp(sources.join("|"), "gi");
  return (text) => text.replace(pattern, (found) => replacements.get(found.toLowerCase()) ?? "…");
}
