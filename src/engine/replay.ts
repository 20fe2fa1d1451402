import type { Snapshot, Transcript } from "../transcript/model";
import { Engine } from "./engine";
import type { Contradiction, Replay, Scenario } from "./outcome";
import { Outcomes } from "./outcomes";
import { SendingRecord } from "./replay/record";
import type { Run } from "./replay/runs";
import { RecordedHistory } from "./replay/sent-history";
import { contextsOf, formsOf, runsOf, toolNamesOf } from "./replay/shared";
import type { Pipeline } from "./request/pipeline";
import { perModel } from "./per-model";
import { clockKey } from "./routes";

const REQUESTS_PER_STEP = 4000;

/** Works out what every request of a transcript carried. */
export function replay(transcript: Transcript, scenario: Scenario): Replay {
  const steps = replayInSteps(transcript, scenario);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same, stopping every few milliseconds' worth of requests so that the caller can do other work or give up. */
export function* replayInSteps(transcript: Transcript, scenario: Scenario): Generator<void, Replay> {
  const { entries, requests } = transcript;
  const { rules } = scenario;
  const asRan = scenario.view === "as-ran";
  const { runs, openingClocks } = runsOf(transcript, scenario);
  const { messages, ends, rewinds, snapshots, startedAt, failed } = contextsOf(transcript, scenario);
  const record = new SendingRecord(entries.length, requests.length);
  const engine = new Engine(scenario, formsOf(transcript), () => toolNamesOf(transcript), record);
  const clocks = new Map<string, number>();
  const outcomes = new Outcomes(requests.length);
  const contradictions: Contradiction[] = [];
  const markedRuns = runs.reduce((count, run) => count + Number(run.marked), 0);
  let rounds = 0;
  let fed = 0;

  const keyOf = perModel((model) => clockKey(model.provider, model.id, rules));
  const noteMarkers = (markers: Run["clocks"]): void => {
    for (const { provider, model, timestamp } of markers) clocks.set(clockKey(provider, model, rules), timestamp);
  };
  if (asRan) noteMarkers(openingClocks);

  function replayRun(run: Run, next: Run | undefined): void {
    const { model } = run;
    const key = keyOf(model);
    const provenOn = asRan ? wasOn(run, scenario) : null;
    for (let index = run.first; index <= run.last; index++) {
      const rewind = rewinds[index];
      if (rewind) engine.rewind(rewind.length, rewind.cause);
      while (fed < ends[index]) engine.append(messages[fed++]);
      if (index === run.first) engine.startRun({ model, clock: clocks.get(key) ?? null, provenOn });
      else if (rewind) engine.startRun({ model, clock: engine.clock, provenOn, resumed: true });
      const snapshot = asRan ? snapshotFor(index, run, snapshots[index], scenario) : null;
      const prepared = engine.prepare(startedAt[index], snapshot);
      record.endRequest(prepared);
      outcomes.set(index, prepared.outcome);
      if (prepared.outcome.round) rounds++;
      if (prepared.contradiction) contradictions.push({ request: index, kind: prepared.contradiction });
      if (!failed[index]) engine.requestSucceeded();
    }
    const retriedAfterCompaction = run.compacted && next?.prompted === false;
    // Most runs that stop at a tool call were aborted and leave a marker. Only a missing one shows that a run died.
    const died = run.unfinished && !run.marked && markedRuns > 0 && rules.markerAt === "run-end";
    const markerSkipped = died || (retriedAfterCompaction && !rules.markerAfterCompaction);
    if (asRan) noteMarkers(run.clocks);
    else if (engine.marksClock(model) && !markerSkipped) {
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
    scenario,
    outcomes,
    totals: { rounds, softTrimmed: record.results.softTrimmed, hardCleared: record.results.hardCleared },
    runs: { total: runs.length, marked: markedRuns },
    contradictions,
    ...lookupsIn(record, engine.pipeline),
  };
}

/** Made apart from `replay`, whose closures would keep the whole engine alive. */
function lookupsIn(
  record: SendingRecord,
  pipeline: Pipeline,
): Pick<Replay, "historyAt" | "changesOf" | "firstChanges"> {
  return {
    historyAt: ({ index }) => new RecordedHistory(record, pipeline, index),
    changesOf: (entry) => record.changesOf(entry),
    firstChanges: () => record.results.firstChanges,
  };
}

/** A run had pruning on if it left a marker. Where it could not have left one, the settings decide. */
function wasOn(run: Run, { rules }: Scenario): boolean | null {
  if (run.marked) return true;
  const markerSkipped = run.compacted && !rules.markerAfterCompaction;
  return rules.markerAt === "run-end" && (run.unfinished || markerSkipped) ? null : false;
}

/** The record of what a request's results were sent as, where the release keeps one. */
function snapshotFor(request: number, run: Run, latest: Snapshot | null, { rules }: Scenario): Snapshot | null {
  if (rules.snapshotsAt === "request") return latest;
  if (rules.snapshotsAt === "never") return null;
  // A snapshot at the end of a run says what was pruned but not when, unless that was nothing.
  const closing = run.closingSnapshot;
  return closing === latest || request === run.last ? closing : null;
}
