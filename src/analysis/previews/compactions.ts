// Places compactions where other limits would have brought them, and sizes the prompts that follow.
import {
  cautiousTokens,
  CHARS_PER_TOKEN,
  charsOf,
  compactionLimits,
  keptTailTokens,
  messageTokens,
  type Conditions,
  type Replay,
} from "../../engine";
import { median } from "../../util/median";
import { remembered } from "../../util/remembered";
import { cachedBy, causeAt } from "../cache/misses";
import { fixedPrefix, hasExpired } from "../cache/rules";
import { judgedTokens } from "../compaction/judged-size";
import { compactionIndexOf, messagesBackFrom, type CompactionIndex } from "../compaction/stretches";
import { UNBILLED, type Analysis, type Columns, type CompactionEffect, type MissCause, type Prices } from "../model";
import { freshCall, priceOf, type Call } from "./calls";

/** Stands in where the session has no summary of its own. */
const TYPICAL_SUMMARY_TOKENS = 2000;
/** The model that writes a summary is shown no more of a tool result than this. */
const SUMMARISED_RESULT_CHARS = 2000;
/** A recorded compaction that came this near to a limit is put down to it. Any other stays, as one asked for by hand. */
const NEAR_LIMIT = 0.8;

/** A compaction comes just before a request where it did not, or a recorded one no longer does. */
type Move = "added" | "undone";

export interface MovedCompactions {
  /** By request. */
  moves: ReadonlyMap<number, Move>;
  calls: Call[];
  effect: CompactionEffect;
}

/** The limits that the compaction keys set, under the preview's window and release. */
interface Limits {
  tokens: number;
  bytes: number;
  keep: number;
}

function limitsOf(conditions: Conditions, { compaction }: Conditions["settings"]): Limits {
  const { threshold, transcriptBytes } = compactionLimits({
    ...conditions,
    settings: { ...conditions.settings, compaction },
  });
  return { tokens: threshold, bytes: transcriptBytes, keep: compaction.keepRecentTokens };
}

const areSame = (a: Limits, b: Limits): boolean => a.tokens === b.tokens && a.bytes === b.bytes && a.keep === b.keep;

/** Resizes the prompts in `columns`. Null where the limits are those in force, or the server does the compacting. */
export function moveCompactions(replay: Replay, columns: Columns, asRan: Analysis): MovedCompactions | null {
  const limits: { was: Limits; now: Limits }[] = [];
  let [ran, asked]: (Conditions | undefined)[] = [];
  let isChanged = false;
  for (let i = 0; i < columns.prompt.length; i++) {
    if (typeof replay.outcomes.serverSide[i]?.compactTokens === "number") return null;
    if (ran === asRan.replay.conditionsAt(i) && asked === replay.conditionsAt(i)) {
      limits.push(limits[i - 1]);
      continue;
    }
    [ran, asked] = [asRan.replay.conditionsAt(i), replay.conditionsAt(i)];
    limits.push({ was: limitsOf(asked, ran.settings), now: limitsOf(asked, asked.settings) });
    isChanged ||= !areSame(limits[i].was, limits[i].now);
  }
  if (!isChanged) return null;
  const mover = new CompactionMover(replay, columns);
  limits.forEach(({ was, now }, request) => mover.pass(request, was, now));
  return mover.result(asRan.prices);
}

/** Whether a replay that sent what `baseline` sent would, under its own limits, also compact at the same times. */
export function keepsCompactions(replay: Replay, { columns, effect }: Analysis, asRan: Analysis): boolean {
  if (effect?.compactions) return false;
  const sizes = { prompt: columns.prompt.slice(), unpruned: columns.unpruned.slice() };
  const moved = moveCompactions(replay, { ...columns, ...sizes }, asRan);
  return !moved || (moved.moves.size === 0 && !moved.effect.isLimitTooLow);
}

/** A summary ends what the cache shares with the last prompt. Without it, the whole history is read again. */
export function readAfterMove(move: Move, replay: Replay, columns: Columns, request: number, read: number): number {
  if (move === "added") return Math.min(read, fixedPrefix(columns, request));
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  const isWarm = before >= 0 && !hasExpired(columns, request) && requests[before].model === requests[request].model;
  return isWarm ? cachedBy(columns, before) : read;
}

/** The replay holds only the recorded compactions, so it cannot name the cause of a miss at an added one. */
export function causeIn(replay: Replay, columns: Columns, request: number, move: Move | undefined): MissCause {
  const cause = causeAt(replay, columns, request);
  return move === "added" && cause !== "idle" && cause !== "model-change" ? "compaction" : cause;
}

/** By request, the characters that a summary's call would be shown of the whole history. */
const shownCharsOf = remembered((replay: Replay) =>
  replay.sumOverSent(({ facts }) =>
    Math.min(charsOf(facts), facts.role === "toolResult" ? SUMMARISED_RESULT_CHARS : Infinity),
  ),
);

/** Follows how far the preview's history has come apart from the stored one. */
class CompactionMover {
  private readonly index: CompactionIndex;
  private readonly moves = new Map<number, Move>();
  private readonly calls: Call[] = [];
  /** The requests that follow a recorded compaction. */
  private readonly recorded = new Set<number>();
  private readonly stretchStarts: ReadonlySet<number>;
  private readonly measuredSummary: number | null;
  private count: number;
  /** How often a limit called for a compaction, and how often none could bring the history back under it. */
  private readonly due = { times: 0, inVain: 0 };
  /** What the history holds beyond the stored one, unpruned. */
  private extraTokens = 0;
  private extraBytes = 0;
  /** What pruning had removed from the part that a new summary has replaced. */
  private summarisedRemovals = 0;
  /** The context after the last request, with the stored history and with the preview's. */
  private stored = 0;
  private context = 0;

  constructor(
    private readonly replay: Replay,
    private readonly columns: Columns,
  ) {
    const { transcript, latest } = replay;
    const { compactions, stretches } = (this.index = compactionIndexOf(transcript));
    for (const { before, after } of compactions)
      if (after && before === after.first - 1) this.recorded.add(after.first);
    this.stretchStarts = new Set(stretches.map(({ first }) => first));
    this.count = compactions.length;
    this.measuredSummary = median(
      compactions.flatMap(({ entry: { facts } }) => (facts ? messageTokens(facts, latest.rules.weights) : [])),
    );
  }

  pass(request: number, was: Limits, now: Limits): void {
    const { prompt, unpruned, output } = this.columns;
    if (this.stretchStarts.has(request)) this.passBoundary(request, was, now);
    else if (this.isDue(request, was, now)) this.compact(request, now, this.bytesAt(request - 1) + this.extraBytes);
    const size = this.sizeAt(request);
    this.stored = prompt[request] + output[request];
    this.context = size + output[request];
    if (size === prompt[request]) return;
    prompt[request] = size;
    unpruned[request] = Math.max(size, unpruned[request] + Math.round(this.extraTokens));
  }

  result(prices: Prices): MovedCompactions {
    const { moves, calls, count: after, summaryTokens, columns } = this;
    const before = this.index.compactions.length;
    const cost = calls.reduce((sum, call) => sum + priceOf(call, columns, prices).total, 0);
    // OpenClaw does not record a summary's call, and what is not in the bill cannot be taken off it.
    const areCharged = this.replay.transcript.charges.some(({ kind }) => kind === "summary");
    const isSummaryCostCounted = areCharged || (Number.isNaN(cost) ? after >= before : cost >= 0);
    return {
      moves,
      calls: isSummaryCostCounted ? calls : [],
      effect: {
        before,
        after,
        summaryTokens,
        isSummaryMeasured: this.measuredSummary !== null,
        summaryCost: Number.isNaN(cost) ? null : cost,
        isSummaryCostCounted,
        isLimitTooLow: this.due.inVain > this.due.times / 2,
      },
    };
  }

  private get summaryTokens(): number {
    return this.measuredSummary ?? TYPICAL_SUMMARY_TOKENS;
  }

  /** Pruning takes the same share of a shorter history, apart from what a summary has replaced. */
  private sizeAt(request: number): number {
    const { prompt, unpruned, overhead } = this.columns;
    if (this.extraTokens === 0) return prompt[request];
    const history = Math.max(1, unpruned[request] - overhead[request]);
    const share = Math.min(1, Math.max(0, 1 + this.extraTokens / history));
    const removed = Math.max(0, unpruned[request] - prompt[request] - this.summarisedRemovals) * share;
    return Math.round(Math.max(overhead[request], unpruned[request] + this.extraTokens - removed));
  }

  /** A limit that the stored history passed with no compaction did not hold, so only a nearer one brings one about. */
  private isDue(request: number, was: Limits, now: Limits): boolean {
    const { startsRun, window } = this.replay.outcomes;
    if (this.columns.basis[request] === UNBILLED) return false;
    if (this.extraTokens > 0 && this.sizeAt(request) > window[request]) return true;
    if (!startsRun[request]) return false;
    const bytes = this.bytesAt(request - 1);
    const [stored, context] = [this.judged(this.stored, request), this.judged(this.context, request)];
    return (
      (context >= now.tokens && (now.tokens < was.tokens || stored < was.tokens)) ||
      (bytes + this.extraBytes >= now.bytes && (now.bytes < was.bytes || bytes < was.bytes))
    );
  }

  private passBoundary(request: number, was: Limits, now: Limits): void {
    const recorded = this.recorded.has(request);
    const { prompt, overhead } = this.columns;
    const bytes = recorded ? this.bytesAt(request - 1) : 0;
    const tokens = recorded ? this.stored + this.tokensAddedAt(request) : 0;
    const [stored, context] = [tokens, tokens + this.context - this.stored].map((size) => this.judged(size, request));
    const byTokens = stored >= NEAR_LIMIT * was.tokens;
    const byBytes = bytes >= NEAR_LIMIT * was.bytes;
    const ownBytes = bytes + this.extraBytes;
    // The limit that brought it about does so again, unless it has moved away or the history is shorter.
    const comesAgain =
      context >= now.tokens ||
      ownBytes >= now.bytes ||
      (byTokens && was.tokens - now.tokens + context - stored >= 0) ||
      (byBytes && was.bytes - now.bytes + this.extraBytes >= 0);
    if (!recorded || !(byTokens || byBytes) || (comesAgain && now.keep === was.keep)) {
      this.extraTokens = this.extraBytes = this.summarisedRemovals = 0;
      return;
    }
    this.extraTokens = tokens + this.context - this.stored - prompt[request];
    this.extraBytes +=
      bytes - this.bytesAt(request) + this.index.fileBytes[request] - this.index.fileBytes[request - 1];
    this.summarisedRemovals = 0;
    this.moves.set(request, "undone");
    this.count--;
    const summarised = tokens - Math.max(overhead[request], prompt[request] - this.summaryTokens);
    this.calls.push(this.summaryCall(request, summarised, -1));
    if (comesAgain || this.sizeAt(request) > this.replay.outcomes.window[request]) this.compact(request, now, ownBytes);
  }

  /** Does nothing where all of the history is recent enough to keep. */
  private compact(request: number, limits: Limits, bytes: number): void {
    const { columns, replay, summaryTokens } = this;
    const { entries, requests } = replay.transcript;
    const { overhead, unpruned, prompt, charsPerToken } = columns;
    const history = this.context - overhead[request - 1];
    const chars = history * charsPerToken[request];
    const { keep } = limits;
    const noteLeft = (tokens: number): void => {
      this.due.times++;
      if (overhead[request] + tokens >= limits.tokens || bytes * (tokens / history) >= limits.bytes) this.due.inVain++;
    };
    if (cautiousTokens(chars, chars) <= keep) return noteLeft(history);
    const tail = messagesBackFrom(entries, requests[request - 1].entry.index);
    const kept =
      (keptTailTokens(tail, keep, replay.conditionsAt(request).rules) * CHARS_PER_TOKEN) / charsPerToken[request];
    noteLeft(Math.min(history, kept + summaryTokens));
    if (kept + summaryTokens >= history) return;
    this.calls.push(this.summaryCall(request, history - kept, 1));
    this.moves.set(request, "added");
    this.count++;
    this.extraTokens = overhead[request] + summaryTokens + kept + this.tokensAddedAt(request) - unpruned[request];
    this.summarisedRemovals = unpruned[request] - prompt[request];
    const keptBytes = (bytes * (kept + summaryTokens)) / history;
    const addedBytes = this.index.fileBytes[request] - this.index.fileBytes[request - 1];
    this.extraBytes = keptBytes + addedBytes - this.bytesAt(request);
  }

  /** The size that OpenClaw holds against its threshold before a request. */
  private judged(tokens: number, request: number): number {
    return request === 0 ? tokens : judgedTokens(this.replay, this.columns, request - 1, tokens);
  }

  private summaryCall(request: number, summarised: number, times: number): Call {
    const { columns, replay, summaryTokens } = this;
    const shownShare = Math.min(
      1,
      shownCharsOf(replay)[request - 1] / Math.max(1, replay.outcomes.sentChars[request - 1]),
    );
    const call = freshCall(replay, columns, request, Math.max(0, summarised) * shownShare, 0);
    return { ...call, output: summaryTokens, times };
  }

  /** The messages between the reply before a request and the request. */
  private tokensAddedAt(request: number): number {
    const { entries, requests } = this.replay.transcript;
    let chars = 0;
    for (let i = requests[request].entry.parent; i > requests[request - 1].entry.index; i = entries[i].parent) {
      const { facts, event } = entries[i];
      if (facts && !event) chars += charsOf(facts);
    }
    return chars / this.columns.charsPerToken[request];
  }

  private bytesAt(request: number): number {
    const { fileBytes, activeBytes } = this.index;
    return (this.replay.conditionsAt(request).rules.transcriptBytesOf === "file" ? fileBytes : activeBytes)[request];
  }
}
