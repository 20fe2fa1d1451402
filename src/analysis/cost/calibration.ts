import type { OutcomeTable, Replay } from "../../engine";
import type { Model } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import type { Calibration, Columns } from "../model";

const TYPICAL_CHARS_PER_TOKEN = 2.6;
/** Near Anthropic's ceiling for a resized image; the transcript does not give dimensions. */
const TYPICAL_IMAGE_TOKENS = 1500;
const MIN_SAMPLES = 10;
/** The standard deviations below which a slope is mostly noise. */
const MIN_SPREAD = { chars: 1000, images: 0.3 };
/** CJK prose can fall below one character per token. */
const PLAUSIBLE_RATIO = { min: 0.5, max: 6 };
const PLAUSIBLE_IMAGE_TOKENS = { min: 20, max: 5000 };

/** Tokens of some content at the calibration of a request's model. */
export function toTokens(columns: Columns, request: number, chars: number, images: number): number {
  return chars / columns.charsPerToken[request] + images * columns.imageTokens[request];
}

/** Tokens of what a request sent, or of what another one did, at the request's calibration. */
export function sentTokens(columns: Columns, request: number, outcomes: OutcomeTable, sender = request): number {
  return toTokens(columns, request, outcomes.sentChars[sender], outcomes.sentImages[sender]);
}

/** Least squares of recorded prompt tokens on the characters and images sent, for each model. */
export function calibrate({ transcript, outcomes }: Replay): Calibration[] {
  const fits = new Map<Model, PlaneFit>();
  const fitOf = perModel((model) => fits.get(model) ?? fits.set(model, new PlaneFit()).get(model)!);
  let overhead: number | undefined;
  for (const { index, model, usage } of transcript.requests) {
    const fit = fitOf(model);
    if (!usage?.promptTokens) continue;
    const sentChars = outcomes.sentChars[index];
    const sentImages = outcomes.sentImages[index];
    const serverSide = outcomes.serverSide[index];
    const history = sentChars / TYPICAL_CHARS_PER_TOKEN + sentImages * TYPICAL_IMAGE_TOKENS;
    overhead ??= Math.max(0, usage.promptTokens - history);
    // Past its trigger the server may have cleared results, and the record no longer measures what was sent.
    if (serverSide && overhead + history > serverSide.triggerTokens) continue;
    fit.add(sentChars, sentImages, usage.promptTokens);
  }
  return [...fits].map(([model, fit]) => {
    const imageTokens = within(fit.tokensPerImage(), PLAUSIBLE_IMAGE_TOKENS) ?? TYPICAL_IMAGE_TOKENS;
    const ratio = within(fit.charsPerToken(imageTokens), PLAUSIBLE_RATIO);
    return { model, charsPerToken: ratio ?? TYPICAL_CHARS_PER_TOKEN, imageTokens, fitted: ratio !== null };
  });
}

const within = (value: number, { min, max }: { min: number; max: number }): number | null =>
  value >= min && value <= max ? value : null;

/** Running sums of products around the means, which stay exact where plain sums would not. */
class PlaneFit {
  private count = 0;
  private readonly mean = { chars: 0, images: 0, tokens: 0 };
  private readonly sum = { charsSquared: 0, imagesSquared: 0, charsImages: 0, charsTokens: 0, imagesTokens: 0 };

  add(chars: number, images: number, tokens: number): void {
    const { mean, sum } = this;
    const charsOffset = chars - mean.chars;
    const imagesOffset = images - mean.images;
    this.count++;
    mean.chars += charsOffset / this.count;
    mean.images += imagesOffset / this.count;
    mean.tokens += (tokens - mean.tokens) / this.count;
    sum.charsSquared += charsOffset * (chars - mean.chars);
    sum.imagesSquared += imagesOffset * (images - mean.images);
    sum.charsImages += charsOffset * (images - mean.images);
    sum.charsTokens += charsOffset * (tokens - mean.tokens);
    sum.imagesTokens += imagesOffset * (tokens - mean.tokens);
  }

  /** NaN unless the number of images varied apart from the text. */
  tokensPerImage(): number {
    const { charsSquared, imagesSquared, charsImages, charsTokens, imagesTokens } = this.sum;
    const imagesPerChar = charsImages / charsSquared;
    const ownSquares = imagesSquared - imagesPerChar * charsImages;
    return this.varies(ownSquares, MIN_SPREAD.images) ? (imagesTokens - imagesPerChar * charsTokens) / ownSquares : NaN;
  }

  /** NaN unless the text grew. */
  charsPerToken(imageTokens: number): number {
    const { charsSquared, charsImages, charsTokens } = this.sum;
    return this.varies(charsSquared, MIN_SPREAD.chars) ? charsSquared / (charsTokens - imageTokens * charsImages) : NaN;
  }

  private varies(squares: number, minSpread: number): boolean {
    return this.count >= MIN_SAMPLES && Math.sqrt(squares / this.count) >= minSpread;
  }
}
