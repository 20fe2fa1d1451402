import type { Lever } from "../analysis/advice/types";
import type { MissCause } from "../analysis/model";
import { formatCount } from "../util/format";
import { t } from "../util/translate";
import { describeCommonClues, describeParts } from "./preamble";

/** What is known of the misses of one cause, then how to avoid them. */
export function describeAvoiding({ cause, count, traits: { parts, clues } }: Lever & { kind: "misses" }): string[] {
  const known = clues.length > 0 ? describeCommonClues(clues[0], count) : describeParts(parts);
  return [
    [t("Requests that missed for this cause: {0}.", formatCount(count)), known].filter(Boolean).join(" "),
    howToAvoid(cause),
  ];
}

function howToAvoid(cause: MissCause): string {
  switch (cause) {
    case "idle":
      return t("To avoid them, reply before the cache expires, or compact or start a new session before a long pause.");
    case "pruning-round":
      return t("To avoid them, make the pause before pruning (ttl) at least as long as the cache lasts.");
    case "pruning-reverted":
      return t("To avoid them, upgrade to OpenClaw 2026.9.2 or later, where pruning lasts, or turn pruning off.");
    case "image-cleanup":
      return t("To avoid them, send images and files in a short session of their own. No setting stops the cleanup.");
    case "size-limit":
      return t("To avoid them, have tools return less at a time, or compact before their results fill the window.");
    case "history-edit":
      return t("To avoid them, lift any history limit, and do not edit or go back to earlier messages.");
    case "server-clearing":
      return t("To avoid them, turn pruning off, or compact before the prompt is large enough to be cleared.");
    case "compaction":
      return t("To have fewer, compact or reset less often, or do so after a pause in which the cache has expired.");
    case "model-change":
      return t("To avoid them, keep one model for a session, and check whether a fallback model takes over.");
    case "thinking-change":
      return t("To avoid them, keep one thinking level for a session.");
    case "system-prompt":
      return t(
        "To avoid them, edit workspace files and skills between sessions, and keep notes that change often in a file that the agent reads when it needs them.",
      );
    case "tools":
      return t("To avoid them, change tools and plugins between sessions, and give every run the same tools.");
    case "heartbeat":
      return t("To avoid them, run heartbeats less often, or in a session of their own that has no history.");
    case "upgrade":
      return t("To avoid them, upgrade OpenClaw during a pause in which the cache expires anyway.");
    case "unexplained":
      return t("They cannot be avoided until their cause is found.");
  }
}
