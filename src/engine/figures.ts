/**
 * What is counted for every request. A new figure is a line here, and its sum in `prompt/totals.ts`.
 * "Chars" are UTF-16 units of text, thinking and call arguments; images are counted apart.
 */
export const NO_FIGURES = {
  window: 0,
  /** OpenClaw's estimate, in weighted characters, as a round's gate saw it. */
  gateSize: 0,
  /** The history with nothing pruned, cleaned, cut or dropped. */
  storedChars: 0,
  storedImages: 0,
  /** As sent. `sentChars` is the sum of the next four. */
  sentChars: 0,
  userChars: 0,
  assistantChars: 0,
  resultChars: 0,
  otherChars: 0,
  sentImages: 0,
  /** Entries sent, and how many entries are in each state. */
  messages: 0,
  softTrimmed: 0,
  hardCleared: 0,
  imageReplaced: 0,
  truncated: 0,
  dropped: 0,
  /** Results in the protected head or tail. */
  protectedResults: 0,
};

export type Figures = typeof NO_FIGURES;

export const FIGURES = Object.keys(NO_FIGURES) as (keyof Figures)[];

/** Each figure's place in an array of all of them. */
export const PLACE: Readonly<Figures> = FIGURES.reduce(
  (places, name, place) => ({ ...places, [name]: place }),
  NO_FIGURES,
);

export function namedFigures<Value>(valueAt: (place: number) => Value): Record<keyof Figures, Value> {
  const named: Record<string, unknown> = { ...NO_FIGURES };
  for (let place = 0; place < FIGURES.length; place++) named[FIGURES[place]] = valueAt(place);
  return named as Record<keyof Figures, Value>;
}
