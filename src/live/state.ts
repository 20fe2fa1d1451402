import { retextEdit } from "../engine/edits/replace";
import type { Forms } from "../engine/form";
import type { Slot } from "../engine/history/history";
import { memoryKey, type Projection } from "../engine/history/memory";
import { UsageError } from "../text/errors";
import { t } from "../text/translate";
import { textsOf } from "../transcript/message";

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
  cut?: { rule: "result-cap" | "result-budget"; texts: string[] };
}

export function checkState(state: PrunerState): void {
  if (state.version === STATE_VERSION && Array.isArray(state.results) && state.markers) return;
  throw new UsageError(t("state must be a value from save() in format version {0}.", STATE_VERSION), "state");
}

export function saveResults(slots: readonly Slot[], forms: Forms): SavedResult[] {
  return slots.flatMap(({ form: { facts }, memory }): SavedResult[] => {
    if (!memory || memory.firstSent === null) return [];
    const { firstSent, projection, cut } = memory;
    const saved: SavedResult = { key: memoryKey(facts), length: facts.textLength, firstSent };
    if (projection) saved.projection = { ...projection };
    if (cut)
      saved.cut = { rule: cut.rule === "result-cap" ? cut.rule : "result-budget", texts: textsOf(forms.render(cut)) };
    return [saved];
  });
}

export function restoreResults(results: readonly SavedResult[], slots: readonly Slot[], forms: Forms): void {
  const byKey = new Map(results.map((result) => [result.key, result]));
  for (const { form, memory } of slots) {
    const saved = memory && byKey.get(memoryKey(form.facts));
    if (!memory || saved?.length !== form.facts.textLength) continue;
    memory.firstSent = saved.firstSent;
    memory.projection = saved.projection ?? null;
    const cut = saved.cut && forms.derive(form, retextEdit(saved.cut.rule, saved.cut.texts));
    memory.cut = cut && cut !== form ? cut : null;
  }
}
