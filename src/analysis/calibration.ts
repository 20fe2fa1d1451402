import type { Replay, RequestOutcome } from "../engine/outcome";
import type { Model } from "../transcript/model";
import { perModel } from "./cache-rules";
import type { Calibration } from "./model";

const TYPICAL_CHARS_PER_TOKEN = 2.6;
/** Anthropic's ceiling for a resized image is about 1,600; the transcript does not give dimensions. */
export const IMAGE_TOKENS = 1500;
const MIN_SAMPLES = 10;
/** The standard deviation of history sizes below which a slope is mostly noise. */
const MIN_SPREAD_CHARS = 1000;
/** CJK prose can fall below one character per token. */
const PLAUSIBLE = { min: 0.5, max: 6 };

export const toTokens = (chars: number, images: number, charsPerToken: number): number =>
  chars / charsPerToken + images * IMAGE_TOKENS;

export const sentTokens = (outcome: RequestOutcome, charsPerToken: number): number =>
  toTokens(outcome.sentChars, outcome.sentImages, charsPerToken);

/** Least squares of recorded prompt tokens on the characters sent, for each model. */
export function calibrate({ transcript, outcomes }: Replay): Calibration[] {
  const fits = new Map<Model, LineFit>();
  const fitOf = perModel((model) => fits.get(model) ?? fits.set(model, new LineFit()).get(model)!);
  let overhead: number | undefined;
  for (const { index, model, usage } of transcript.requests) {
    const fit = fitOf(model);
    if (!usage?.promptTokens) continue;
    const outcome = outcomes[index];
    const history = sentTokens(outcome, TYPICAL_CHARS_PER_TOKEN);
    overhead ??= Math.max(0, usage.promptTokens - history);
    // Past its trigger the server may have cleared results, and the record no longer measures what was sent.
    if (outcome.serverSide && overhead + history > outcome.serverSide.triggerTokens) continue;
    fit.add(outcome.sentChars, usage.promptTokens - outcome.sentImages * IMAGE_TOKENS);
  }
  return [...fits].map(([model, { count, squares, products }]) => {
    const ratio = squares / products;
    const isSupported = count >= MIN_SAMPLES && Math.sqrt(squares / count) >= MIN_SPREAD_CHARS;
    const fitted = isSupported && ratio >= PLAUSIBLE.min && ratio <= PLAUSIBLE.max;
    return { model, charsPerToken: fitted ? ratio : TYPICAL_CHARS_PER_TOKEN, fitted };
  });
}

/** Running sums around the mean, which stay exact where plain sums of squares would not. */
class LineFit {
  count = 0;
  squares = 0;
  products = 0;
  private meanX = 0;
  private meanY = 0;

  add(x: number, y: number): void {
    const offset = x - this.meanX;
    this.count++;
    this.meanX += offset / this.count;
    this.meanY += (y - this.meanY) / this.count;
    this.squares += offset * (x - this.meanX);
    this.products += offset * (y - this.meanY);
  }
}
