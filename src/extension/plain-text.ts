import { maskCredentials } from "../util/credentials";

/** Notifications turn "[text](command:…)" into a link, and a file's name or a session's title can hold one, or a key. */
export const withoutLinks = (text: string): string => maskCredentials(text).replaceAll("](", "]\u200b(");

/** A quick pick draws "$(name)" as an icon, in each of a row's texts. */
export const withoutIcons = (text: string): string => maskCredentials(text).replaceAll("$(", "$\u200b(");

/** For a text that is masked already. A wide character, as in Chinese, takes two of the `columns`. */
export function shortened(text: string, columns: number): string {
  const characters = [...text];
  let used = 0;
  const end = characters.findIndex((character) => (used += character > "\u2e7f" ? 2 : 1) > columns);
  if (end < 0) return text;
  const start = characters.slice(0, end - 1).join("");
  return `${start.trimEnd()}…`;
}
