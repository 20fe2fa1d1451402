import { useState, type ReactElement } from "react";
import type { Option, Selection } from "../../src/extension/overview/protocol";
import { formatCount, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { IconButton, Link } from "../controls";
import { act, open, useAnswer } from "./state";

const FIRST_SHOWN = 3;

export function AdviceSection({ selection }: { selection: Selection }): ReactElement | null {
  const { answer: advice, isCurrent } = useAnswer("advice", selection);
  if (!advice) return null;
  const { lead, options, offers, notes } = advice;
  const items = (some: Option[]): ReactElement => (
    <ol className="items">
      {some.map((option) => (
        <OptionItem key={option.id} option={option} selection={selection} />
      ))}
    </ol>
  );
  return (
    <section aria-labelledby="advice" aria-busy={!isCurrent}>
      <h2 id="advice">
        {t("What would save most")}{" "}
        {options.length > 1 && (
          <span className="muted">{t("Each is weighed alone, so the savings do not add up.")}</span>
        )}
      </h2>
      {lead.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {options.length > 0 && items(options.slice(0, FIRST_SHOWN))}
      {options.length > FIRST_SHOWN && (
        <details>
          <summary>{t("More options ({0})", formatCount(options.length - FIRST_SHOWN))}</summary>
          {items(options.slice(FIRST_SHOWN))}
        </details>
      )}
      {offers.length > 0 && (
        <details>
          <summary>{t("To keep what the agent needed later")}</summary>
          {items(offers)}
        </details>
      )}
      <p className="note muted">{notes.join(" ")}</p>
    </section>
  );
}

function OptionItem({ option, selection }: { option: Option; selection: Selection }): ReactElement {
  const { id, title, saving, brief, sentences, snippet, target, canPreview } = option;
  const [isOpen, setOpen] = useState(false);
  const [low, high] = [option.low, option.high].map(formatMoney);

  /** The details say what was copied, and what else it does. */
  function copy(): void {
    act({ name: "copyConfig", selection, option: id });
    setOpen(true);
  }

  return (
    <li>
      <div>
        <strong className="saving">{saving > 0 ? formatMoney(saving) : "–"}</strong>
        {saving > 0 && low !== high && <p className="note muted">{t("{0} to {1}", low, high)}</p>}
      </div>
      <div>
        <h3>{title}</h3>
        {(isOpen ? sentences : [brief.join(" ")]).map((text) => (
          <p key={text} className={isOpen ? "muted" : "muted brief"}>
            {text}
          </p>
        ))}
        {isOpen && snippet && <pre>{snippet.trim()}</pre>}
      </div>
      <div className="actions">
        {snippet && <Link onClick={copy}>{t("Copy config")}</Link>}
        {target && (
          <Link title={t("Opens the session where it saves most")} onClick={() => open(target, canPreview ? id : null)}>
            {canPreview ? t("Preview") : t("Show where")}
          </Link>
        )}
        <IconButton
          icon={isOpen ? "chevron-up" : "chevron-down"}
          label={isOpen ? t("Hide the details") : t("Show the details")}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
    </li>
  );
}
