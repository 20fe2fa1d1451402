export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const EMPHASIS = /[*_`~]/;

/** Matches a text as it looks on the screen: in either case, across line breaks, and through Markdown's emphasis. */
export function searchPattern(text: string): RegExp {
  const pieces = text.trim().match(/[\p{L}\p{N}]+|\s+|[^]/gu) ?? [];
  const sources = pieces.map((piece, i) => {
    // Next to a mark that was typed, optional ones could be matched in ever more ways.
    const marks = i === 0 || EMPHASIS.test(piece + pieces[i - 1]) ? "" : "[*_`~]{0,3}";
    return marks + (/\s/.test(piece) ? "\\s+" : escapePattern(piece));
  });
  return new RegExp(sources.join(""), "i");
}
