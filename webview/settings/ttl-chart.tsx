import type { ReactElement } from "react";
import type { AdviceAnswer, Overview } from "../../src/inspection/answers";
import { formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { useAnswer } from "../state/use-answer";

const [WIDTH, LEFT, RIGHT] = [276, 10, 10];
const [CURVE_TOP, CURVE_BOTTOM] = [5, 27];
const PAUSES_HEIGHT = 10;
const SHORTEST_MS = 10_000;
const LONGEST_MS = 5 * 3_600_000;
const TICKS = [10_000, 60_000, 300_000, 3_600_000, 14_400_000];

/** The axis is logarithmic, and anything beyond it sits at its edge. */
function xOf(ms: number): number {
  const share = Math.log(Math.max(ms, 1) / SHORTEST_MS) / Math.log(LONGEST_MS / SHORTEST_MS);
  return LEFT + Math.max(0, Math.min(1, share)) * (WIDTH - LEFT - RIGHT);
}

function captionOf({ pauses, ttlMs, longPauses, pruner }: Overview): string {
  if (ttlMs === 0) return t("No new pruning: 0 means never.");
  if (pauses.length === 0) return t("The session records no pause.");
  const longest = formatDuration(pauses[0]);
  if (pruner === "off") return t("The session's pauses, up to {0}:", longest);
  if (longPauses === 0) return t("No pause reaches it; the longest is {0}.", longest);
  if (longPauses === 1) return t("One pause reaches it: {0}.", longest);
  return t("{0} pauses reach it, up to {1}.", formatCount(longPauses), longest);
}

interface Props {
  overview: Overview;
  onChoose(ttl: string): void;
}

/** Two charts over one axis of time, each under its own caption: the session's pauses, and what each ttl would save. */
export function TtlChart({ overview, onChoose }: Props): ReactElement {
  const { answer: advice } = useAnswer("advice", {}, { asRan: true, delayMs: 150, quiet: true });
  const ttlMs = overview.pruner === "off" ? 0 : overview.ttlMs;
  const reachesTtl = (ms: number): boolean => ttlMs > 0 && ms >= ttlMs;
  return (
    <div className="ttl-chart">
      <p className="field-note">{captionOf(overview)}</p>
      <svg viewBox={`0 0 ${WIDTH} ${PAUSES_HEIGHT + 15}`} role="img" aria-label={t("The session's pauses")}>
        <path className="rule" d={`M${LEFT} ${PAUSES_HEIGHT}H${WIDTH - RIGHT}`} />
        {[false, true].map((isLong) => (
          <path
            key={String(isLong)}
            className={isLong ? "pauses long" : "pauses"}
            d={overview.pauses
              .filter((ms) => ms >= SHORTEST_MS && reachesTtl(ms) === isLong)
              .map((ms) => `M${xOf(ms)} 0V${PAUSES_HEIGHT}`)
              .join("")}
          />
        ))}
        {TICKS.map((ms) => (
          <text key={ms} x={xOf(ms)} y={PAUSES_HEIGHT + 13} textAnchor="middle">
            {formatDuration(ms)}
          </text>
        ))}
        {ttlMs > 0 && <path className="ttl" d={`M${xOf(ttlMs)} 0V${PAUSES_HEIGHT + 3}`} />}
      </svg>
      {advice && <Savings curve={advice.curve} onChoose={onChoose} />}
    </div>
  );
}

function Savings({ curve, onChoose }: Pick<AdviceAnswer, "curve"> & Pick<Props, "onChoose">): ReactElement | null {
  const savings = curve.map(({ saving }) => saving);
  const [low, high] = [Math.min(0, ...savings), Math.max(0, ...savings)];
  if (low === high) return null;
  const yOf = (saving: number): number => CURVE_BOTTOM - ((saving - low) / (high - low)) * (CURVE_BOTTOM - CURVE_TOP);
  const caption =
    high > 0
      ? t("What each would save, up to about {0}:", formatMoney(high))
      : t("None would save; some cost {0} more:", formatMoney(-low));
  return (
    <>
      <p className="field-note">{caption}</p>
      <svg viewBox={`0 0 ${WIDTH} ${CURVE_BOTTOM + CURVE_TOP}`} role="img" aria-label={caption}>
        <path className="rule" d={`M${LEFT} ${yOf(0)}H${WIDTH - RIGHT}`} />
        <polyline
          className="curve"
          points={curve.map(({ ttlMs, saving }) => `${xOf(ttlMs)},${yOf(saving)}`).join(" ")}
        />
        {curve.map(({ ttl, ttlMs, saving, belowLifetime }) => (
          <circle
            key={ttl}
            className={belowLifetime ? "point too-short" : "point"}
            cx={xOf(ttlMs)}
            cy={yOf(saving)}
            r={3}
            onClick={() => onChoose(ttl)}
          >
            <title>
              {belowLifetime
                ? t("Pruning after {0} saves {1}, but the cache lasts longer", ttl, formatMoney(saving))
                : t("Pruning after {0} saves {1}", ttl, formatMoney(saving))}
            </title>
          </circle>
        ))}
      </svg>
    </>
  );
}
