import type { Request, Snapshot, Transcript } from "../transcript/model";
import { Engine } from "./engine";
import { Forms } from "./form";
import type { Contradiction, Replay, RequestOutcome, Scenario } from "./outcome";
import { ContextFeeder } from "./replay/context";
import { SendingRecord } from "./replay/record";
import { findRuns, hasFailed, type Run, type Runs } from "./replay/runs";
import { RecordedHistory } from "./replay/sent-history";
import type { Pipeline } from "./request/pipeline";
import { clockKey } from "./routes";

/** What every replay of a transcript shares. The transcript may grow, so the rest is kept by its length. */
interface Shared {
  forms: Forms;
  entries: number;
  runs: Map<string, Runs>;
  toolNames: Set<string> | null;
}

const sharedByTranscript = new WeakMap<Transcript, Shared>();

function sharedOf(transcript: Transcript): Shared {
  let shared = sharedByTranscript.get(transcript);
  if (shared?.entries !== transcript.entries.length) {
    const forms = shared?.forms ?? new Forms((entry) => transcript.messageOf(entry));
    shared = { forms, entries: transcript.entries.length, runs: new Map(), toolNames: null };
    sharedByTranscript.set(transcript, shared);
  }
  return shared;
}

function runsOf(transcript: Transcript, { view, rules }: Scenario): Runs {
  const known = sharedOf(transcript).runs;
  const key = `${view} ${rules.markerAt}`;
  if (!known.has(key)) known.set(key, findRuns(transcript, rules.markerAt, view === "as-ran"));
  return known.get(key)!;
}

/** Every tool that the transcript calls. The tools that were merely on offer are not stored. */
export function toolNamesOf(transcript: Transcript): ReadonlySet<string> {
  const shared = sharedOf(transcript);
  if (!shared.toolNames) {
    shared.toolNames = new Set();
    for (const { facts } of transcript.entries)
      if (facts) for (const { name } of facts.calls) shared.toolNames.add(name);
  }
  return shared.toolNames;
}

/** Works out what every request of a transcript carried. */
export function replay(transcript: Transcript, scenario: Scenario): Replay {
  const { entries, requests } = transcript;
  const { rules } = scenario;
  const asRan = scenario.view === "as-ran";
  const { runs, openingClocks } = runsOf(transcript, scenario);
  const record = new SendingRecord(entries.length, requests.length);
  const engine = new Engine(scenario, sharedOf(transcript).forms, () => toolNamesOf(transcript), record);
  const feeder = new ContextFeeder(entries, engine, rules.adoptsOrphans);
  const clocks = new Map<string, number>();
  const outcomes: RequestOutcome[] = [];
  const contradictions: Contradiction[] = [];
  let rounds = 0;

  const noteMarkers = (markers: Run["clocks"]): void => {
    for (const { provider, model, timestamp } of markers) clocks.set(clockKey(provider, model, rules), timestamp);
  };
  if (asRan) noteMarkers(openingClocks);

  runs.forEach((run, runIndex) => {
    const { model } = requests[run.first];
    const key = clockKey(model.provider, model.id, rules);
    const provenOn = asRan ? wasOn(run, requests, scenario) : null;
    for (let index = run.first; index <= run.last; index++) {
      const request = requests[index];
      const onlyAdded = feeder.moveTo(request);
      if (index === run.first || !onlyAdded) engine.startRun({ model, clock: clocks.get(key) ?? null, provenOn });
      const snapshot = asRan ? snapshotFor(index, run, feeder.snapshot, scenario) : null;
      const prepared = engine.prepare(request.startedAt, snapshot);
      record.endRequest(prepared);
      outcomes.push(prepared.outcome);
      if (prepared.outcome.round) rounds++;
      if (prepared.contradiction) contradictions.push({ request: index, kind: prepared.contradiction });
      if (!hasFailed(request)) engine.requestSucceeded();
    }
    const retriedAfterCompaction = run.compacted && runs[runIndex + 1]?.prompted === false;
    if (asRan) noteMarkers(run.clocks);
    else if (engine.marksClock(model) && (rules.markerAfterCompaction || !retriedAfterCompaction)) {
      clocks.set(key, rules.markerAt === "run-start" ? requests[run.first].startedAt : requests[run.last].endedAt);
    }
  });

  return {
    transcript,
    scenario,
    outcomes,
    totals: { rounds, softTrimmed: record.results.softTrimmed, hardCleared: record.results.hardCleared },
    runs: { total: runs.length, marked: runs.reduce((count, run) => count + Number(run.marked), 0) },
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
function wasOn(run: Run, requests: readonly Request[], { rules }: Scenario): boolean | null {
  if (run.marked) return true;
  const stillGoing = run.last === requests.length - 1 && requests[run.last].stopReason === "toolUse";
  const markerSkipped = run.compacted && !rules.markerAfterCompaction;
  return rules.markerAt === "run-end" && (stillGoing || markerSkipped) ? null : false;
}

/** The record of what a request's results were sent as, where the release keeps one. */
function snapshotFor(request: number, run: Run, latest: Snapshot | null, { rules }: Scenario): Snapshot | null {
  if (rules.snapshotsAt === "request") return latest;
  if (rules.snapshotsAt === "never") return null;
  // A snapshot at the end of a run says what was pruned but not when, unless that was nothing.
  const closing = run.closingSnapshot;
  return closing === latest || request === run.last ? closing : null;
}
