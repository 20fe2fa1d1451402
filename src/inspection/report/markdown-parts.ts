import { maskCredentials } from "../../util/credentials";
import { printable } from "../../util/printable";

/** Markup, and what GitHub would turn into a link, an emoji or a formula. */
const MARKUP = /[\\`*_[\]<>|~&#]|\$(?!\d)|:(?=\S)|(?<=www)\./gi;
const WORD_JOINER = "\u2060";

/** A backslash does not stop a mention or an email link. */
export const asText = (text: string): string =>
  printable(maskCredentials(text)).replace(MARKUP, "\\$&").replaceAll("@", `@${WORD_JOINER}`);

export const list = (items: readonly string[]): string => items.map((item) => `- ${asText(item)}`).join("\n");

export function table([head, ...rows]: string[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.map(asText).join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

export const section = (title: string, ...parts: string[]): string[] =>
  parts.some(Boolean) ? [`## ${title}`, ...parts.filter(Boolean)] : [];
