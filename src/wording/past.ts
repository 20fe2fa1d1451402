import { clearsOnServer } from "../engine";
import type { Past } from "../past/past";
import type { Change, Doubt, Standing, Stretch } from "../past/types";
import { formatCompact, formatCount, formatDuration } from "../util/format";
import { t } from "../util/translate";

export function standingLabel(standing: Standing): string {
  return { recorded: t("recorded"), fits: t("fits the record"), unknown: t("unknown") }[standing];
}

/** How sure a stretch is, as a sentence. */
export function describeStanding({ standing, doubt, isTold }: Stretch): string {
  if (doubt)
    return isTold
      ? t("The figures follow the settings that you gave, which the record does not confirm.")
      : describeDoubt(doubt);
  return standing === "recorded"
    ? t("The files say what was pruned, or under which conditions.")
    : t("No file names these conditions, but they reproduce the recorded usage.");
}

export function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case "searching":
      return t("Working out whether pruning ran…");
    case "misfit":
      return t(
        "The transcript cannot tell what was pruned: the prompt of request {0} looks pruned in a way that no usual settings explain. The openclaw.json of that time would settle it.",
        formatCount(doubt.request + 1),
      );
    case "no-usage":
      return t(
        "The transcript cannot tell whether pruning ran, since it records no usage. The pause before pruning (ttl) of that time would settle it.",
      );
    case "not-understood":
      return t("Prunescope cannot tell whether pruning ran, since part of the session was not understood.");
  }
}

/** Empty for the first stretch. */
export function describeChanges({ changes }: Stretch): string {
  const labels: Record<Change, string> = {
    release: t("new release"),
    route: t("new connection"),
    settings: t("new settings"),
    model: t("new model"),
    restart: t("restart"),
  };
  return changes.map((change) => labels[change]).join(", ");
}

function describeRange(low: number, high: number, format: (value: number) => string): string {
  if (high === Infinity) return low > 0 ? t("over {0}", format(low)) : t("any");
  return low > 0 ? t("{0} to {1}", format(low), format(high)) : t("up to {0}", format(high));
}

const isLeftToServer = ({ model, period: { setup } }: Stretch): boolean =>
  model !== null && clearsOnServer(model, setup.route, setup.rules, setup.settings);

export function describeTtl(stretch: Stretch): string {
  const { isPruningOn, standing, isTold, ranges, period } = stretch;
  const { ttlMs } = ranges;
  if (!isPruningOn) return t("off");
  if (isLeftToServer(stretch)) return t("not used");
  const { source } = period.values.ttl;
  const value = formatDuration(period.setup.settings.ttlMs);
  if (standing === "unknown" && !isTold && source !== "trajectory") return t("unknown");
  return ttlMs ? describeRange(ttlMs.low, ttlMs.high, formatDuration) : value;
}

export function describeWindow({ ranges: { window }, period, model, standing }: Stretch): string {
  const { value, source } = period.windowOf(model);
  if (standing === "unknown" && source === "fit") return t("unknown");
  if (window) return describeRange(window.low, window.high, formatCompact);
  if (source === "default" || source === "transcript") return t("{0} assumed", formatCompact(value));
  return source === "fit" ? t("about {0}", formatCompact(value)) : formatCount(value);
}

/** What the record allows of the ttl, where rounds ran and no file names it. */
export function describeFit(stretches: readonly Stretch[]): string[] {
  const bracketed = stretches.filter(({ ranges }) => ranges.ttlMs && ranges.ttlMs.high < Infinity);
  const range = bracketed.length === 1 && bracketed[0].standing === "fits" ? bracketed[0].ranges.ttlMs : undefined;
  if (!range)
    return stretches.some(({ standing }) => standing === "fits")
      ? [t("This is worked out from the recorded usage.")]
      : [];
  const [low, high] = [range.low, range.high].map(formatDuration);
  return [
    range.low > 0
      ? t("A ttl (pause before pruning) between {0} and {1} fits the record.", low, high)
      : t("A ttl (pause before pruning) of up to {0} fits the record.", high),
  ];
}

const MOST_ROWS = 20;

/** A row of headings, and one row for each of the latest stretches. None where OpenClaw made no request. */
export function stretchRows(past: Past): string[][] {
  const { info, requests } = past.replay.transcript;
  const stretches = info.writtenByOpenClaw && requests.length > 0 ? past.stretches() : [];
  const rows = stretches
    .slice(-MOST_ROWS)
    .map((stretch) => [
      [...new Set([stretch.from + 1, stretch.until])].map(formatCount).join("–"),
      stretch.period.setup.release,
      describeTtl(stretch),
      describeWindow(stretch),
      standingLabel(stretch.standing),
      describeChanges(stretch),
    ]);
  const earlier = rows.length < stretches.length ? [["…", "", "", "", "", ""]] : [];
  const all = [
    [t("Requests"), t("Release"), t("Pause before pruning"), t("Window"), t("How sure"), t("Change")],
    ...earlier,
    ...rows,
  ];
  const hasTtl = stretches.some((stretch) => stretch.isPruningOn && !isLeftToServer(stretch));
  const isShown = [true, true, hasTtl, true, true, stretches.length > 1];
  return all.map((row) => row.filter((_, column) => isShown[column]));
}
