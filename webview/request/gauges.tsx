import type { ReactElement } from "react";
import type { RequestDetail } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatDuration, formatMoney, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";

interface GaugeProps {
  label: string;
  help: string;
  share: number;
  value: string;
  caption: string;
  /** Shares at which to draw a tick, and the share as it ran. */
  ticks?: number[];
  asRan?: number;
}

function Gauge({ label, help, share, value, caption, ticks = [], asRan }: GaugeProps): ReactElement {
  const percent = Math.round(share * 100);
  const width = (part: number): string => `${Math.min(1, part) * 100}%`;
  return (
    <div className="gauge" title={help}>
      <div className="gauge-head">
        <span>{label}</span>
        <strong>{value}</strong>
      </div>
      <div
        className="meter"
        role="meter"
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={Math.max(100, percent)}
        aria-valuenow={percent}
        aria-valuetext={`${value}, ${caption}`}
      >
        {asRan !== undefined && <div className="meter-as-ran" style={{ width: width(asRan) }} />}
        <div className={share >= 1 ? "meter-fill full" : "meter-fill"} style={{ width: width(share) }} />
        {ticks.map((tick) => (
          <div key={tick} className="meter-tick" style={{ left: width(tick) }} />
        ))}
      </div>
      <div className="caption">{caption}</div>
    </div>
  );
}

export function Gauges({ detail }: { detail: RequestDetail }): ReactElement {
  const { window, asRanTokens, recordedPromptTokens, estimatedPromptTokens, idleMs, ttlMs, thresholds } = detail;
  const fullness = (tokens: number): { share: number; value: string } => ({
    share: tokens / window,
    value: `${formatCompact(tokens)} · ${formatPercent(tokens / window)}`,
  });
  const isRecorded = recordedPromptTokens === estimatedPromptTokens;
  const idle = formatDuration(Math.max(0, idleMs ?? 0));
  const differs = asRanTokens !== null && asRanTokens !== detail.sentTokens;
  return (
    <div className="gauges">
      <Gauge
        label={t("Stored")}
        help={t(
          "The history with nothing removed, in tokens and as a share of the window. This is OpenClaw's own estimate, which its thresholds use.",
        )}
        {...fullness(detail.storedTokens)}
        ticks={thresholds}
        caption={t("OpenClaw's estimate")}
      />
      <Gauge
        label={t("Sent")}
        help={t(
          "The history as it went to the model, by the same estimate. The ticks mark where trimming and clearing start.",
        )}
        {...fullness(detail.sentTokens)}
        ticks={thresholds}
        asRan={differs ? asRanTokens / window : undefined}
        caption={differs ? t("was {0} as it ran", formatCompact(asRanTokens)) : t("OpenClaw's estimate")}
      />
      <Gauge
        label={t("Prompt")}
        help={t("The whole prompt in the provider's real tokens, system prompt and tool definitions included.")}
        {...fullness(estimatedPromptTokens)}
        asRan={recordedPromptTokens && !isRecorded ? recordedPromptTokens / window : undefined}
        caption={
          isRecorded
            ? t("provider's record")
            : recordedPromptTokens
              ? t("estimate; was {0}", formatCompact(recordedPromptTokens))
              : t("estimated")
        }
      />
      <Gauge
        label={t("Idle")}
        help={t(
          "How long the session had been idle, against the ttl: the pause after which pruning may run. The provider's cache has a lifetime of its own.",
        )}
        share={idleMs === null || ttlMs === 0 ? 0 : Math.min(1, Math.max(0, idleMs) / ttlMs)}
        value={idleMs === null ? "–" : detail.isTtlGuessed ? idle : t("{0} of {1}", idle, formatDuration(ttlMs))}
        caption={
          detail.cacheLifetimeMs > 0
            ? t("the cache lasts {0}", formatDuration(detail.cacheLifetimeMs))
            : t("caching is off")
        }
      />
      <Bill detail={detail} />
    </div>
  );
}

const PARTS = ["cacheRead", "cacheWrite", "input", "output"] as const;

function Bill({ detail: { tokens, cost, basis } }: { detail: RequestDetail }): ReactElement {
  const names = { cacheRead: t("Cache read"), cacheWrite: t("Cache write"), input: t("Input"), output: t("Output") };
  const describe = (part: (typeof PARTS)[number]): string =>
    cost
      ? t("{0}: {1} tokens, {2}", names[part], formatCount(tokens![part]), formatMoney(cost[part]))
      : t("{0}: {1} tokens", names[part], formatCount(tokens![part]));
  const parts = tokens ? PARTS.map(describe).join("\n") : t("not billed");
  const amount = cost && formatMoney(cost.total);
  return (
    <div className="gauge" title={parts}>
      <div className="gauge-head">
        <span>{t("Cost")}</span>
        <strong>{amount ? (basis === "recorded" ? amount : `≈ ${amount}`) : tokens ? t("no price") : "–"}</strong>
      </div>
      <div className="meter split" role="img" aria-label={parts}>
        {tokens &&
          PARTS.map((part) => (
            <div key={part} className={`part-${part}`} style={{ flexGrow: 1e4 * (cost ?? tokens)[part] }} />
          ))}
      </div>
      <div className="caption">
        {tokens
          ? t("{0} read, {1} written", formatCompact(tokens.cacheRead), formatCompact(tokens.cacheWrite))
          : t("not billed")}
      </div>
    </div>
  );
}
