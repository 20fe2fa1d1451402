import type { SavedResult } from "../engine";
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

export function checkState(state: PrunerState): void {
  if (state.version === STATE_VERSION && Array.isArray(state.results) && state.markers) return;
  throw new UsageError(t("state must be a value from save() in format version {0}.", STATE_VERSION), "state");
}
