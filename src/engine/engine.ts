import type { Model } from "../transcript/model";
import { perModel } from "../transcript/per-model";
import { StrategyCutter } from "./comparisons/history-strategy";
import { BoundaryFinder } from "./history/boundaries";
import { History } from "./history/history";
import type { Pipeline } from "./pipeline";
import type { PromptItem } from "./prompt/item";
import type { Observer } from "./prompt/last-sent";
import { OutcomeWriter } from "./prompt/outcome";
import type { Variant, VariantCache } from "./prompt/variant";
import { Prompts } from "./prompts";
import { appliedRules } from "./releases/applied-rules";
import { repairsAlike } from "./releases/repair-style";
import { traitsOf, type ModelTraits } from "./releases/traits";
import { skipReason } from "./round/gates";
import { runRound } from "./round/round";
import { SnapshotFollower, type Followed, type Guidance } from "./round/snapshot";
import { openClawTokens } from "./size";
import type { Decision, RewindCause, Setup } from "./types";

export interface RunStart {
  model: Model;
  /** The time of the last clock marker that counts for this model. */
  clock: number | null;
  /** Whether pruning was on, where the record says so. Otherwise the settings and the route decide. */
  provenOn: boolean | null;
  /** The run was already under way, and what it remembers has been restored. */
  resumed?: boolean;
}

/** One request as the engine prepared it. Its figures and items hold until the next request. */
export interface Prepared {
  decision: Decision;
  /** In the order of `FIGURES`. */
  figures: Float64Array;
  items: readonly PromptItem[];
  /** A round may touch the results from `head` up to `tail`. */
  head: number;
  tail: number;
  /** How a snapshot changed what the rules gave. Null if none did. */
  correction: Followed["correction"];
}

/** OpenClaw's handling of one session. It is told of each message and asked before each request. */
export class Engine {
  readonly history: History;
  readonly pipeline: Pipeline;
  /** When the prompt cache was last known to be touched. A round needs the ttl to have passed since. */
  clock: number | null = null;

  private readonly boundaries: BoundaryFinder;
  private readonly prompts: Prompts;
  private readonly outcomes: OutcomeWriter;
  private readonly snapshots = new SnapshotFollower();
  private readonly traitsOf = perModel((model) => traitsOf(model, this.setup));
  private traits: ModelTraits | null = null;
  private provenOn: boolean | null = null;
  private startsRun = false;
  private lastStart = 0;

  constructor(
    readonly setup: Setup,
    variants: VariantCache,
    toolNames: () => ReadonlySet<string>,
    private readonly observer: Observer | null = null,
  ) {
    const { settings } = setup;
    const rules = appliedRules(setup);
    this.history = new History(rules, variants);
    this.prompts = new Prompts({ ...setup, rules }, this.history, variants);
    const pipeline = (this.pipeline = this.prompts.pipeline);
    this.outcomes = new OutcomeWriter(this.history, toolNames);
    const cutter =
      settings.historyStrategy &&
      new StrategyCutter(settings.historyStrategy, this.history, ({ variant }) =>
        openClawTokens(pipeline.withResultTrimming(variant).facts, rules.weights),
      );
    this.boundaries = new BoundaryFinder(this.history, rules, settings, cutter);
  }

  /** Carries on a session that another engine has handled so far, under another release or other settings. */
  takeOver(earlier: Engine): void {
    const [before, now] = [earlier.setup, this.setup];
    const restarted = now.followsRestart === true || now.rules !== before.rules;
    // From 2026.9.3 the snapshots bring back which results were sent and cut. Before, a restart forgets that.
    const isRestored = before.rules.snapshotsAt === "request" && now.rules.snapshotsAt === "request";
    this.history.takeOver(earlier.history, {
      sent: !restarted || isRestored,
      marks: now.rules.roundsLast,
      markedTexts: !restarted,
    });
    this.outcomes.divergence.takeOver(earlier.outcomes.divergence);
  }

  /** Makes the next request follow the last one of another engine, which holds another branch. */
  follow(other: Engine): void {
    this.clock = other.clock;
    this.outcomes.divergence.takeOver(other.outcomes.divergence);
  }

  append(message: Variant): void {
    this.history.append(message);
  }

  /** Takes the history back to `length` messages, of which `summary` replaces the first. `startRun` must follow. */
  rewind(length: number, cause: RewindCause, summary?: Variant): void {
    this.history.rewind(length);
    if (summary && this.history.replaceSummary(summary)) this.prompts.summaryChanged();
    if (cause === "reset") this.history.forgetResults();
    this.outcomes.divergence.rewindCause = cause;
    this.snapshots.forget();
  }

  /** OpenClaw repairs the messages before `incomingIndex` once for the whole run. The rest go out as they come. */
  startRun({ model, clock, provenOn, resumed = false }: RunStart, incomingIndex = this.history.incomingIndex()): void {
    const traits = this.traitsOf(model);
    const anew = traits.window !== this.traits?.window || !repairsAlike(traits, this.traits);
    if (anew) this.pipeline.setWindow(traits.window);
    this.history.settle(incomingIndex, traits, anew);
    this.boundaries.startRun();
    this.traits = traits;
    this.clock = clock;
    this.provenOn = provenOn;
    this.startsRun = !resumed;
  }

  /** The steps of one request, in order. `guidance` is the transcript's own record of it, where there is one. */
  prepare(now: number, guidance: Guidance | null = null): Prepared {
    const { history, prompts, setup, provenOn, startsRun } = this;
    const traits = this.traits!;

    // 1. Take on new messages, and apply what earlier requests settled: the history limit, cleanup, earlier rounds.
    history.catchUp();
    const boundaries = this.boundaries.find(traits, now);
    const gateSize = prompts.follow(boundaries, startsRun);

    // 2. Run a round, if every gate is open.
    const idleMs = this.clock === null ? null : now - this.clock;
    const pauseMs = guidance?.waivesTtl ? Infinity : idleMs;
    const skipped = skipReason(setup, traits, provenOn, pauseMs, boundaries.tail, gateSize);
    if (!skipped) runRound(prompts.openRound(), setup.settings, traits.window);

    // 3. Let the record overrule the rules.
    const followed = guidance && this.snapshots.follow(guidance, skipped, prompts.results, history.results);
    const round = followed || !skipped ? prompts.results.finishRound(gateSize, followed?.isRecorded === true) : null;
    if (round) this.clock = now;

    // 4. Hold all results together within the size limits.
    const prompt = prompts.finish(round !== null);

    const correction = followed?.correction ?? null;
    const verdict = round
      ? "pruned"
      : correction === "missing-round"
        ? "not-recorded"
        : (skipped ?? "nothing-to-prune");
    const server = traits.onServer && provenOn !== false ? traits : null;
    const decision = this.outcomes.decide(prompt, { startsRun, verdict, idleMs, round, server });
    const figures = this.outcomes.figuresOf(prompt, gateSize);
    prompt.lastSent.catchUp(this.observer);
    history.requestMade();
    this.startsRun = false;
    this.lastStart = now;
    return { decision, figures, items: prompt.items, head: boundaries.head, tail: boundaries.tail, correction };
  }

  requestSucceeded(startedAt = this.lastStart): void {
    if (this.setup.rules.requestsMoveClock) this.clock = startedAt;
  }

  /** Whether a run on this model leaves a clock marker, and if so, at which of its ends. */
  markerOf(model: Model): Setup["rules"]["markerAt"] | null {
    const { rules, settings } = this.setup;
    return settings.mode === "cache-ttl" && this.traitsOf(model).eligible ? rules.markerAt : null;
  }
}
