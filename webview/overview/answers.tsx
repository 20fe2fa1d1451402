import type { ReactElement } from "react";
import type { Report, Statement } from "../../src/extension/overview/protocol";
import { formatCount, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon } from "../controls";
import { list, useOverview } from "./state";

export function Answers({ report: { answers, trend, reasons, sessions } }: { report: Report }): ReactElement {
  const count = sessions === 1 ? t("in one session") : t("in {0} sessions", formatCount(sessions));
  return (
    <section className="answers" aria-label={t("Summary")}>
      {answers.map(({ id, amount, label, figure, details }) => {
        const isKnown = amount !== "–";
        const isCost = id === "cost" && isKnown;
        const words = isCost ? count : label;
        const title = isKnown ? `${amount} ${words}` : words;
        return (
          <div key={id}>
            <p className={isKnown ? "headline" : "headline unpriced"}>
              {isKnown && (
                <button
                  type="button"
                  className="amount"
                  title={t("Show the sessions")}
                  disabled={!figure}
                  onClick={() => list({ title, figure: figure! })}
                >
                  {amount}
                </button>
              )}
              <span>{words}</span>
            </p>
            {isCost && trend && (
              <p className="muted">
                <span className={trend.isRise ? "rise" : "fall"}>{label}</span>{" "}
                {t("from {0} in the period before", formatMoney(trend.before))}
              </p>
            )}
            {details.map((detail) => (
              <Detail key={detail.text} {...detail} />
            ))}
          </div>
        );
      })}
      {reasons.length > 0 && (
        <div className="reasons">
          <h2>{trend?.isRise ? t("Why it rose") : t("Why it fell")}</h2>
          <div>
            {reasons.map((reason) => (
              <Detail key={reason.text} {...reason} />
            ))}
          </div>
        </div>
      )}
    </section>
  );
}

function Detail({ text, figure, target }: Statement): ReactElement {
  return (
    <p className="muted">
      {figure ? (
        <button
          type="button"
          className="lead"
          title={t("Show the sessions")}
          onClick={() => list({ title: text, figure, target })}
        >
          {text} <span className="link">{t("Sessions")}</span>
        </button>
      ) : (
        text
      )}
    </p>
  );
}

/** What the figures leave out. */
export function Caveats({ report: { caveats, problems } }: { report: Report }): ReactElement | null {
  const refusal = useOverview((state) => state.problem);
  const line = (icon: string, text: string): ReactElement => (
    <p key={text} className="line">
      <Icon name={icon} /> {text}
    </p>
  );
  if (!refusal && caveats.length + problems.length === 0) return null;
  return (
    <section className="caveats" aria-label={t("Notices")}>
      {refusal && line("error", refusal)}
      {problems.length > 1 ? (
        <details>
          <summary>
            {t("{0} notices about reading the folder. Some sessions may be missing.", formatCount(problems.length))}
          </summary>
          {problems.map((text) => line("warning", text))}
        </details>
      ) : (
        problems.map((text) => line("warning", text))
      )}
      {caveats.map((text) => line("info", text))}
    </section>
  );
}
