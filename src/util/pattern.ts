export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Matches a text as typed, in either case. */
export const literalPattern = (text: string): RegExp => new RegExp(escapePattern(text), "i");
