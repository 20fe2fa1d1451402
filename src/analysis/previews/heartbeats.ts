// What a plan of heartbeats costs, and what it does to the cache of the requests that stay.
import type { AddedBeats, HeartbeatPlan, Replay } from "../../engine";
import { median } from "../../util/median";
import { cachedBy, MISS_TOKENS } from "../cache/misses";
import { fixedPrefix, readableAfter } from "../cache/rules";
import { UNBILLED, type Analysis, type Columns, type HeartbeatEffect, type TokenCounts } from "../model";
import { freshCall, priceOf, type Call } from "./calls";

/** What a heartbeat is like, by the session's own where it has any. */
interface Habit {
  /** It reads and renews the cached history. In recordings of OpenClaw it shares only the start of the prompt. */
  sharesHistory: boolean;
  /** That start, in tokens. Null for all that precedes the history. */
  prefixTokens: number | null;
  /** What its prompt has beyond the conversation so far. */
  extraTokens: number;
  /** Its reply and the rest of its tool loop, on average. */
  rest: TokenCounts;
}

const TYPICAL = { extraTokens: 100, outputTokens: 20 };

/** What of the cache is alive for a request. `source` is the request whose history it can read, or -1. */
interface Warmth {
  source: number;
  hasPrefix: boolean;
}

export class HeartbeatPreview {
  readonly effect: HeartbeatEffect;
  private readonly habit: Habit;
  private readonly was: Warmth[];
  private readonly now: Warmth[];

  /** Takes the dropped runs out of `columns`. */
  constructor(
    private readonly plan: HeartbeatPlan,
    private readonly replay: Replay,
    private readonly columns: Columns,
    private readonly asRan: Analysis,
  ) {
    this.habit = habitOf(plan, asRan);
    unbill(plan.dropped, replay, columns);
    const { lifetimeMs } = columns;
    // The old heartbeats meet the preview's lifetimes too, so that only what the heartbeats change differs.
    this.was = this.warmthOf({ basis: asRan.columns.basis, lifetimeMs }, new Map());
    this.now = this.warmthOf(columns, plan.added);
    let after = plan.recorded.filter(({ first }) => !plan.dropped[first]).length;
    for (const { count } of plan.added.values()) after += count;
    this.effect = { before: plan.recorded.length, after, sharesHistory: this.habit.sharesHistory };
  }

  /** What a request reads, given what it would read among the recorded heartbeats. */
  readOf(request: number, read: number): number {
    const { columns, replay, asRan } = this;
    const [was, { source, hasPrefix }] = [this.was[request], this.now[request]];
    if (columns.lifetimeMs[request] === 0) return read;
    const prefix = hasPrefix ? this.prefixAt(request) : 0;
    if (source < 0) return was.source < 0 && was.hasPrefix === hasPrefix ? read : prefix;
    // The entry is read as far as the pruning and compactions since then have left it whole.
    const readable = readableSince(source, request, replay, columns);
    const wasEdited = was.source >= 0 && readableSince(was.source, request, asRan.replay, asRan.columns) < Infinity;
    if (was.source === source && wasEdited === readable < Infinity) return read;
    const isFreed = was.source < 0 || (wasEdited && readable === Infinity);
    return Math.min(readable, cachedBy(columns, source), isFreed ? Infinity : read);
  }

  /** The added heartbeats, once the prompts have their sizes. */
  *calls(): Generator<Call> {
    const { columns, habit, replay } = this;
    const { requests } = replay.transcript;
    for (const [request, beats] of this.plan.added) {
      const before = columns.previous[request];
      // Where the history shrinks in this pause, it is taken to have done so first.
      const history = Math.min(
        columns.prompt[request],
        before < 0 ? Infinity : columns.prompt[before] + columns.output[before],
      );
      const prompt = Math.max(0, history + habit.extraTokens);
      const warmRead = habit.sharesHistory ? history : this.prefixAt(request);
      const callAfter = (pauseMs: number, times: number): Call => ({
        ...freshCall(replay, columns, request, prompt, pauseMs <= columns.lifetimeMs[request] ? warmRead : 0),
        times,
      });
      yield callAfter(before < 0 ? Infinity : beats.firstAt - requests[before].startedAt, 1);
      if (beats.count > 1) yield callAfter(spacingOf(beats), beats.count - 1);
      yield { request, times: beats.count, ...habit.rest };
    }
  }

  /** Another start of the interval brings one heartbeat more or fewer. This is the price of one at the session's end. */
  phaseDoubt(): number {
    const { columns, habit, replay, asRan } = this;
    if (this.plan.isPhaseKnown) return 0;
    const request = columns.prompt.length - 1;
    const read = habit.sharesHistory ? columns.prompt[request] : 0;
    const call = freshCall(replay, columns, request, columns.prompt[request] + habit.extraTokens, read);
    return priceOf(call, columns, asRan.prices).total || 0;
  }

  private prefixAt(request: number): number {
    return Math.min(fixedPrefix(this.columns, request), this.habit.prefixTokens ?? Infinity);
  }

  private warmthOf(
    { basis, lifetimeMs }: Pick<Columns, "basis" | "lifetimeMs">,
    added: HeartbeatPlan["added"],
  ): Warmth[] {
    const { requests } = this.replay.transcript;
    const { startsRun } = this.replay.outcomes;
    const { sharesHistory } = this.habit;
    /** The last billed request of any kind, and the last that wrote the conversation's entry. */
    let [last, source] = [-1, -1];
    let [prefixUntil, historyUntil] = [-Infinity, -Infinity];
    return requests.map(({ index, startedAt, heartbeat, model }) => {
      const beats = added.get(index);
      if (beats) {
        prefixUntil = Math.max(prefixUntil, beats.lastAt + lifetimeMs[index]);
        if (sharesHistory) historyUntil = prefixUntil;
      }
      const isApart = heartbeat && !sharesHistory;
      const isAlive = source >= 0 && startedAt <= historyUntil && requests[source].model === model;
      const warmth = {
        source: isApart ? (startsRun[index] ? -1 : last) : isAlive ? source : -1,
        hasPrefix: startedAt <= prefixUntil && (last < 0 || requests[last].model === model),
      };
      if (basis[index] === UNBILLED) return warmth;
      last = index;
      prefixUntil = startedAt + lifetimeMs[index] + (this.columns.keptWarmMs[index + 1] ?? 0);
      if (!isApart) [source, historyUntil] = [index, prefixUntil];
      return warmth;
    });
  }
}

const spacingOf = ({ count, firstAt, lastAt }: AddedBeats): number => (lastAt - firstAt) / Math.max(1, count - 1);

/** Infinity where nothing but heartbeats' own turns has changed the history since `source`. */
function readableSince(source: number, request: number, replay: Replay, columns: Columns): number {
  let readable = Infinity;
  for (let i = source + 1; i <= request; i++) {
    const edit = replay.outcomes.divergence[i];
    if (!edit || edit.cause === "heartbeat-dropped" || edit.cause === "heartbeat-merged") continue;
    readable = Math.min(readable, columns.previous[i] < 0 ? 0 : readableAfter(edit, replay, columns, i));
  }
  return readable;
}

function unbill(dropped: Uint8Array, { transcript: { requests } }: Replay, columns: Columns): void {
  columns.output = columns.output.slice();
  columns.previous = columns.previous.slice();
  columns.pauseMs = columns.pauseMs.slice();
  const { input, output, cacheRead, cacheWrite, cacheWrite1h } = columns;
  let before = -1;
  for (const { index, startedAt } of requests) {
    columns.previous[index] = before;
    columns.pauseMs[index] = before < 0 ? NaN : Math.max(0, startedAt - requests[before].startedAt);
    if (dropped[index]) {
      for (const tokens of [input, output, cacheRead, cacheWrite, cacheWrite1h]) tokens[index] = 0;
      columns.basis[index] = UNBILLED;
      columns.cost[index] = NaN;
      columns.miss[index] = -1;
    }
    if (columns.basis[index] !== UNBILLED) before = index;
  }
}

function habitOf({ recorded }: HeartbeatPlan, { columns }: Analysis): Habit {
  const { prompt, overhead, output, cacheRead, previous, basis } = columns;
  const runs = recorded.filter(({ first }) => basis[first] !== UNBILLED);
  const firsts = runs.map(({ first }) => first);
  const warm = firsts.filter((i) => cacheRead[i] > 0);
  const telling = warm.filter((i) => prompt[i] - overhead[i] > MISS_TOKENS);
  const sharing = telling.filter((i) => cacheRead[i] > (prompt[i] + overhead[i]) / 2);
  const sharesHistory = sharing.length > telling.length / 2;
  const rest = { input: 0, output: runs.length === 0 ? TYPICAL.outputTokens : 0, cacheRead: 0, cacheWrite: 0 };
  for (const { first, last } of runs) {
    rest.output += output[first] / runs.length;
    for (let i = first + 1; i <= last; i++)
      for (const part of ["input", "output", "cacheRead", "cacheWrite"] as const)
        rest[part] += columns[part][i] / runs.length;
  }
  const followers = runs.filter(({ last }) => last + 1 < prompt.length && previous[last + 1] === last);
  const extras = followers.map(({ first, last }) => {
    const before = previous[first];
    return prompt[first] - Math.min(prompt[last + 1], before < 0 ? Infinity : prompt[before] + output[before]);
  });
  return {
    sharesHistory,
    prefixTokens: sharesHistory ? null : median(warm.map((i) => cacheRead[i])),
    extraTokens: median(extras) ?? TYPICAL.extraTokens,
    rest,
  };
}
