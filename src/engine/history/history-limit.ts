import type { Rules } from "../releases/rules";
import type { History } from "./history";

/** A channel's history limit keeps the last `limit` user turns, and 0 keeps all. Returns the first position kept. */
export function historyLimitEnd({ users }: History, limit: number, rules: Rules): number {
  // From 2026.8.1 the history may grow by half before it is cut, which spares the prompt cache.
  const most = rules.historyLimit === "batched" ? Math.ceil(1.5 * limit) : limit;
  if (limit === 0 || users.length <= most) return 0;
  return users[users.length - limit - ((users.length - limit) % (most - limit + 1))];
}
