import type { ReactElement, ReactNode } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { move, preview, run } from "../state/actions";
import { setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

/** The first screen's three answers. */
export function Summary({ overview }: { overview: Overview }): ReactElement {
  const { answer: advice } = useAnswer("advice", {}, { asRan: true, delayMs: 150, quiet: true });
  const set = useStore((state) => state.set);
  const { effect, tryPruning } = overview;
  const hasRounds =
    overview.rounds > 0 && (effect || overview.stretches.some(({ standing }) => standing !== "unknown"));
  return (
    <div className="summary">
      <Answer question={effect ? t("Would pruning run?") : t("Did pruning run?")}>
        {overview.pruning}{" "}
        {tryPruning && (
          <Link onClick={() => preview(tryPruning)}>{t("Preview pruning after {0}", tryPruning.ttl)}</Link>
        )}
        {hasRounds && <Link onClick={() => move("nextRound")}>{t("Show a round")}</Link>}
      </Answer>
      <Answer question={effect ? t("What would it cost?") : t("What did it cost?")}>
        {overview.cost.join(" ")}{" "}
        {overview.dearestRequest !== null && <Link onClick={() => run("dearestRequest")}>{t("Dearest request")}</Link>}
      </Answer>
      <Answer question={t("What should I do?")}>
        {advice ? advice.sentence : <span className="muted">{t("Weighing other settings…")}</span>}{" "}
        {advice?.set && JSON.stringify(advice.set) !== JSON.stringify(set) && (
          <Link onClick={() => preview(advice.set!)}>{t("Preview this")}</Link>
        )}{" "}
        {advice && advice.options.length + advice.offers.length + advice.drivers.length > 0 && (
          <Link onClick={() => setState({ tab: "advice" })}>{t("All advice")}</Link>
        )}
      </Answer>
    </div>
  );
}

function Answer({ question, children }: { question: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={question}>
      <h2>{question}</h2>
      <p>{children}</p>
    </section>
  );
}
