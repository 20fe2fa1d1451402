import type { ReactElement, ReactNode } from "react";
import type { PreviewEffect as Data, Overview } from "../../src/inspection/answers";
import { formatCompact, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Button, Icon, Link } from "../controls";
import { run } from "../state/actions";
import { select } from "../state/reading";
import { setState } from "../state/store";

/** A saving as a change: less is "−". */
const signed = (saved: number, format: (size: number) => string): string =>
  `${saved > 0 ? "−" : saved < 0 ? "+" : ""}${format(Math.abs(saved))}`;

function showAltered(request: number): void {
  select(request);
  setState({ tab: "conversation", filter: "previewed" });
}

/** It heads the settings, where VS Code's notifications cannot cover its buttons. `children` end its first row. */
export function PreviewEffect({ overview, children }: { overview: Overview; children: ReactNode }): ReactElement {
  const { effect, isOpenClaws, followsRules } = overview;
  const isOnlyComparison = effect?.isComparison && !effect.isConfig;
  return (
    <section className="effect" aria-label={t("Effect")}>
      <div className="effect-head">
        {effect && !effect.changesNothing ? <Figures effect={effect} /> : <h2>{t("Effect on this session")}</h2>}
        {children}
      </div>
      <div className="effect-text" role="status" tabIndex={effect ? 0 : undefined}>
        {effect ? (
          <Sentences effect={effect} />
        ) : (
          <p className="muted">
            {t("Change a setting to see what it would save, and what the model would lose.")}{" "}
            {isOpenClaws
              ? t("Nothing is written until you apply it.")
              : followsRules
                ? t("To keep a change, put it in the option settings that your agent gives the library.")
                : t("Nothing shows that OpenClaw ran this work, so there is nothing to set.")}
          </p>
        )}
      </div>
      <div className="toolbar" hidden={!isOpenClaws && !isOnlyComparison}>
        <Button
          primary
          disabled={!effect?.isConfig}
          title={t("Shows the change to openclaw.json before making it")}
          onClick={() => run("applyConfig")}
        >
          {t("Apply…")}
        </Button>
        <Button disabled={!effect?.isConfig && !isOnlyComparison} onClick={() => run("copyConfig")}>
          {isOnlyComparison ? t("Copy as YAML") : t("Copy config")}
        </Button>
      </div>
    </section>
  );
}

function Figures({ effect: { saving, tokensSaved } }: { effect: Data }): ReactElement {
  return (
    <p className="effect-figures">
      {saving !== null && <span className={saving >= 0 ? "saves" : "costs"}>{signed(saving, formatMoney)}</span>}
      <span>{t("{0} tokens", signed(tokensSaved, formatCompact))}</span>
      <span className="tag">{t("estimated")}</span>
    </p>
  );
}

function Sentences({ effect: { warnings, sentences, request } }: { effect: Data }): ReactElement {
  return (
    <>
      {warnings.map((sentence) => (
        <p key={sentence} className="line">
          <Icon name="warning" />
          {sentence}
        </p>
      ))}
      <p>
        {sentences.join(" ")}{" "}
        {request !== null && <Link onClick={() => showAltered(request)}>{t("Show the entries")}</Link>}
      </p>
    </>
  );
}
