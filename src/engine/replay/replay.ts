import type { Transcript } from "../../transcript/model";
import { Engine } from "../engine";
import type { RoundMismatch, Scenario, Setup } from "../types";
import { Chapters } from "./chapters";
import { conditionsOf, setupAt } from "./conditions";
import { guideFor, type Guide } from "./guidance";
import { clockAfter, planHeartbeats } from "./heartbeat-plan";
import type { HistoryDeltas } from "./history-deltas";
import { missedDespite, pingsBefore } from "./keep-warm";
import { RunMarkers } from "./markers";
import { createOutcomeTable, type OutcomeTable } from "./outcome-table";
import { Precedent } from "./precedent";
import { LoggedHistory } from "./sent-history";
import { SentLog } from "./sent-log";
import { historyDeltasOf, toolNamesOf, variantsOf } from "./shared";
import type { HeartbeatPlan, Pings, Replay } from "./types";

const REQUESTS_PER_STEP = 4000;

const precedents = new WeakMap<Replay, Precedent>();

/** Works out what every request of a transcript carried. A preview needs `past` for what it keeps of it. */
export function replay(
  transcript: Transcript,
  scenario: Scenario,
  past: Replay | null = null,
  earlier: Replay | null = null,
): Replay {
  const steps = replayInSteps(transcript, scenario, past, earlier);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/**
 * The same, stopping every few milliseconds' worth of requests so that the caller can do other work or give up.
 * `earlier` is any other preview. If only its ttl differs, what that leaves unchanged is copied from it.
 */
export function* replayInSteps(
  transcript: Transcript,
  scenario: Scenario,
  past: Replay | null = null,
  earlier: Replay | null = null,
): Generator<void, Replay> {
  const replayer = new Replayer(transcript, scenario, past, earlier && precedents.get(earlier));
  const { runs } = replayer.markers;
  const last = scenario.excerpt ? [...scenario.excerpt].reduce((a, b) => Math.max(a, b), 0) : Infinity;
  for (let index = 0, stepEnd = REQUESTS_PER_STEP; index < runs.length && runs[index].first <= last; index++) {
    replayer.replayRun(index);
    if (runs[index].last < stepEnd) continue;
    stepEnd = runs[index].last + REQUESTS_PER_STEP;
    yield;
  }
  const result = replayer.result();
  if (replayer.chapters) precedents.set(result, replayer.chapters.own);
  return result;
}

/** Feeds a transcript to the engine, run by run, and keeps what each request carried. */
class Replayer {
  readonly markers: RunMarkers;
  /** Set for a preview that can copy from another, and be copied from. */
  readonly chapters: Chapters | null = null;
  private readonly deltas: HistoryDeltas;
  private readonly log: SentLog;
  private readonly outcomes: OutcomeTable;
  private readonly mismatches: RoundMismatch[] = [];
  private readonly overruled = new Set<number>();
  private readonly pings = new Map<number, Pings | null>();
  private readonly heartbeats: HeartbeatPlan | null;
  /** Each setup has an engine of its own, which takes over from the one before. */
  private setup: Setup | null = null;
  private engine!: Engine;
  private guide: Guide | null = null;
  /** The engines of the other lanes, by lane. */
  private readonly waiting: Engine[] = [];
  private lane = 0;
  private fed = 0;

  constructor(
    private readonly transcript: Transcript,
    private readonly scenario: Scenario,
    private readonly past: Replay | null,
    precedent: Precedent | null = null,
  ) {
    this.markers = new RunMarkers(transcript, scenario, past);
    this.heartbeats = past && scenario.view === "preview" ? planHeartbeats(this.markers.runs, scenario, past) : null;
    this.deltas = historyDeltasOf(transcript, scenario);
    const { entries, requests } = transcript;
    this.log = new SentLog(entries.length, requests.length, scenario.excerpt ? 0 : 2 * entries.length);
    this.outcomes = createOutcomeTable(requests.length);
    // Moved heartbeats restart the clock or not by the ttl, which the pauses in the outcomes do not show.
    if (scenario.view === "preview" && past?.outcomes.length && !scenario.excerpt && !this.heartbeats) {
      const own = new Precedent(scenario, past, this.outcomes, this.log);
      this.chapters = new Chapters(own, precedent?.differsOnlyInTtl(own) ? precedent : null);
    }
    this.begin(setupAt(scenario, 0), 0);
  }

  replayRun(index: number): void {
    const { markers, scenario, chapters } = this;
    const run = markers.runs[index];
    const setup = setupAt(scenario, run.first);
    if (setup !== this.setup) this.begin(setup, run.first);
    const isSkipped = scenario.excerpt?.has(run.first) === false;
    const { messages, ends, lanes, rewinds, snapshots, startedAt, failed } = this.deltas;
    const { model } = run;
    const provenOn = markers.provenMode(index, setup);
    const isDropped = this.heartbeats?.dropped[run.first] === 1;
    for (let request = run.first; request <= run.last; request++) {
      if (lanes[request] !== this.lane) this.switchLane(lanes[request], setup);
      const { engine } = this;
      const rewind = rewinds[request];
      if (rewind) engine.rewind(rewind.length, rewind.cause, rewind.summary);
      while (this.fed < ends[request]) engine.append(messages[this.fed++]);
      if (isSkipped) continue;
      if (request === run.first) {
        if (!chapters?.isCopied(request)) {
          engine.startRun({ model, clock: markers.clockFor(model, setup.rules), provenOn });
          chapters?.startRun(request, engine, this.waiting.length > 0 ? null : rewind);
        }
        this.sendPings(request, setup);
        this.moveHeartbeats(request, setup);
      }
      if (chapters?.isCopied(request)) continue;
      if (rewind && request > run.first) engine.startRun({ model, clock: engine.clock, provenOn, resumed: true });
      this.log.beginRequest(request);
      const guidance = this.guide && this.guide(request, run, snapshots[request]);
      const prepared = engine.prepare(startedAt[request], guidance);
      this.log.endRequest(prepared, guidance?.isBinding === true);
      this.outcomes.set(request, prepared.decision, prepared.figures);
      if (prepared.correction && guidance!.isBinding) this.noteCorrection(request, prepared.correction);
      if (!failed[request]) engine.requestSucceeded();
    }
    chapters?.endRun(run.first);
    if (!isDropped) markers.endRun(index, provenOn === false ? null : this.engine.markerOf(model), setup.rules);
  }

  result(): Replay {
    const { transcript, scenario, outcomes, log, markers, mismatches, overruled, pings } = this;
    const rounds = outcomes.round.reduce((count, round) => (round ? count + 1 : count), 0);
    return {
      transcript,
      view: scenario.view,
      withoutMisses: scenario.withoutMisses,
      ...conditionsOf(transcript, scenario),
      outcomes,
      totals: { rounds, softTrimmed: log.results.softTrimmed, hardCleared: log.results.hardCleared },
      runs: { total: markers.runs.length, marked: markers.markedRuns },
      mismatches,
      overruled,
      pings,
      heartbeats: this.heartbeats,
      ...lookupsIn(log),
    };
  }

  private begin(setup: Setup, request: number): void {
    const { scenario, past } = this;
    const engine = this.newEngine(setup);
    if (this.setup) engine.takeOver(this.engine);
    this.setup = setup;
    this.engine = engine;
    this.log.pipeline = engine.pipeline;
    this.guide = this.markers.areUsable ? guideFor(scenario, setup, past, request) : null;
  }

  private switchLane(lane: number, setup: Setup): void {
    const waiting = this.waiting[lane] as Engine | undefined;
    const engine = waiting?.setup === setup ? waiting : this.newEngine(setup);
    if (waiting && waiting !== engine) engine.takeOver(waiting);
    engine.follow(this.engine);
    this.waiting[this.lane] = this.engine;
    this.lane = lane;
    this.engine = engine;
    this.log.pipeline = engine.pipeline;
  }

  private newEngine(setup: Setup): Engine {
    const { transcript } = this;
    return new Engine(setup, variantsOf(transcript), () => toolNamesOf(transcript), this.log);
  }

  /** A keep-warm ping restarts the pruning clock, as any request does. */
  private sendPings(request: number, setup: Setup): void {
    const { transcript, engine, past } = this;
    const { requests } = transcript;
    const due = pingsBefore(requests[request], transcript, setup);
    if (!due) return;
    const asRan = this.scenario.view === "as-ran";
    const isRuledOut = asRan ? missedDespite(due, requests[request], transcript) : past?.pings.get(request) === null;
    this.pings.set(request, isRuledOut ? null : due);
    const isSameModel = requests[request].model === requests[request - 1].model;
    if (!isRuledOut && isSameModel && engine.clock !== null) engine.clock = Math.max(engine.clock, due.lastAt);
  }

  /** An added heartbeat restarts the pruning clock. A dropped one is still replayed, but must start no round. */
  private moveHeartbeats(request: number, { settings }: Setup): void {
    const { heartbeats, engine } = this;
    if (!heartbeats || engine.clock === null) return;
    const added = heartbeats.added.get(request);
    if (heartbeats.dropped[request]) engine.clock = this.deltas.startedAt[request];
    else if (added) engine.clock = clockAfter(added, engine.clock, settings.ttlMs);
  }

  private noteCorrection(request: number, kind: RoundMismatch["kind"] | "earlier-round"): void {
    this.overruled.add(request);
    // Nothing records when pings stopped, so a round's timing after them cannot contradict the settings.
    const isExcused = this.pings.has(request) && kind !== "different-round";
    if (kind !== "earlier-round" && !isExcused) this.mismatches.push({ request, kind });
  }
}

/** Made apart from the replayer, so that these closures do not keep the whole engine alive. */
function lookupsIn(
  log: SentLog,
): Pick<Replay, "historyAt" | "changesOf" | "firstChanges" | "prunings" | "sumOverSent" | "isRecorded"> {
  return {
    historyAt: ({ index }) => new LoggedHistory(log, log.pipelineOf(index), index),
    isRecorded: (request) => log.followedSnapshot[request] === 1,
    sumOverSent: (weigh) => log.sumOverSent(weigh),
    changesOf: (entry) => log.changesOf(entry),
    firstChanges: () => log.results.firstChanges,
    prunings: log.results.prunings,
  };
}
