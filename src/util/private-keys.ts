import { looksRandom } from "./credential-forms";

export type Span = [from: number, to: number];

const MARKER = /(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?[ -]{0,5}|Private-Lines:/g;
/** Escapes are matched so that their letters are not taken for the key's. */
const RUN = /\\(?:u[\da-f]{4}|[^/])|[A-Za-z\d+/=]+/g;
/** Room between two lines of a key for a header, a line number, a file's name or the signs of a diff. */
const WIDEST_GAP = 200;

/** The lines of private keys, however they are decorated, and also where only the beginning or the end is there. */
export function privateKeySpans(text: string): Span[] {
  const markers = [...text.matchAll(MARKER)];
  return markers.flatMap((marker, index) => {
    const [previous, next] = [markers[index - 1], markers[index + 1]];
    if (marker[1] !== "END") return keyLines(runsIn(text, endOf(marker), next?.index ?? text.length), endOf(marker));
    return keyLines(runsIn(text, previous ? endOf(previous) : 0, marker.index).reverse(), marker.index);
  });
}

const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

interface Run {
  span: Span;
  isKeyLine: boolean;
}

function runsIn(text: string, from: number, to: number): Run[] {
  const runs: Run[] = [];
  for (const { 0: run, index } of text.slice(from, to).matchAll(RUN)) {
    if (/^(?:\\|\d{1,7}$|\+$)/.test(run)) continue;
    const isKeyLine = run.length >= 40 || (run.length >= 16 && looksRandom(run));
    runs.push({ span: [from + index, from + index + run.length], isKeyLine });
  }
  return runs;
}

/** Walks away from a marker for as long as lines of a key follow, and takes all that lies between, such as a short line. */
function keyLines(runs: readonly Run[], marker: number): Span[] {
  let [edge, count] = [marker, 0];
  for (const [index, { span, isKeyLine }] of runs.entries()) {
    const [near, far] = span[0] >= marker ? span : [span[1], span[0]];
    if (Math.abs(near - edge) > WIDEST_GAP) break;
    if (isKeyLine) [edge, count] = [far, index + 1];
  }
  return runs.slice(0, count).map(({ span }) => span);
}
