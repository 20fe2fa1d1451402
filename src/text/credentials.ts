/** In JSON a line or a column starts after an escape, whose letter leaves no word boundary. */
const AFTER_ESCAPE = String.raw`(?<=\\[nrt])`;
const START = String.raw`(?:\b|${AFTER_ESCAPE})`;

const CREDENTIAL = new RegExp(
  [
    String.raw`${START}(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|xapp-|AIza|npm_|hf_|gsk_|ya29\.)(?=[\w-]{0,200}\d)[\w-]{20,}`,
    String.raw`${START}(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
    String.raw`(?:(?<![\w-])|${AFTER_ESCAPE})eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}`,
    String.raw`${START}\d{8,10}:AA[\w-]{30,}`,
    String.raw`(?<=${START}(?:Bearer|Basic) )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{20,}`,
    String.raw`(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@]{3,128}(?=@)`,
    String.raw`(?<=PRIVATE KEY-----)(?:[A-Za-z0-9+/=\s]|\\n){40,}`,
  ].join("|"),
  "g",
);

/** What is left of a credential, so that one can tell what kind it was. */
const SHOWN = 4;

/** Hides keys and tokens of well-known forms in transcript text that is about to be shown. The length stays. */
export function maskCredentials(text: string): string {
  return text.replace(CREDENTIAL, (found) => {
    const shown = found.length > 5 * SHOWN ? SHOWN : 0;
    return found.slice(0, shown) + found.slice(shown).replace(/\S/g, "•");
  });
}
