import type { Variant } from "../prompt/variant";

/** A message of the history once it has been repaired. */
export interface RepairedMessage {
  variant: Variant;
  /** OpenClaw merges it into the message before it, so the two count as one. */
  joinsPrevious: boolean;
  /** Its place among the stored messages. */
  rawIndex: number;
}
