import type { SavedResult } from "../engine";
import { resultKey } from "../transcript/facts";
import { blocksOf } from "../transcript/message";
import { UsageError } from "../util/errors";
import { isObject, objectOf } from "../util/json";
import { t } from "../util/translate";
import { messageAt, type Feed } from "./feed";

export const STATE_VERSION = 1;

/** What a pruner knows beyond the history itself. Plain JSON. */
export interface PrunerState {
  version: typeof STATE_VERSION;
  /** When each model's last run ended. */
  markers: Record<string, number>;
  /** Set while a run is in progress. */
  run: { clock: number | null; incomingIndex: number; lastRequestAt: number } | null;
  results: SavedResult[];
}

const isText = (value: unknown): boolean => typeof value === "string";
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

const damaged = (path: string): UsageError =>
  new UsageError(t("{0} is not as save() wrote it. Leave out state to start afresh.", `state.${path}`), "state");

function insist(isSound: boolean, path: string): asserts isSound {
  if (!isSound) throw damaged(path);
}

export function checkState(state: unknown): void {
  const { version, markers, run, results } = objectOf(state);
  if (version !== STATE_VERSION) {
    throw new UsageError(t("state must be a value from save() in format version {0}.", STATE_VERSION), "state");
  }
  insist(isObject(markers) && Object.values(markers).every(Number.isFinite), "markers");
  // Some stores leave out a field that is null.
  if (run !== null && run !== undefined) {
    const { clock = null, incomingIndex, lastRequestAt } = objectOf(run);
    insist(clock === null || Number.isFinite(clock), "run.clock");
    insist(isCount(incomingIndex), "run.incomingIndex");
    insist(Number.isFinite(lastRequestAt), "run.lastRequestAt");
  }
  insist(Array.isArray(results), "results");
  for (const [index, result] of results.entries()) checkResult(result, `results[${index}]`);
}

function checkResult(result: unknown, path: string): void {
  const { key, length, firstSent, projection, cut } = objectOf(result);
  insist(isText(key) && isCount(length) && isText(firstSent), path);
  const { mode, placeholder } = objectOf(projection);
  const isCleared = mode === "hard" && isText(placeholder) && placeholder !== "";
  insist(projection === undefined || mode === "soft" || isCleared, `${path}.projection`);
  const { rule, blocks } = objectOf(cut);
  const hasBlocks = Array.isArray(blocks) && blocks.length > 0 && blocks.every((each) => isText(each) || isCount(each));
  insist(cut === undefined || ((rule === "result-cap" || rule === "result-budget") && hasBlocks), `${path}.cut`);
}

/** A cut names the stored blocks that it kept, which only the history can bear out. */
export function checkCuts(results: readonly SavedResult[], feed: Feed): void {
  for (const [index, { key, length, cut }] of results.entries()) {
    const places = cut?.blocks.filter((block) => typeof block === "number") ?? [];
    if (places.length === 0) continue;
    const named = feed.entries.filter(({ facts }) => resultKey(facts!) === key && facts!.textLength === length);
    const fits = named.some((entry) => places.every((place) => blocksOf(messageAt(feed, entry.index))[place]));
    insist(fits || named.length === 0, `results[${index}].cut`);
  }
}
