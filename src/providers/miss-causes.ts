/** Why a request can miss a provider's prompt cache. */
export const MISS_CAUSES = [
  "idle",
  "pruning-round",
  "pruning-reverted",
  "image-cleanup",
  "size-limit",
  "history-edit",
  "server-clearing",
  "compaction",
  "model-change",
  "thinking-change",
  "system-prompt",
  "tools",
  "heartbeat",
  "upgrade",
  "unexplained",
] as const;
export type MissCause = (typeof MISS_CAUSES)[number];
