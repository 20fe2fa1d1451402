import type { Model, Snapshot } from "../transcript/model";
import { perModel } from "../transcript/per-model";
import { StrategyCutter } from "./comparisons/history-strategy";
import { BoundaryFinder, type Boundaries } from "./history/boundaries";
import { History } from "./history/history";
import { applyBudget } from "./limits/budget";
import { blankResults } from "./old-releases/blanking";
import { OpeningCuts } from "./old-releases/opening-cuts";
import { Pipeline } from "./pipeline";
import { PromptBuilder } from "./prompt/builder";
import type { PromptItem } from "./prompt/item";
import type { Observer } from "./prompt/last-sent";
import { Describer } from "./prompt/outcome";
import type { Variant, VariantCache } from "./prompt/variant";
import { traitsOf, type ModelTraits } from "./releases/traits";
import { fullness, ProjectionChanges, runRound } from "./round/round";
import { SnapshotAdopter, type Guidance } from "./round/snapshot";
import { openClawTokens } from "./size";
import type { RequestOutcome, Round, RoundMismatch, Setup, Verdict } from "./types";

/** Why messages leave the stored history. */
export type RewindCause = "compaction" | "reset" | "branch" | "repair";

export interface RunStart {
  model: Model;
  /** The time of the last clock marker that counts for this model. */
  clock: number | null;
  /** Whether pruning was on, where the record says so. Otherwise the settings and the route decide. */
  provenOn: boolean | null;
  /** The run was already under way, and what it remembers has been restored. */
  resumed?: boolean;
}

/** One request as the engine prepared it. */
export interface Prepared {
  outcome: RequestOutcome;
  builder: PromptBuilder;
  recorded: boolean;
  /** The snapshot changed what the rules gave. */
  overruled: boolean;
  mismatch: RoundMismatch["kind"] | null;
}

/** Where a preview's settings allow no round, the record can still take back one that the rules gave in vain. */
const onlyRemoving =
  (markOf: NonNullable<Guidance["markOf"]>): Guidance["markOf"] =>
  (recorded, replayed, facts) =>
    markOf(recorded, replayed, facts) && replayed;

/** OpenClaw's handling of one session. It is told of each message and asked before each request. */
export class Engine {
  readonly history: History;
  readonly pipeline: Pipeline;
  /** When the prompt cache was last known to be touched. */
  clock: number | null = null;

  private readonly boundaryFinder: BoundaryFinder;
  private readonly plain: PromptBuilder;
  /** The same builder as `plain` where a pruned view lasts. */
  private readonly pruned: PromptBuilder;
  private readonly openingCuts: OpeningCuts | null;
  private readonly changes = new ProjectionChanges();
  private readonly describer: Describer;
  private readonly adopter = new SnapshotAdopter();
  private adopted: Snapshot | null = null;
  private readonly traitsOf = perModel((model) => traitsOf(model, this.scenario));
  private traits: ModelTraits | null = null;
  private provenOn: boolean | null = null;
  private startsRun = false;
  private lastStart = 0;

  constructor(
    private readonly scenario: Setup,
    variants: VariantCache,
    toolNames: () => ReadonlySet<string>,
    private readonly observer: Observer | null = null,
  ) {
    const { rules, settings } = scenario;
    const pipeline = (this.pipeline = new Pipeline(rules, settings, variants));
    this.history = new History(rules, variants);
    this.describer = new Describer(this.history, toolNames);
    const cutter =
      settings.historyStrategy &&
      new StrategyCutter(settings.historyStrategy, this.history, (source) =>
        openClawTokens(pipeline.withResultTrimming(source.variant).facts, rules.weights),
      );
    this.boundaryFinder = new BoundaryFinder(this.history, rules, settings, cutter);
    this.plain = new PromptBuilder(pipeline);
    this.pruned = rules.lastingProjections ? this.plain : new PromptBuilder(pipeline);
    this.openingCuts = rules.cutsLastOneRun ? new OpeningCuts(this.history, pipeline, this.resultStateChanged) : null;
  }

  append(message: Variant): void {
    this.history.append(message);
  }

  /** Takes the history back to `length` messages. A new run must follow. */
  rewind(length: number, cause: RewindCause): void {
    this.history.rewind(length);
    if (cause === "reset") this.history.forgetResults();
    this.describer.divergence.rewindCause = cause;
    this.adopted = null;
  }

  /** Whether a run on this model leaves a clock marker. */
  marksClock(model: Model): boolean {
    return this.scenario.settings.mode === "cache-ttl" && this.traitsOf(model).eligible;
  }

  /** The messages before `incomingIndex` are sanitised; the rest go out as they are. */
  startRun({ model, clock, provenOn, resumed = false }: RunStart, incomingIndex = this.history.incomingIndex()): void {
    const traits = this.traitsOf(model);
    const anew = traits.window !== this.traits?.window || traits.responsesApi !== this.traits.responsesApi;
    if (anew) this.pipeline.setWindow(traits.window);
    this.history.settle(incomingIndex, traits.responsesApi, anew);
    this.boundaryFinder.startRun();
    this.traits = traits;
    this.clock = clock;
    this.provenOn = provenOn;
    this.startsRun = !resumed;
  }

  /** `guidance`, where the transcript has a snapshot, overrules what the settings would prune. */
  prepare(now: number, guidance: Guidance | null = null): Prepared {
    const { history, plain, pruned, changes } = this;
    const idleMs = this.clock === null ? null : now - this.clock;
    const onServer = this.traits!.onServer && this.provenOn !== false;
    history.catchUp();
    const boundaries = this.boundaryFinder.find(this.traits!, now);
    if (this.startsRun) this.openingCuts?.startRun(boundaries.droppedTo);
    plain.follow(history.items, boundaries);
    const { gateSize } = plain.totals;

    let verdict = this.obstacle(guidance?.waivesTtl ? Infinity : idleMs, onServer, boundaries);
    if (!verdict) {
      if (pruned !== plain) pruned.follow(history.items, boundaries);
      runRound(pruned, changes);
    }
    let round: Round | null = null;
    let mismatch: Prepared["mismatch"] = null;
    let overruled = false;
    if (guidance && (!verdict || guidance.snapshot !== this.adopted || guidance.waivesTtl)) {
      const expected = changes.count(pruned);
      const isBarred = !guidance.isBinding && verdict !== null && verdict !== "below-threshold";
      const followed = isBarred ? { ...guidance, markOf: guidance.markOf && onlyRemoving(guidance.markOf) } : guidance;
      overruled = this.adopter.adopt(followed, pruned, history.results, changes);
      this.adopted = guidance.snapshot;
      round = changes.finish(pruned, gateSize, guidance.isBinding);
      const wasExpected = expected.trimmed + expected.cleared > 0;
      if (overruled && round) mismatch = wasExpected ? "different-round" : "unexpected-round";
      else if (overruled && wasExpected) [mismatch, verdict] = ["missing-round", "not-recorded"];
    } else if (!verdict) {
      round = changes.finish(pruned, gateSize, false);
    }
    if (round) this.clock = now;

    const builder = round ? pruned : plain;
    this.applyLimits(builder);
    verdict = round ? "pruned" : (verdict ?? "nothing-to-prune");
    const { startsRun } = this;
    const server = onServer ? this.traits : null;
    const outcome = this.describer.describe(builder, { startsRun, verdict, idleMs, round, gateSize, server });
    builder.lastSent.catchUp(this.observer);
    history.requestMade();
    this.startsRun = false;
    this.lastStart = now;
    return { outcome, builder, recorded: guidance?.isBinding === true, overruled, mismatch };
  }

  requestSucceeded(startedAt = this.lastStart): void {
    if (this.scenario.rules.requestsMoveClock) this.clock = startedAt;
  }

  /** The first reason that no round is attempted, or null. */
  private obstacle(idleMs: number | null, onServer: boolean, boundaries: Boundaries): Verdict | null {
    const { rules, settings } = this.scenario;
    const { eligible, window } = this.traits!;
    if (!eligible && !this.provenOn) return "ineligible-route";
    if (!(this.provenOn ?? settings.mode === "cache-ttl")) return "mode-off";
    if (!rules.prunes) return "inert-release";
    if (onServer) return "server-side";
    if (settings.ttlMs <= 0) return "ttl-zero";
    if (idleMs === null) return "no-clock";
    if (idleMs < settings.ttlMs) return "within-ttl";
    if (boundaries.tail < 0) return "too-few-assistants";
    return fullness(this.plain.totals.gateSize, window) < settings.softTrimRatio ? "below-threshold" : null;
  }

  /** The size limits that hold whatever the pruning settings. */
  private applyLimits(builder: PromptBuilder): void {
    const { rules } = this.scenario;
    const { freshFrom } = this.history;
    if (rules.guardBlanks !== "never") blankResults(builder, this.history.results);
    if (rules.truncation !== "none")
      applyBudget(builder, freshFrom, !this.openingCuts?.isBeyondAnyWindow, this.rememberCut);
    for (let position = freshFrom; position < builder.items.length; position++) {
      const item = builder.items[position];
      const { resultState } = item.source;
      if (!resultState || resultState.firstSent !== null || item.sent.state === "dropped") continue;
      resultState.firstSent = item.arrivesAs;
      if (item.sent.cause === "result-cap" && rules.budgetCuts !== "all") this.rememberCut(item);
      // A round hid it from the cap, which goes easy on a result only the first time.
      else if (builder !== this.plain && this.plain.items[position].sent.cause === "result-cap")
        this.resultStateChanged(position);
    }
  }

  private readonly rememberCut = ({ source, sent }: PromptItem): void => {
    source.resultState!.cut = sent;
    this.openingCuts?.noteOverwritten(source.position);
    this.resultStateChanged(source.position);
  };

  private readonly resultStateChanged = (position: number): void => {
    this.plain.outdated.push(position);
    if (this.pruned !== this.plain && position < this.pruned.items.length) this.pruned.outdated.push(position);
  };
}
