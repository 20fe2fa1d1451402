import type { ReactElement } from "react";
import type { AdviceOption } from "../../src/inspection/answers";
import { formatCount, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { preview } from "../state/actions";
import { select } from "../state/reading";
import { useAnswer } from "../state/use-answer";

export function AdviceTab(): ReactElement {
  const { answer: advice } = useAnswer("advice", {}, { asRan: true, delayMs: 150, quiet: true });
  return (
    <div className="sheet" tabIndex={0} role="group" aria-label={t("Advice")}>
      {!advice && <p className="muted">{t("Weighing other settings…")}</p>}
      {advice?.options.length === 0 && <p>{advice.sentence}</p>}
      {advice?.drivers.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {advice && <Options heading={t("Options, best first (their savings do not add up)")} options={advice.options} />}
      {advice && <Options heading={t("To keep what the agent needed later")} options={advice.offers} />}
    </div>
  );
}

function Options({ heading, options }: { heading: string; options: AdviceOption[] }): ReactElement | null {
  if (options.length === 0) return null;
  return (
    <section aria-label={heading}>
      <h2>{heading}</h2>
      <ol className="advice-options">
        {options.map(({ title, sentences, net, preview: set, request }) => (
          <li key={title}>
            <strong className="advice-net">{formatMoney(net)}</strong>
            <div>
              <strong>{title}</strong> {set && <Link onClick={() => preview(set)}>{t("Preview")}</Link>}
              {set && request !== null && " · "}
              {request !== null && (
                <Link title={t("Go to the worst of them")} onClick={() => select(request)}>
                  {t("Request {0}", formatCount(request + 1))}
                </Link>
              )}
              {sentences.map((sentence) => (
                <p key={sentence}>{sentence}</p>
              ))}
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
