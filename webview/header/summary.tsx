import type { ReactElement, ReactNode } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import type { Brief } from "../../src/wording/brief";
import { Link } from "../controls";
import { move, preview } from "../state/actions";
import { select } from "../state/reading";
import { setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

/** The first screen's three answers. */
export function Summary({ overview }: { overview: Overview }): ReactElement | null {
  const { briefs, worstMiss } = overview;
  const costly = worstMiss ?? overview.dearestRequest;
  return (
    briefs && (
      <section className="summary" aria-label={t("Summary")}>
        <Answer brief={briefs.pruning} inFull={overview.pruning}>
          <PruningLink overview={overview} />
        </Answer>
        <Answer brief={briefs.cost} inFull={overview.cost.join(" ")}>
          {costly !== null && (
            <Link onClick={() => select(costly)}>
              {worstMiss === null ? t("Most expensive request") : t("Worst miss")}
            </Link>
          )}
        </Answer>
        <Advice />
      </section>
    )
  );
}

function PruningLink({ overview }: { overview: Overview }): ReactElement | null {
  const { rounds, effect, stretches, tryPruning } = overview;
  if (rounds > 0 && (effect || stretches.some(({ standing }) => standing !== "unknown")))
    return <Link onClick={() => move("nextRound")}>{t("Show where")}</Link>;
  return tryPruning && <Link onClick={() => preview(tryPruning)}>{t("Try it after {0}", tryPruning.ttl)}</Link>;
}

function Advice(): ReactElement {
  const { answer: advice } = useAnswer("advice", {}, { asRan: true, delayMs: 150, quiet: true });
  const set = useStore((state) => state.set);
  if (!advice) return <p className="muted">{t("Weighing other settings…")}</p>;
  const hasMore = advice.options.length + advice.offers.length + advice.drivers.length > 0;
  return (
    <Answer brief={advice.brief} inFull={advice.sentence}>
      {advice.set && JSON.stringify(advice.set) !== JSON.stringify(set) ? (
        <Link onClick={() => preview(advice.set!)}>
          {Object.keys(set).length > 0 ? t("Preview that instead") : t("Preview")}
        </Link>
      ) : (
        hasMore && <Link onClick={() => setState({ tab: "advice" })}>{t("All advice")}</Link>
      )}
    </Answer>
  );
}

function Answer({ brief, inFull, children }: { brief: Brief; inFull: string; children: ReactNode }): ReactElement {
  return (
    <p>
      <span title={inFull}>
        <strong>{brief.lead}</strong> <span className="answer-rest">{brief.rest}</span>
      </span>{" "}
      {children}
    </p>
  );
}
