import type { ContextManagement, Round, SavedResult, Setup, Verdict } from "../engine";
import { Engine, leavesWhole, modelKey, namedFigures, pruneLog, restoreResults, saveResults } from "../engine";
import type { Host } from "../transcript/model";
import type { Feed } from "./feed";
import { notAHistory } from "./formats";
import { checkCuts, STATE_VERSION, type PrunerState } from "./pruner-state";

export interface Pruned<M> {
  /** What to send. A message that needed no change is the caller's own object. */
  messages: M[];
  /** On the "api-key" route: the `context_management` parameter, and the `anthropic-beta` values that it needs. */
  contextManagement?: ContextManagement;
  betas?: readonly string[];
  verdict: Verdict;
  round: Round | null;
  /** The `[PRUNE]` entry, when a history strategy dropped messages. */
  log: string | null;
}

export type LiveSetup = Setup & { host: Host };

interface Start {
  tools?: readonly string[];
  session?: string;
  state?: PrunerState;
}

/** Drives the engine through one conversation, and keeps its runs and its clock. */
export class LivePruner {
  private readonly engine: Engine;
  private readonly toolNames: Set<string>;
  private readonly session: string;
  private readonly markerKey: string;
  private readonly markers: PrunerState["markers"];
  private run: PrunerState["run"];
  private unrestored: SavedResult[] | null;
  /** How the history has changed since the last request. */
  private change = { isRewound: false, isShorter: false };

  constructor(
    private readonly setup: LiveSetup,
    readonly feed: Feed,
    { tools, session = "live", state }: Start = {},
  ) {
    const { provider, id } = setup.host.model;
    this.toolNames = new Set(tools);
    this.engine = new Engine(setup, feed.variants, () => this.toolNames);
    this.session = session;
    this.markerKey = setup.rules.clockPerModel ? modelKey(provider, id) : "";
    this.markers = { ...state?.markers };
    this.run = state?.run ? { ...state.run } : null;
    this.unrestored = state ? structuredClone(leavesWhole(setup) ? [] : state.results) : null;
  }

  /** Tells the engine of a history, and returns how many of the feed's entries stayed. `prepare` must follow. */
  follow(history: readonly object[], now: number): number {
    if (!Array.isArray(history)) throw notAHistory();
    const { engine, feed } = this;
    const { entries, variants } = feed;
    const before = entries.length;
    const kept = feed.follow(history, now);
    this.change = { isRewound: kept < before, isShorter: entries.length < before };
    if (kept < before) engine.rewind(kept, "branch");
    for (let index = kept; index < entries.length; index++) {
      for (const { name } of entries[index].facts!.calls) this.toolNames.add(name);
      engine.append(variants.of(entries[index]));
    }
    return kept;
  }

  prepare<M extends object>(history: readonly M[], now: number): Pruned<M> {
    const { engine, feed, setup } = this;
    if (this.unrestored) checkCuts(this.unrestored, feed);
    const startsRun = this.run === null;
    if (startsRun || this.change.isRewound || this.unrestored) this.startRun(now);
    if (this.unrestored) {
      engine.history.catchUp();
      restoreResults(this.unrestored, engine.history.items, feed.variants);
      this.unrestored = null;
    }
    engine.clock = this.run!.clock;
    const { decision, figures, items } = engine.prepare(now);
    Object.assign(this.run!, { clock: engine.clock, lastRequestAt: now });
    if (startsRun && engine.markerOf(setup.host.model) === "run-start") this.markers[this.markerKey] = now;
    const { verdict, round, serverSide, strategy } = decision;
    const server =
      serverSide && structuredClone({ contextManagement: serverSide.contextManagement, betas: serverSide.betas });
    const outcome = strategy && { ...decision, ...namedFigures((place) => figures[place]) };
    const log = outcome && pruneLog(outcome, setup.settings.historyStrategy, this.session);
    return { messages: feed.messagesOf(items, history) as M[], ...server, verdict, round, log };
  }

  requestSucceeded(): void {
    const { engine, run } = this;
    if (!run) return;
    engine.clock = run.clock;
    engine.requestSucceeded(run.lastRequestAt);
    run.clock = engine.clock;
  }

  endRun(now: number): void {
    if (this.run && this.engine.markerOf(this.setup.host.model) === "run-end") this.markers[this.markerKey] = now;
    this.run = null;
  }

  save(): PrunerState {
    const { run, unrestored } = this;
    const results = unrestored
      ? structuredClone(unrestored)
      : saveResults(this.engine.history.items, this.feed.variants);
    return { version: STATE_VERSION, markers: { ...this.markers }, run: run && { ...run }, results };
  }

  /** Starts a run, or starts the current one again after the history was edited or the state restored. */
  private startRun(now: number): void {
    const { engine, run, change } = this;
    const continues = run !== null && !change.isShorter && this.feed.entries.length >= run.incomingIndex;
    const incomingIndex = continues ? run.incomingIndex : engine.history.incomingIndex();
    const clock = (run ? run.clock : this.markers[this.markerKey]) ?? null;
    this.run = { clock, incomingIndex, lastRequestAt: now };
    const resumed = continues && !change.isRewound;
    engine.startRun({ model: this.setup.host.model, clock, provenOn: null, resumed }, incomingIndex);
  }
}
