import { isDeepStrictEqual } from "node:util";
import type { ContextManagement, PromptItem, Round, Route, Verdict } from "../engine";
import {
  Engine,
  looseEntry,
  mergeNeighbours,
  modelKey,
  namedFigures,
  pruneLog,
  restoreResults,
  saveResults,
  VariantCache,
  type Variant,
} from "../engine";
import { blocksOf, isSystem, type Message } from "../transcript/message";
import type { Entry, Model } from "../transcript/model";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import { notAHistory, readHistory } from "./history";
import { resolveLive, type LiveSettings } from "./options";
import { checkState, STATE_VERSION, type PrunerState } from "./pruner-state";

export interface PrunerOptions {
  /** The model's context window in tokens. */
  window: number;
  settings?: LiveSettings;
  /** The OpenClaw release whose rules apply. By default 2026.9.6, the newest that recordings check. */
  release?: string;
  /** "api-key" leaves clearing to Anthropic's server. "oauth" by default. */
  route?: Route;
  /** Decides whether pruning can run and whether old thinking is dropped. By default it can, and thinking stays. */
  model?: Model;
  /** The tools on offer, so that `contextManagement` can exclude one before it is first called. */
  tools?: readonly string[];
  /** Names the session in `log`. */
  session?: string;
  /** From an earlier `save()`. */
  state?: PrunerState;
}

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

export interface Pruner {
  /** Call before each model call, with the whole unpruned history. Neither it nor its messages are changed. */
  prune<M extends { role: string }>(history: readonly M[], options?: { now?: number }): Pruned<M>;
  requestSucceeded(): void;
  /** Call when the turn and its tool loop are over, whether or not they succeeded. */
  endRun(options?: { now?: number }): void;
  save(): PrunerState;
}

const ANY_ANTHROPIC_MODEL: Model = { provider: "anthropic", id: "", api: "anthropic-messages" };

/** A message as the caller passed it, to notice when it is replaced. */
interface Given {
  original: object;
  content: unknown;
  message: Message;
}

export function createPruner(options: PrunerOptions): Pruner {
  const { window, model = ANY_ANTHROPIC_MODEL, session = "live", state } = options;
  const { release, route, settings } = resolveLive(options);
  const { rules } = release;
  if (state) checkState(state);

  const fed: Given[] = [];
  const givenOf = new WeakMap<Entry, Given>();
  const editedMessages = new WeakMap<Variant, object>();
  const toolNames = new Set(options.tools);
  const variants = new VariantCache((entry) => givenOf.get(entry)!.message);
  const engine = new Engine(
    { release: release.version, rules, route, settings, windowOf: () => window },
    variants,
    () => toolNames,
  );
  const key = rules.clockPerModel ? modelKey(model.provider, model.id) : "";
  const markers = { ...state?.markers };
  let run = state?.run ? { ...state.run } : null;
  let unrestored = state?.results ?? null;

  /** Returns how many messages were already known. */
  function feed(history: readonly object[]): number {
    let known = 0;
    const limit = Math.min(fed.length, history.length);
    const copies: number[] = [];
    for (; known < limit && isSame(fed[known], history[known]); known++) {
      if (fed[known].original !== history[known]) copies.push(known);
    }
    const added = readHistory(history, known);
    for (const index of copies) Object.assign(fed[index], givenAs(history[index], readHistory([history[index]])[0]));
    if (known < fed.length) engine.rewind((fed.length = known), "branch");
    for (let index = known; index < history.length; index++) {
      const given = givenAs(history[index], added[index - known]);
      const entry = looseEntry(index, given.message);
      givenOf.set(entry, given);
      fed.push(given);
      for (const { name } of entry.facts!.calls) toolNames.add(name);
      engine.append(variants.of(entry));
    }
    return known;
  }

  function messageOf({ sent, source }: PromptItem): object | null {
    const { entry } = source.variant;
    const original = entry.index < 0 ? variants.messageOf(entry) : fed[entry.index].original;
    if (sent.state === "dropped") return isSystem(original as Message) ? original : null;
    if (!sent.edit) return original;
    let edited = editedMessages.get(sent);
    if (!edited) editedMessages.set(sent, (edited = { ...original, content: variants.render(sent) }));
    return edited;
  }

  const messagesOf = (items: readonly PromptItem[]): object[] =>
    mergeNeighbours(items, joinsPrevious, messageOf, (earlier, later) => ({
      ...later,
      content: readHistory([earlier, later]).flatMap(blocksOf),
    }));

  return {
    prune<M extends { role: string }>(history: readonly M[], { now = Date.now() } = {}): Pruned<M> {
      if (!Array.isArray(history)) throw notAHistory();
      checkTime(now);
      const startsRun = run === null;
      const before = fed.length;
      const rewound = feed(history) < before;
      if (!run || rewound || unrestored) {
        const continues = run !== null && history.length >= Math.max(before, run.incomingIndex);
        const incomingIndex = continues ? run!.incomingIndex : engine.history.incomingIndex();
        run = { clock: run ? run.clock : (markers[key] ?? null), incomingIndex, lastRequestAt: now };
        engine.startRun({ model, clock: run.clock, provenOn: null, resumed: continues && !rewound }, incomingIndex);
      }
      if (unrestored) {
        engine.history.catchUp();
        restoreResults(unrestored, engine.history.items, variants);
        unrestored = null;
      }
      engine.clock = run.clock;
      const { decision, figures, items } = engine.prepare(now);
      Object.assign(run, { clock: engine.clock, lastRequestAt: now });
      if (startsRun && engine.markerOf(model) === "run-start") markers[key] = now;
      const { verdict, round, serverSide, strategy } = decision;
      const server =
        serverSide && structuredClone({ contextManagement: serverSide.contextManagement, betas: serverSide.betas });
      const log =
        strategy &&
        pruneLog({ ...decision, ...namedFigures((place) => figures[place]) }, settings.historyStrategy, session);
      return { messages: messagesOf(items) as M[], ...server, verdict, round, log };
    },
    requestSucceeded() {
      if (!run) return;
      engine.clock = run.clock;
      engine.requestSucceeded(run.lastRequestAt);
      run.clock = engine.clock;
    },
    endRun({ now = Date.now() } = {}) {
      checkTime(now);
      if (run && engine.markerOf(model) === "run-end") markers[key] = now;
      run = null;
    },
    save: () => ({
      version: STATE_VERSION,
      markers: { ...markers },
      run: run && { ...run },
      results: unrestored ? structuredClone(unrestored) : saveResults(engine.history.items, variants),
    }),
  };
}

const joinsPrevious = ({ source }: PromptItem): boolean => source.joinsPrevious;
const contentOf = (message: object): unknown => (message as { content?: unknown }).content;

/** Whether a message is the one given before. An equal copy is, and takes the place of the original. */
function isSame(given: Given, message: object): boolean {
  if (given.original === message) return given.content === contentOf(message);
  return given.content === contentOf(given.original) && isDeepStrictEqual(given.original, message);
}

/** The engine is shown nothing of a message whose role is the host's own, so that no rule edits it. */
function givenAs(original: object, message: Message): Given {
  const { role } = original as { role: string };
  const isHostsOwn = message.role === "custom" && role !== "custom" && role !== "hookMessage";
  return { original, content: contentOf(original), message: isHostsOwn ? { role: "custom" } : message };
}

function checkTime(now: number): void {
  if (!Number.isFinite(now)) throw new UsageError(t("now must be a time in milliseconds, as from Date.now()."), "now");
}
