import { CREDENTIAL_FORMS } from "./credential-forms";
import { privateKeySpans, type Span } from "./private-keys";

/** No credential and its name are shorter. */
export const SHORTEST = 10;
/** How much of what follows a match decides whether it is a credential. */
const JUDGED = 256;
/** What is left of a credential with a prefix, so that one can tell what kind it was. */
const SHOWN = 4;
/** The shortest piece of a credential that is recognised in an excerpt. */
const FRAGMENT = 8;

function credentialSpans(text: string): Span[] {
  const spans = privateKeySpans(text);
  for (const { start, rest, separator } of CREDENTIAL_FORMS) {
    start.lastIndex = 0;
    for (let match; (match = start.exec(text));) {
      for (let end = start.lastIndex; ; end = separator.lastIndex) {
        const pattern = rest(match, text.slice(end, end + JUDGED));
        if (!pattern) break;
        pattern.lastIndex = end;
        start.lastIndex = pattern.test(text) ? pattern.lastIndex : end;
        spans.push([match.groups?.secret ? match.index + SHOWN : end, start.lastIndex]);
        if (!separator) break;
        separator.lastIndex = start.lastIndex;
        if (!separator.test(text)) break;
      }
    }
  }
  return spans;
}

function blotOut(text: string, spans: Span[]): string {
  let masked = "";
  let done = 0;
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    if (to <= done) continue;
    masked += text.slice(done, from) + "•".repeat(to - Math.max(from, done));
    done = to;
  }
  return masked + text.slice(done);
}

/** Hides the keys, tokens and passwords in a text that is about to be shown. The length stays. */
export const maskCredentials = (text: string): string =>
  text.length < SHORTEST ? text : blotOut(text, credentialSpans(text));

/** Masks a text made from pieces of `whole`, in which a cut may have parted a credential from what gives it away. */
export function maskExcerpt(excerpt: string, whole: string): string {
  const fragments = new Set<string>();
  for (const [from, to] of credentialSpans(whole)) {
    for (let at = from; at + FRAGMENT <= to; at++) fragments.add(whole.slice(at, at + FRAGMENT));
  }
  const spans = credentialSpans(excerpt);
  for (let at = 0; fragments.size > 0 && at + FRAGMENT <= excerpt.length; at++) {
    if (fragments.has(excerpt.slice(at, at + FRAGMENT))) spans.push([at, at + FRAGMENT]);
  }
  return blotOut(excerpt, spans);
}
