import { charsOf, imagesOf, type Replay, type Variant } from "../engine";
import type { Request, Usage } from "../transcript/model";
import { median } from "../util/median";

/** How one recorded prompt follows from the one before it. */
export interface Step {
  request: Request;
  /** The last request before it that recorded its prompt. */
  before: Request;
  /** The recorded change in tokens. */
  change: number;
  /** What it adds to the stored history. */
  chars: number;
  images: number;
  messages: number;
  /** The earlier prompt is unchanged, as far as the usage shows. */
  onlyAdds: boolean;
  opensTurn: boolean;
  /** How far the change may lie from the prediction, whatever was pruned. */
  noise: number;
  /** Tokens that the provider's framing adds for each new message. */
  framing: number;
  /** It adds so much text that a size limit may have cut it. */
  addsLargeText: boolean;
}

const TYPICAL = { tokensPerChar: 1 / 2.6, spread: 0.2, imageTokens: 1500, framing: 15 };
/** A step with this much new text shows the density of text, and a smaller one shows the framing. */
const LARGE_STEP_CHARS = 1500;
const LEAST_CUT_CHARS = 8000;
const MIN_SAMPLES = 3;
const MOST_SAMPLES = 2000;
const LEAST = { spread: 0.04, noise: 25 };
/** The median distance from the median, times this, estimates a standard deviation and ignores outliers. */
const MAD_SCALE = 1.5;

const typical = (values: number[], otherwise: number): number =>
  values.length < MIN_SAMPLES ? otherwise : median(values)!;

/**
 * What a session's recorded prompts say about the tokens in its messages. Each step from one prompt to the next adds
 * a few messages, so it measures their density, and that gives what any later trim of them must have removed.
 */
export class UsageModel {
  /** By request. Null without usage, and where a compaction, a reset or another model hides the change. */
  readonly steps: (Step | null)[];
  readonly tokensPerChar: number;
  /** How much the density of one step's text differs from the session's, as a share. */
  readonly spread: number;
  /** What an image costs in this session, as far as its steps show. */
  readonly imageTokens: number;
  /** By entry. */
  private readonly perChar: Float32Array;
  private readonly perImage: Float32Array;

  /** Any replay of the whole session will do, since only what it stored is used. */
  constructor(replay: Replay) {
    const { requests, entries } = replay.transcript;
    this.steps = findSteps(replay);
    const plain = this.steps.filter((step): step is Step => step?.onlyAdds === true);
    // Some releases send more of a result than they store, until the next turn. So only a step that lasts is measured.
    const lasts = (step: Step): boolean => (this.steps[step.request.index + 1] ?? step).onlyAdds;
    // Medians settle long before a large session ends.
    const stride = Math.ceil(plain.length / MOST_SAMPLES);
    const sample = plain.filter((_, place) => place % stride === 0);
    const textual = sample.filter((step) => step.images === 0 && thinkingBefore(step, requests) === 0);
    const densities = this.densitiesIn(textual.filter(lasts));
    const usual = (this.tokensPerChar = typical(densities, densities[0] ?? TYPICAL.tokensPerChar));
    const deviation = typical(
      densities.map((density) => Math.abs(density / usual - 1)),
      TYPICAL.spread / MAD_SCALE,
    );
    this.spread = Math.max(LEAST.spread, MAD_SCALE * deviation);
    this.setNoise(
      textual.filter((step) => step.chars < LARGE_STEP_CHARS),
      requests,
    );
    this.perChar = new Float32Array(entries.length).fill(usual);
    const images = plain.filter((step) => step.images > 0).map((step) => this.perImageIn(step));
    this.imageTokens = typical(images, images[0] ?? TYPICAL.imageTokens);
    this.perImage = new Float32Array(entries.length).fill(this.imageTokens);
    for (const step of plain) if (lasts(step) || step.images > 0) this.measure(step);
  }

  /** The tokens that pruning, cleanup and the size limits have taken from a message. */
  readonly removedFrom = ({ cause, index, entry, facts }: Variant): number => {
    if (!cause || index < 0) return 0;
    return this.tokensOf(index, charsOf(entry.facts!) - charsOf(facts), imagesOf(entry.facts!) - imagesOf(facts));
  };

  tokensOf(entry: number, chars: number, images: number): number {
    return chars * this.perChar[entry] + images * this.perImage[entry];
  }

  private densitiesIn(steps: Step[]): number[] {
    const from = (chars: number): number[] =>
      steps.flatMap((step) => (step.chars < chars ? [] : (step.change - TYPICAL.framing * step.messages) / step.chars));
    const ofLarge = from(LARGE_STEP_CHARS);
    return ofLarge.length >= MIN_SAMPLES ? ofLarge : from(LARGE_STEP_CHARS / 3);
  }

  /** A turn's first request also carries what OpenClaw adds to the user's text, so it is measured apart. */
  private setNoise(small: Step[], requests: readonly Request[]): void {
    const [inTurn, opening] = [false, true].map((opens) => {
      const samples = small.filter((step) => step.opensTurn === opens);
      const rest = (step: Step): number => step.change - step.chars * this.tokensPerChar;
      const messages = (step: Step): number => Math.max(1, step.messages);
      const framing = typical(
        samples.map((step) => rest(step) / messages(step)),
        0,
      );
      const deviation = typical(
        samples.map((step) => Math.abs(rest(step) - framing * messages(step))),
        LEAST.noise,
      );
      return { framing, noise: LEAST.noise + MAD_SCALE * deviation };
    });
    for (const step of this.steps) {
      if (!step) continue;
      const { framing, noise } = step.opensTurn ? opening : inTurn;
      const images = Math.abs(step.images) * TYPICAL.imageTokens;
      step.framing = framing;
      step.noise = noise + images + thinkingBefore(step, requests) / 2;
    }
  }

  private contentTokens(step: Step): number {
    return step.change - step.framing * step.messages;
  }

  private perImageIn(step: Step): number {
    const tokens = this.contentTokens(step) - step.chars * this.tokensPerChar;
    return Math.max(0, tokens) / step.images;
  }

  /** Gives the entries that a step added the density that it shows, as far as that is plausible. */
  private measure(step: Step): void {
    const { chars } = step;
    const [from, to] = [step.before.entry.index, step.request.entry.index];
    if (step.images > 0) {
      this.perImage.fill(this.perImageIn(step), from, to);
    } else if (chars >= LARGE_STEP_CHARS) {
      const most = 1 + 4 * this.spread;
      const factor = this.contentTokens(step) / chars / this.tokensPerChar;
      // Far fewer tokens than usual mean that a size limit cut the text, so they say nothing of its density.
      if (factor > 1 / most) this.perChar.fill(Math.min(most, factor) * this.tokensPerChar, from, to);
    }
  }
}

/** A cache read of just the earlier prompt proves that nothing in it changed. Without a cache, growth suggests it. */
function onlyAdds({ promptTokens, cacheRead, cacheWrite }: Usage, earlier: number): boolean {
  const isUncached = cacheRead + cacheWrite === 0;
  return promptTokens > earlier && (isUncached || (cacheRead >= 0.9 * earlier && cacheRead <= 1.01 * earlier));
}

/** The output of the replies with thinking whose tokens a step may add or lose: providers drop it when a turn ends. */
function thinkingBefore(step: Step, requests: readonly Request[]): number {
  const { index, turn } = step.before;
  let tokens = 0;
  for (let i = index; i >= 0 && requests[i].turn === turn; i--) {
    if (requests[i].entry.facts?.thinking) tokens += requests[i].usage?.output ?? 0;
    if (!step.opensTurn) break;
  }
  return tokens;
}

function findSteps({ transcript: { requests }, outcomes }: Replay): (Step | null)[] {
  let before: Request | null = null;
  return requests.map((request) => {
    const cause = outcomes.divergence[request.index]?.cause;
    if (cause === "compaction" || cause === "reset" || request.model !== before?.model) before = null;
    const tokens = request.usage?.promptTokens;
    if (!tokens) return null;
    // Anthropic's server may clear results from any request, so there a prompt's size proves nothing.
    const earlier = outcomes.serverSide[request.index] ? null : before;
    before = request;
    if (!earlier) return null;
    const added = (column: Float64Array): number => column[request.index] - column[earlier.index];
    const chars = added(outcomes.storedChars);
    return {
      request,
      before: earlier,
      change: tokens - earlier.usage!.promptTokens,
      chars,
      images: added(outcomes.storedImages),
      messages: added(outcomes.messages),
      onlyAdds: onlyAdds(request.usage!, earlier.usage!.promptTokens),
      opensTurn: request.turn !== earlier.turn,
      // With whole numbers here, V8 would rebuild every step when `setNoise` gives it fractions.
      noise: NaN,
      framing: NaN,
      addsLargeText: chars > LEAST_CUT_CHARS,
    };
  });
}
