/** Reading the model calls that a session paid for apart from its own requests. */

import type { Charge } from "../../../transcript/model";
import { objectOf, stringOf, type JsonObject } from "../../../util/json";
import type { StoredCharge } from "../charge-log";
import { contextTokensOf, usageOf } from "../usage";

/** Whether an assistant message is OpenClaw's copy of what another program did, such as Claude Code or Codex. */
export function isForeign({ api, idempotencyKey, __openclaw: metadata }: JsonObject): boolean {
  const { mirrorOrigin, mirrorIdentity } = objectOf(metadata);
  return (
    api === "cli" || Boolean(mirrorOrigin || mirrorIdentity) || stringOf(idempotencyKey).startsWith("codex-app-server:")
  );
}

/** `holder` is the entry or the message that has the `usage`. */
export function chargeOf(kind: Charge["kind"], holder: JsonObject): StoredCharge | null {
  const api = stringOf(holder.api);
  const usage = usageOf(holder.usage, api);
  if (!usage) return null;
  // These counts can add up many calls, so they are no prompt's size.
  if (kind === "foreign-turn" || kind === "tool") usage.promptTokens = contextTokensOf(holder.usage);
  return { kind, provider: stringOf(holder.provider), model: stringOf(holder.model), api, usage };
}

/** pi records usage on summaries, and in entries that hold nothing else. */
export function entryChargeOf(line: JsonObject): StoredCharge | null {
  if (line.type === "usage") return chargeOf(line.kind === "cache_warm" ? "cache-warming" : "other", line);
  return line.type === "compaction" || line.type === "branch_summary" ? chargeOf("summary", line) : null;
}
