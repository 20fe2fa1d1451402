import { isDeepStrictEqual } from "node:util";
import type { Edit, Form, Forms } from "../engine/form";
import type { Slot } from "../engine/history/history";
import type { Projection } from "../engine/history/memory";
import { UsageError } from "../text/errors";
import { t } from "../text/translate";
import { resultKey } from "../transcript/facts";
import { textBlock } from "../transcript/message";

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
  projection?: Projection;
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

export function saveResults(slots: readonly Slot[], forms: Forms): SavedResult[] {
  return slots.flatMap(({ form, memory }): SavedResult[] => {
    const { facts } = form;
    if (!memory || memory.firstSent === null) return [];
    const { firstSent, projection, cut } = memory;
    const saved: SavedResult = { key: resultKey(facts), length: facts.textLength, firstSent };
    if (projection) saved.projection = { ...projection };
    if (cut) saved.cut = saveCut(cut, form, forms);
    return [saved];
  });
}

export function restoreResults(results: readonly SavedResult[], slots: readonly Slot[], forms: Forms): void {
  // Some models repeat call ids, and a host may keep no timestamps. Such results are matched in order.
  const byKey = new Map<string, SavedResult[]>();
  for (const result of results.toReversed()) {
    if (!byKey.has(result.key)) byKey.set(result.key, []);
    byKey.get(result.key)!.push(result);
  }
  for (const { form, memory } of slots) {
    const saved = memory && byKey.get(resultKey(form.facts))?.pop();
    if (!memory || saved?.length !== form.facts.textLength) continue;
    memory.firstSent = saved.firstSent;
    memory.projection = saved.projection ?? null;
    memory.cut = saved.cut ? forms.derive(form, restoringEdit(saved.cut)) : null;
  }
}

/** A cut may follow other edits, so its blocks need not match the stored ones one for one. */
function saveCut(cut: Form, stored: Form, forms: Forms): SavedCut {
  const blocks = forms
    .render(cut)
    .map((block) =>
      block.type === "text" ? block.text : forms.render(stored).findIndex((each) => isDeepStrictEqual(each, block)),
    );
  return { rule: cut.rule === "result-cap" ? cut.rule : "result-budget", blocks };
}

function restoringEdit({ rule, blocks }: SavedCut): Edit {
  return {
    key: "restored",
    rule,
    predict: () => null,
    apply: (stored) => blocks.map((block) => (typeof block === "string" ? textBlock(block) : stored[block])),
  };
}
