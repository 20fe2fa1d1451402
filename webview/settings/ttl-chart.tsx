import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { preview } from "../state/actions";
import { getState } from "../state/store";
import { useAnswer } from "../state/use-answer";

const [WIDTH, LEFT, RIGHT] = [256, 52, 10];
const [CURVE_TOP, CURVE_BOTTOM] = [7, 35];
const PAUSES_HEIGHT = 12;
const SHORTEST_MS = 10_000;
const LONGEST_MS = 5 * 3_600_000;
const TICKS = [10_000, 60_000, 300_000, 3_600_000, 14_400_000];

/** The axis is logarithmic, and anything beyond it sits at its edge. */
function xOf(ms: number): number {
  const share = Math.log(Math.max(ms, 1) / SHORTEST_MS) / Math.log(LONGEST_MS / SHORTEST_MS);
  return LEFT + Math.max(0, Math.min(1, share)) * (WIDTH - LEFT - RIGHT);
}

function captionOf({ pauses, ttlMs, longPauses }: Overview): string {
  if (ttlMs === 0) return t("No new pruning: a ttl of 0 means never.");
  if (pauses.length === 0) return t("The session records no pause.");
  const longest = formatDuration(pauses[0]);
  if (longPauses === 0) return t("No pause reaches it; the longest is {0}.", longest);
  if (longPauses === 1) return t("One pause reaches it: {0}.", longest);
  return t("{0} pauses reach it, up to {1}.", formatCount(longPauses), longest);
}

/** The ttl drawn over the session's real pauses, under what each ttl would save. */
export function TtlChart({ overview }: { overview: Overview }): ReactElement {
  const { pauses, ttlMs } = overview;
  const reachesTtl = (ms: number): boolean => ttlMs > 0 && ms >= ttlMs;
  const { answer: advice } = useAnswer("advice", {}, { asRan: true, delayMs: 150, quiet: true });
  const curve = advice?.curve ?? [];
  const [low, high] = [
    Math.min(0, ...curve.map(({ saving }) => saving)),
    Math.max(0, ...curve.map(({ saving }) => saving)),
  ];
  const yOf = (saving: number): number =>
    high > low ? CURVE_BOTTOM - ((saving - low) / (high - low)) * (CURVE_BOTTOM - CURVE_TOP) : CURVE_BOTTOM;
  const pausesTop = CURVE_BOTTOM + 9;
  const axisY = pausesTop + PAUSES_HEIGHT;
  return (
    <figure className="ttl-chart">
      <svg
        viewBox={`0 0 ${WIDTH} ${axisY + 13}`}
        role="img"
        aria-label={t("Estimated saving for each ttl, over the session's pauses")}
      >
        <text x={0} y={CURVE_TOP + 3}>
          {high > low ? formatMoney(high) : ""}
        </text>
        <text x={0} y={(CURVE_TOP + CURVE_BOTTOM) / 2 + 3}>
          {t("saving")}
        </text>
        <text x={0} y={CURVE_BOTTOM + 3}>
          {curve.length > 0 || !advice ? formatMoney(low) : t("no price")}
        </text>
        <text x={0} y={axisY - 2}>
          {t("pauses")}
        </text>
        <path className="rule" d={`M${LEFT} ${yOf(0)}H${WIDTH - RIGHT}M${LEFT} ${axisY}H${WIDTH - RIGHT}`} />
        {[false, true].map((isLong) => (
          <path
            key={String(isLong)}
            className={isLong ? "pauses long" : "pauses"}
            d={pauses
              .filter((ms) => ms >= SHORTEST_MS && reachesTtl(ms) === isLong)
              .map((ms) => `M${xOf(ms)} ${pausesTop}V${axisY}`)
              .join("")}
          />
        ))}
        {TICKS.map((ms) => (
          <text key={ms} x={xOf(ms)} y={axisY + 11} textAnchor="middle">
            {formatDuration(ms)}
          </text>
        ))}
        <path className="ttl" d={`M${xOf(ttlMs)} 0V${axisY + 2}`} />
        <polyline
          className="curve"
          points={curve.map((point) => `${xOf(point.ttlMs)},${yOf(point.saving)}`).join(" ")}
        />
        {curve.map(({ ttl, ttlMs: ms, saving, belowLifetime }) => (
          <circle
            key={ttl}
            className={belowLifetime ? "point too-short" : "point"}
            cx={xOf(ms)}
            cy={yOf(saving)}
            r={3}
            onClick={() => preview({ ...getState().set, mode: "cache-ttl", ttl })}
          >
            <title>
              {belowLifetime
                ? t("ttl {0} saves {1}, but is shorter than the cache lasts", ttl, formatMoney(saving))
                : t("ttl {0} saves {1}", ttl, formatMoney(saving))}
            </title>
          </circle>
        ))}
      </svg>
      <figcaption className="field-note">{captionOf(overview)}</figcaption>
    </figure>
  );
}
