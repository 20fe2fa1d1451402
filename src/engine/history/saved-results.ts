import { resultKey } from "../../transcript/facts";
import { textBlock } from "../../transcript/message";
import type { Edit, Variant, VariantCache } from "../prompt/variant";
import type { HistoryItem } from "./history";
import type { PruneMark } from "./result-state";

/** A result's state as plain JSON. Programs store it, so its names are fixed. */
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
  /** It was made of what `projection` left, and is sent in its place. */
  afterProjection?: true;
}

export function saveResults(items: readonly HistoryItem[], variants: VariantCache): SavedResult[] {
  return items.flatMap(({ variant, resultState }): SavedResult[] => {
    const { facts } = variant;
    if (!resultState || resultState.firstSent === null) return [];
    const { firstSent, mark, markedText, cut } = resultState;
    const saved: SavedResult = { key: resultKey(facts), length: facts.textLength, firstSent };
    if (mark) saved.projection = { ...mark };
    if (markedText?.cause === "result-cap" || markedText?.cause === "result-budget")
      saved.cut = { ...saveCut(markedText, variant, variants), afterProjection: true };
    else if (cut) saved.cut = saveCut(cut, variant, variants);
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
    const cut = saved.cut ? variants.derive(variant, restoringEdit(saved.cut)) : null;
    [resultState.cut, resultState.markedText] = saved.cut?.afterProjection ? [null, cut] : [cut, null];
  }
}

/** A cut may follow other edits, so its blocks need not match the stored ones one for one. */
function saveCut(cut: Variant, stored: Variant, variants: VariantCache): SavedCut {
  const blocks = variants
    .render(cut)
    .map((block) =>
      block.type === "text"
        ? block.text
        : variants.render(stored).findIndex((each) => each === block || JSON.stringify(each) === JSON.stringify(block)),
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
