import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import type { Linked } from "./format";
import { withUnknown } from "./with-unknown";

/** A time in seconds lies far below these, and one in microseconds far above. */
const EARLIEST = Date.UTC(2000, 0);
const LATEST = Date.UTC(3000, 0);

export const isPlausibleTime = (time: number): boolean => time >= EARLIEST && time <= LATEST;

/** Pruning and caching turn on pauses, so nothing may be concluded from times that cannot be right. */
export function withCheckedTimes(linked: Linked): Linked {
  const untimed = linked.requests.filter(({ startedAt }) => !isPlausibleTime(startedAt));
  if (untimed.length === 0) return linked;
  const [{ entry }] = untimed;
  const notice = t(
    "Requests whose time is missing or not in milliseconds: {0}, the first at line {1}. The pauses around them are not known, nor what those did to pruning and the cache.",
    formatCount(untimed.length),
    entry.line,
  );
  return withUnknown(linked, { kind: "time", from: entry.index }, notice);
}
