import type { RequestOutcome, Verdict } from "../types";

/**
 * Every request's outcome, with a column for each field. A pass over all requests reads the columns that it needs,
 * which is several times faster than walking objects; `at` puts one request's fields together.
 */
export class OutcomeTable {
  readonly startsRun: Uint8Array;
  readonly verdict: Verdict[];
  /** NaN while the clock is empty. */
  readonly idleMs: Float64Array;
  readonly window: Float64Array;
  readonly storedSize: Float64Array;
  readonly gateSize: Float64Array;
  readonly sentSize: Float64Array;
  readonly storedChars: Uint32Array;
  readonly storedImages: Uint32Array;
  readonly sentChars: Uint32Array;
  readonly userChars: Uint32Array;
  readonly assistantChars: Uint32Array;
  readonly resultChars: Uint32Array;
  readonly otherChars: Uint32Array;
  readonly sentImages: Uint32Array;
  readonly messages: Uint32Array;
  readonly softTrimmed: Uint32Array;
  readonly hardCleared: Uint32Array;
  readonly imageReplaced: Uint32Array;
  readonly truncated: Uint32Array;
  readonly dropped: Uint32Array;
  readonly protectedResults: Uint32Array;
  readonly round: RequestOutcome["round"][];
  readonly divergence: RequestOutcome["divergence"][];
  readonly serverSide: RequestOutcome["serverSide"][];
  readonly strategy: RequestOutcome["strategy"][];

  constructor(readonly length: number) {
    this.startsRun = new Uint8Array(length);
    this.verdict = new Array(length);
    this.idleMs = new Float64Array(length);
    this.window = new Float64Array(length);
    this.storedSize = new Float64Array(length);
    this.gateSize = new Float64Array(length);
    this.sentSize = new Float64Array(length);
    this.storedChars = new Uint32Array(length);
    this.storedImages = new Uint32Array(length);
    this.sentChars = new Uint32Array(length);
    this.userChars = new Uint32Array(length);
    this.assistantChars = new Uint32Array(length);
    this.resultChars = new Uint32Array(length);
    this.otherChars = new Uint32Array(length);
    this.sentImages = new Uint32Array(length);
    this.messages = new Uint32Array(length);
    this.softTrimmed = new Uint32Array(length);
    this.hardCleared = new Uint32Array(length);
    this.imageReplaced = new Uint32Array(length);
    this.truncated = new Uint32Array(length);
    this.dropped = new Uint32Array(length);
    this.protectedResults = new Uint32Array(length);
    this.round = new Array(length);
    this.divergence = new Array(length);
    this.serverSide = new Array(length);
    this.strategy = new Array(length);
  }

  set(request: number, outcome: RequestOutcome): void {
    this.startsRun[request] = outcome.startsRun ? 1 : 0;
    this.verdict[request] = outcome.verdict;
    this.idleMs[request] = outcome.idleMs ?? NaN;
    this.window[request] = outcome.window;
    this.storedSize[request] = outcome.storedSize;
    this.gateSize[request] = outcome.gateSize;
    this.sentSize[request] = outcome.sentSize;
    this.storedChars[request] = outcome.storedChars;
    this.storedImages[request] = outcome.storedImages;
    this.sentChars[request] = outcome.sentChars;
    this.userChars[request] = outcome.userChars;
    this.assistantChars[request] = outcome.assistantChars;
    this.resultChars[request] = outcome.resultChars;
    this.otherChars[request] = outcome.otherChars;
    this.sentImages[request] = outcome.sentImages;
    this.messages[request] = outcome.messages;
    this.softTrimmed[request] = outcome.softTrimmed;
    this.hardCleared[request] = outcome.hardCleared;
    this.imageReplaced[request] = outcome.imageReplaced;
    this.truncated[request] = outcome.truncated;
    this.dropped[request] = outcome.dropped;
    this.protectedResults[request] = outcome.protectedResults;
    this.round[request] = outcome.round;
    this.divergence[request] = outcome.divergence;
    this.serverSide[request] = outcome.serverSide;
    this.strategy[request] = outcome.strategy;
  }

  at(request: number): RequestOutcome {
    return {
      startsRun: this.startsRun[request] === 1,
      verdict: this.verdict[request],
      idleMs: Number.isNaN(this.idleMs[request]) ? null : this.idleMs[request],
      window: this.window[request],
      storedSize: this.storedSize[request],
      gateSize: this.gateSize[request],
      sentSize: this.sentSize[request],
      storedChars: this.storedChars[request],
      storedImages: this.storedImages[request],
      sentChars: this.sentChars[request],
      userChars: this.userChars[request],
      assistantChars: this.assistantChars[request],
      resultChars: this.resultChars[request],
      otherChars: this.otherChars[request],
      sentImages: this.sentImages[request],
      messages: this.messages[request],
      softTrimmed: this.softTrimmed[request],
      hardCleared: this.hardCleared[request],
      imageReplaced: this.imageReplaced[request],
      truncated: this.truncated[request],
      dropped: this.dropped[request],
      protectedResults: this.protectedResults[request],
      round: this.round[request],
      divergence: this.divergence[request],
      serverSide: this.serverSide[request],
      strategy: this.strategy[request],
    };
  }
}
