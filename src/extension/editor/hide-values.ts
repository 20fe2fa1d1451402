const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
/** With the word before it, so that two settings that trade their values both count as changed. */
const NUMBER = String.raw`(?<![\w$])(?=\d)(?<=(\w*)\W*)(\d[\w.]*)`;
/** A comment, a number, or a string with what shows it to be the value of a harmless key, or a key itself. */
const TOKEN = new RegExp(
  String.raw`(\/\/.*|\/\*[^]*?\*\/)|${NUMBER}|(["']?\b(?:mode|ttl|cacheRetention)["']?\s*:\s*)?(${STRING})(\s*:)?`,
  "g",
);

/** Line ends stay, so that the lines keep the numbers that they have in the file. */
const hideComment = (comment: string): string =>
  comment.startsWith("//") ? "// •••" : `/* •••${comment.replace(/[^\r\n]/g, "")} */`;

/**
 * Both sides of a change to a config, fit for a shared screen. Any string, number or comment may hold a credential,
 * so only the values are left that the change adds or removes, or that are among the `written` strings.
 */
export function hideValues(before: string, after: string, written: string[]): [string, string] {
  const balance = new Map<string, number>();
  const count = (text: string, change: number): void => {
    for (const [, , word, number, , string = `${word} ${number}`] of text.matchAll(TOKEN))
      balance.set(string, (balance.get(string) ?? 0) + change);
  };
  count(before, -1);
  count(after, 1);

  const isShown = (string: string): boolean => balance.get(string) !== 0 || written.includes(string.slice(1, -1));
  const hide = (text: string): string =>
    text.replace(TOKEN, (token, ...[comment, word, number, harmless, string, colon]: (string | undefined)[]) => {
      if (comment) return hideComment(comment);
      if (number) return balance.get(`${word} ${number}`) === 0 ? "•••" : token;
      return harmless || colon || isShown(string!) ? token : '"•••"';
    });
  return [hide(before), hide(after)];
}
