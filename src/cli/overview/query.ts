import { dayOf, startOfDay } from "../../overview/periods";
import { SLOT_MS } from "../../overview/summary";
import { GROUPINGS, type Grouping, type OverviewQuery } from "../../overview/types";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Call } from "../arguments";

const HOUR_MS = 3_600_000;

export function queryOf({ since: from, until: to, by, compare, agent }: Call["flags"], now: number): OverviewQuery {
  if (by !== undefined && !GROUPINGS.includes(by as Grouping))
    throw new UsageError(t("--by must be one of: {0}.", GROUPINGS.join(", ")), "by");
  const lately = from === undefined ? null : lengthOf(from);
  const since = from === undefined ? undefined : lately ? slotOf(Math.max(0, now - lately)) : dayIn("since", from);
  let until = to === undefined ? undefined : startOfDay(dayIn("until", to), 1);
  if (since !== undefined && until !== undefined && since >= until)
    throw new UsageError(t("--since {0} is later than --until {1}.", from!, to!), "since");
  if (compare) {
    if (since === undefined)
      throw new UsageError(t("--compare needs a period. Add --since, such as --since 7d."), "compare");
    until ??= lately ? slotOf(now) + SLOT_MS : startOfDay(now, 1);
    if (since >= until)
      throw new UsageError(t("--since {0} is in the future, so there is nothing to compare.", from!), "since");
  }
  return { since, until, by: by as Grouping | undefined, compare, agent };
}

const slotOf = (time: number): number => Math.floor(time / SLOT_MS) * SLOT_MS;

function lengthOf(text: string): number | null {
  const [, count, unit] = /^(\d{1,6})([hd])$/.exec(text) ?? [];
  return unit ? Number(count) * HOUR_MS * (unit === "d" ? 24 : 1) : null;
}

function dayIn(flag: "since" | "until", text: string): number {
  const [, year, month, day] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? []).map(Number);
  if (year === undefined) {
    const message =
      flag === "since"
        ? t('--since takes a day such as 2026-12-01, or hours or days such as 24h or 7d, and not "{0}".', text)
        : t('--until takes a day such as 2026-12-31, and not "{0}".', text);
    throw new UsageError(message, flag);
  }
  const start = new Date(year, month - 1, day).getTime();
  if (dayOf(start) !== text)
    throw new UsageError(t("--{0} {1} is no day of the calendar. Write year-month-day.", flag, text), flag);
  return start;
}
