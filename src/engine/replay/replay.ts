import type { Snapshot, Transcript } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import { Engine } from "../engine";
import type { Pipeline } from "../pipeline";
import { clockKey } from "../releases/routes";
import type { Rules } from "../releases/rules";
import type { Guidance } from "../round/snapshot";
import type { Pings, Replay, RoundMismatch, Scenario } from "../types";
import { conditionsOf } from "./conditions";
import { asRecorded, previewGuide } from "./guidance";
import { missedDespite, pingsBefore } from "./keep-warm";
import { OutcomeTable } from "./outcome-table";
import type { Run } from "./runs";
import { LoggedHistory } from "./sent-history";
import { SentLog } from "./sent-log";
import { historyDeltasOf, runsOf, toolNamesOf, variantsOf } from "./shared";

const REQUESTS_PER_STEP = 4000;

/** Works out what every request of a transcript carried. A preview needs `past` for what it keeps of it. */
export function replay(transcript: Transcript, scenario: Scenario, past: Replay | null = null): Replay {
  const steps = replayInSteps(transcript, scenario, past);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same, stopping every few milliseconds' worth of requests so that the caller can do other work or give up. */
export function* replayInSteps(
  transcript: Transcript,
  scenario: Scenario,
  past: Replay | null = null,
): Generator<void, Replay> {
  const { entries, requests } = transcript;
  const { rules, keeps } = scenario;
  const asRan = scenario.view === "as-ran";
  const ranOn = past?.latest.rules;
  /** The transcript's markers are those that this view's release would have left. */
  const followsMarkers = asRan || (ranOn?.markerAt === rules.markerAt && keeps !== undefined);
  const { runs, openingClocks } = runsOf(transcript, rules.markerAt, followsMarkers);
  const { messages, ends, rewinds, snapshots, startedAt, failed } = historyDeltasOf(transcript, scenario);
  const record = new SentLog(entries.length, requests.length);
  const engine = new Engine(scenario, variantsOf(transcript), () => toolNamesOf(transcript), record);
  const guide = past && keeps?.rounds ? previewGuide(scenario, past) : null;
  const clocks = new Map<string, number>();
  const outcomes = new OutcomeTable(requests.length);
  const mismatches: RoundMismatch[] = [];
  const overruled = new Set<number>();
  const pings = new Map<number, Pings | null>();
  const markedRuns = runs.reduce((count, run) => count + Number(run.marked), 0);
  const unknownFrom = Math.min(...transcript.unknowns.map(({ from }) => from));
  let rounds = 0;
  let fed = 0;

  const keyOf = perModel((model) => clockKey(model.provider, model.id, rules));
  const noteMarkers = (markers: Run["clocks"]): void => {
    for (const { provider, model, timestamp } of markers) clocks.set(clockKey(provider, model, rules), timestamp);
  };
  if (followsMarkers) noteMarkers(openingClocks);

  /** An entry that is not understood may be the marker of the run before `next`. */
  const mayHideMarker = (next: Run | undefined): boolean =>
    unknownFrom < (next ? requests[next.first].entry.index : entries.length);

  /** Whether the transcript shows if the run left a marker under this view's settings, so that none is made up. */
  function showsOwnMarker(run: Run, next: Run | undefined): boolean {
    if (!followsMarkers || run.marked) return followsMarkers;
    const verdict = past?.outcomes.verdict[run.first];
    return !mayHideMarker(next) && verdict !== "mode-off" && verdict !== "ineligible-route";
  }

  /** Whether a run had pruning on, where the record says so. A preview's mode holds for every run only if it was set. */
  function provenMode(run: Run, next: Run | undefined): boolean | null {
    if (asRan) return run.marked || (mayHideMarker(next) ? null : wasOff(run, scenario));
    if (!past) return null;
    // A marker also proves that the route was eligible, though only for the release that left it.
    const isProvenOn = followsMarkers && run.marked && ranOn === rules;
    if (!keeps?.modes) return isProvenOn && scenario.settings.mode === "cache-ttl" ? true : null;
    return isProvenOn || (past.outcomes.verdict[run.first] === "mode-off" ? false : null);
  }

  function guidanceFor(request: number, run: Run): Guidance | null {
    if (!asRan && !(guide && followsMarkers)) return null;
    const snapshot = snapshotFor(request, run, snapshots[request], ranOn ?? rules);
    return snapshot && (guide ? guide(request, snapshot) : asRecorded(snapshot));
  }

  /** A ping restarts the pruning clock, as any request does. */
  function notePings(request: number): void {
    const due = pingsBefore(requests[request], transcript, scenario);
    if (!due) return;
    const isRuledOut = asRan ? missedDespite(due, requests[request], transcript) : past?.pings.get(request) === null;
    pings.set(request, isRuledOut ? null : due);
    const isSameModel = requests[request].model === requests[request - 1].model;
    if (!isRuledOut && isSameModel && engine.clock !== null) engine.clock = Math.max(engine.clock, due.lastAt);
  }

  function replayRun(run: Run, next: Run | undefined): void {
    const { model } = run;
    const key = keyOf(model);
    const provenOn = provenMode(run, next);
    for (let index = run.first; index <= run.last; index++) {
      const rewind = rewinds[index];
      if (rewind) engine.rewind(rewind.length, rewind.cause);
      while (fed < ends[index]) engine.append(messages[fed++]);
      if (index === run.first) engine.startRun({ model, clock: clocks.get(key) ?? null, provenOn });
      else if (rewind) engine.startRun({ model, clock: engine.clock, provenOn, resumed: true });
      if (index === run.first) notePings(index);
      const prepared = engine.prepare(startedAt[index], guidanceFor(index, run));
      record.endRequest(prepared);
      outcomes.set(index, prepared.outcome);
      if (prepared.outcome.round) rounds++;
      if (asRan && prepared.overruled) overruled.add(index);
      // Nothing records when pings stopped, so a round's timing after them cannot contradict the settings.
      const kind = asRan && (!pings.has(index) || prepared.mismatch === "different-round") && prepared.mismatch;
      if (kind) mismatches.push({ request: index, kind });
      if (!failed[index]) engine.requestSucceeded();
    }
    const retriedAfterCompaction = run.compacted && next?.prompted === false;
    // Most runs that stop at a tool call were aborted and leave a marker. Only a missing one shows that a run died.
    const died = run.unfinished && !run.marked && markedRuns > 0 && rules.markerAt === "run-end";
    const markerSkipped = died || (retriedAfterCompaction && !rules.markerAfterCompaction);
    if (followsMarkers) noteMarkers(run.clocks);
    if (!showsOwnMarker(run, next) && provenOn !== false && engine.marksClock(model) && !markerSkipped) {
      clocks.set(key, rules.markerAt === "run-start" ? startedAt[run.first] : run.endedAt);
    }
  }

  for (let index = 0, stepEnd = REQUESTS_PER_STEP; index < runs.length; index++) {
    replayRun(runs[index], runs[index + 1]);
    if (runs[index].last < stepEnd) continue;
    stepEnd = runs[index].last + REQUESTS_PER_STEP;
    yield;
  }

  return {
    transcript,
    view: scenario.view,
    ...conditionsOf(transcript, scenario),
    outcomes,
    totals: { rounds, softTrimmed: record.results.softTrimmed, hardCleared: record.results.hardCleared },
    runs: { total: runs.length, marked: markedRuns },
    mismatches,
    overruled,
    pings,
    ...lookupsIn(record, engine.pipeline),
  };
}

/** Made apart from `replay`, whose closures would keep the whole engine alive. */
function lookupsIn(record: SentLog, pipeline: Pipeline): Pick<Replay, "historyAt" | "changesOf" | "firstChanges"> {
  return {
    historyAt: ({ index }) => new LoggedHistory(record, pipeline, index),
    changesOf: (entry) => record.changesOf(entry),
    firstChanges: () => record.results.firstChanges,
  };
}

/** A run without a marker had pruning off, unless it could not have left one. Then the settings decide. */
function wasOff(run: Run, { rules }: Scenario): false | null {
  const markerSkipped = run.compacted && !rules.markerAfterCompaction;
  return rules.markerAt === "run-end" && (run.unfinished || markerSkipped) ? null : false;
}

/** The record of what a request's results were sent as, where the release keeps one. */
function snapshotFor(request: number, run: Run, latest: Snapshot | null, rules: Rules): Snapshot | null {
  if (rules.snapshotsAt === "request") return latest;
  if (rules.snapshotsAt === "never") return null;
  // A snapshot at the end of a run says what was pruned but not when, unless that was nothing.
  const closing = run.closingSnapshot;
  return closing === latest || request === run.last ? closing : null;
}
