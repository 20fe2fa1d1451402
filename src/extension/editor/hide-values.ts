const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
/** A comment, or a string with what shows it to be the value of a harmless key, or a key itself. */
const TOKEN = new RegExp(
  String.raw`(\/\/.*|\/\*[^]*?\*\/)|(["']?\b(?:mode|ttl|cacheRetention)["']?\s*:\s*)?(${STRING})(\s*:)?`,
  "g",
);
const HIDDEN = '"•••"';

/** Line ends stay, so that the lines keep the numbers that they have in the file. */
const hideComment = (comment: string): string =>
  comment.startsWith("//") ? "// •••" : `/* •••${comment.replace(/[^\r\n]/g, "")} */`;

/**
 * Both sides of a change to a config, fit for a shared screen. Any string or comment may hold a credential,
 * so only the strings are left that the change adds or removes, or that are among the `written` values.
 */
export function hideValues(before: string, after: string, written: string[]): [string, string] {
  const balance = new Map<string, number>();
  const count = (text: string, change: number): void => {
    for (const [, , , string] of text.matchAll(TOKEN)) balance.set(string, (balance.get(string) ?? 0) + change);
  };
  count(before, -1);
  count(after, 1);

  const isShown = (string: string): boolean => balance.get(string) !== 0 || written.includes(string.slice(1, -1));
  const hide = (text: string): string =>
    text.replace(TOKEN, (token, comment?: string, harmless?: string, string?: string, colon?: string) => {
      if (comment) return hideComment(comment);
      return harmless || colon || isShown(string as string) ? token : HIDDEN;
    });
  return [hide(before), hide(after)];
}
