import type { ReactElement } from "react";
import type { RequestDetail } from "../../src/inspection/answers";
import { formatCompact, formatDuration, formatMoney, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Meter } from "./meter";

interface GaugeProps {
  name: string;
  label: string;
  help: string;
  share: number;
  removed?: number;
  value: string;
  beside: string;
}

function Gauge({ name, label, help, share, removed, value, beside }: GaugeProps): ReactElement {
  return (
    <div className={`gauge gauge-${name}`} data-full={share >= 1} title={help}>
      <div className="gauge-head">
        <span className="spacer">{label}</span>
        <strong>{value}</strong>
        {beside && <span className="muted">{beside}</span>}
      </div>
      <Meter label={label} share={share} removed={removed} text={`${value} ${beside}`.trim()} />
    </div>
  );
}

export function Gauges({ detail }: { detail: RequestDetail }): ReactElement {
  return (
    <div className="gauges">
      <Context detail={detail} />
      {detail.pause && <Idle {...detail.pause} />}
      {detail.tokens && <Cached {...detail} tokens={detail.tokens} />}
    </div>
  );
}

function Context({ detail }: { detail: RequestDetail }): ReactElement {
  const { window, recordedPromptTokens, estimatedPromptTokens: sent, unprunedTokens } = detail;
  const isRecorded = recordedPromptTokens === sent;
  const [shown, unpruned] = [formatCompact(sent), formatCompact(unprunedTokens)];
  return (
    <Gauge
      name="context"
      label={t("Context")}
      help={
        isRecorded
          ? t(
              "The whole prompt in tokens, as the provider recorded it, against the model's window. The hatched part is an estimate of what was removed.",
            )
          : t(
              "An estimate of the whole prompt in tokens, against the model's window. The hatched part is what was removed.",
            )
      }
      share={sent / window}
      removed={unprunedTokens / window}
      value={t("{0} of {1}", isRecorded ? shown : `≈${shown}`, formatCompact(window))}
      beside={unprunedTokens > sent && unpruned !== shown ? t("≈{0} unpruned", unpruned) : ""}
    />
  );
}

function Idle({ idleMs, ttlMs }: NonNullable<RequestDetail["pause"]>): ReactElement {
  if (ttlMs === null)
    return (
      <div
        className="gauge gauge-head"
        title={t("How long the session had been idle. No file says how long pruning waits.")}
      >
        <span className="spacer">{t("Idle")}</span>
        <strong>{formatDuration(idleMs)}</strong>
      </div>
    );
  return (
    <Gauge
      name="idle"
      label={t("Idle")}
      help={t("How long the session had been idle, against the pause after which pruning may run (the ttl).")}
      share={Math.min(1, idleMs / ttlMs)}
      value={formatDuration(idleMs)}
      beside={t("prunes at {0}", formatDuration(ttlMs))}
    />
  );
}

function Cached({
  tokens,
  cost,
  basis,
}: RequestDetail & { tokens: NonNullable<RequestDetail["tokens"]> }): ReactElement {
  const share = tokens.cacheRead / (tokens.cacheRead + tokens.cacheWrite + tokens.input || 1);
  const about = basis === "recorded" ? "" : "≈";
  return (
    <Gauge
      name="cached"
      label={t("Cached")}
      help={t(
        "The share of the prompt that came from the provider's cache, at a far lower price, and what the request cost.",
      )}
      share={share}
      value={about + formatPercent(share)}
      beside={cost ? about + formatMoney(cost.total) : t("no price")}
    />
  );
}
