import type { ReactElement } from "react";
import type { PreviewEffect as Data } from "../../src/inspection/answers";
import { formatCompact, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Button, Icon, Link } from "../controls";
import { run, select } from "../state/actions";
import { setState } from "../state/store";

/** A saving as a change: less is "−". */
const signed = (saved: number, format: (size: number) => string): string =>
  `${saved > 0 ? "−" : saved < 0 ? "+" : ""}${format(Math.abs(saved))}`;

function showAltered(request: number): void {
  select(request);
  setState({ tab: "conversation", filter: "previewed" });
}

export function PreviewEffect({ effect }: { effect: Data | null }): ReactElement {
  return (
    <section className="effect" aria-label={t("Effect")}>
      <h2>
        {t("Effect on this session")}{" "}
        {effect && !effect.changesNothing && <span className="tag">{t("estimated")}</span>}
      </h2>
      <div className="effect-text" role="status">
        {!effect && (
          <p className="muted">
            {t(
              "Change a setting to see what it would save, and what the model would lose. Nothing is written until you apply it.",
            )}
          </p>
        )}
        {effect && !effect.changesNothing && (
          <p className="effect-figures">
            {effect.saving !== null && (
              <span className={effect.saving >= 0 ? "saves" : "costs"}>{signed(effect.saving, formatMoney)}</span>
            )}
            <span>{t("{0} tokens", signed(effect.tokensSaved, formatCompact))}</span>
          </p>
        )}
        {effect && (
          <p>
            {effect.sentences.join(" ")}{" "}
            {effect.request !== null && (
              <Link onClick={() => showAltered(effect.request!)}>{t("Show the entries")}</Link>
            )}
          </p>
        )}
        {effect?.warnings.map((sentence) => (
          <p key={sentence} className="line">
            <Icon name="warning" />
            {sentence}
          </p>
        ))}
      </div>
      {effect && (effect.isConfig || effect.isComparison) && (
        <div className="toolbar">
          <Button onClick={() => run("copyConfig")}>{effect.isConfig ? t("Copy config") : t("Copy as YAML")}</Button>
          {effect.isConfig && (
            <Button
              primary
              title={t("Shows the change to openclaw.json before making it")}
              onClick={() => run("applyConfig")}
            >
              {t("Apply…")}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
