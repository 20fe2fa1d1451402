import type { Settings } from "../settings";
import { CHARS_PER_TOKEN } from "../size";

/**
 * The results that a round may touch: those outside the protected head and tail that the tool rules admit.
 * `PrunableResults` puts a mark on each one that is trimmed or cleared, and `Pipeline.pruned` turns the mark into text.
 */
export interface RoundResults {
  /** Soft-trims each one that is longer than `softTrim.maxChars` or holds an image. */
  softTrimAll(): void;
  /** Their size together, as trimmed. */
  readonly size: number;
  /** Hard-clears the oldest, one by one, until the size of the whole prompt passes the test. */
  hardClearUntil(isSmallEnough: (promptSize: number) => boolean, placeholder: string): void;
  hardClearNone(): void;
}

/** The share of the window that a size fills, by OpenClaw's estimate. */
export const fullness = (size: number, window: number): number => size / (CHARS_PER_TOKEN * window);

/** One round: trim every long unprotected result, then clear the oldest while the window is still too full. */
export function runRound(results: RoundResults, settings: Settings, window: number): void {
  const { hardClear, hardClearRatio, minPrunableToolChars } = settings;
  results.softTrimAll();
  if (!hardClear.enabled || results.size < minPrunableToolChars) return results.hardClearNone();
  results.hardClearUntil((promptSize) => fullness(promptSize, window) < hardClearRatio, hardClear.placeholder);
}
