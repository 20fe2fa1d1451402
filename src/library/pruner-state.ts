import { isDeepStrictEqual } from "node:util";
import type { Edit, HistoryItem, PruneMark, Variant, VariantCache } from "../engine";
import { resultKey } from "../transcript/facts";
import { textBlock } from "../transcript/message";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";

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

export interface SavedResult {
  key: string;
  length: number;
  firstSent: string;
  projection?: PruneMark;
  cut?: SavedCut;
}

interface SavedCut {
  rule: "result-cap" | "result-budget";
  /** A text, or the position of a stored block that stayed, such as an image. */
  blocks: (string | number)[];
}

export function checkState(state: PrunerState): void {
  if (state.version === STATE_VERSION && Array.isArray(state.results) && state.markers) return;
  throw new UsageError(t("state must be a value from save() in format version {0}.", STATE_VERSION), "state");
}

export function saveResults(items: readonly HistoryItem[], variants: VariantCache): SavedResult[] {
  return items.flatMap(({ variant, resultState }): SavedResult[] => {
    const { facts } = variant;
    if (!resultState || resultState.firstSent === null) return [];
    const { firstSent, mark: projection, cut } = resultState;
    const saved: SavedResult = { key: resultKey(facts), length: facts.textLength, firstSent };
    if (projection) saved.projection = { ...projection };
    if (cut) saved.cut = saveCut(cut, variant, variants);
    return [saved];
  });
}

export function restoreResults(
  results: readonly SavedResult[],
  items: readonly HistoryItem[],
  variants: VariantCache,
): void {
  // Some models repeat call ids, and a host may keep no timestamps. Such results are matched in order.
  const byKey = new Map<string, SavedResult[]>();
  for (const result of results.toReversed()) {
    if (!byKey.has(result.key)) byKey.set(result.key, []);
    byKey.get(result.key)!.push(result);
  }
  for (const { variant, resultState } of items) {
    const saved = resultState && byKey.get(resultKey(variant.facts))?.pop();
    if (!resultState || saved?.length !== variant.facts.textLength) continue;
    resultState.firstSent = saved.firstSent;
    resultState.mark = saved.projection ?? null;
    resultState.cut = saved.cut ? variants.derive(variant, restoringEdit(saved.cut)) : null;
  }
}

/** A cut may follow other edits, so its blocks need not match the stored ones one for one. */
function saveCut(cut: Variant, stored: Variant, variants: VariantCache): SavedCut {
  const blocks = variants
    .render(cut)
    .map((block) =>
      block.type === "text" ? block.text : variants.render(stored).findIndex((each) => isDeepStrictEqual(each, block)),
    );
  return { rule: cut.cause === "result-cap" ? cut.cause : "result-budget", blocks };
}

function restoringEdit({ rule, blocks }: SavedCut): Edit {
  return {
    key: "restored",
    cause: rule,
    predict: () => null,
    apply: (stored) => blocks.map((block) => (typeof block === "string" ? textBlock(block) : stored[block])),
  };
}
