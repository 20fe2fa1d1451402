import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { FollowingNotice, useHasFollowingNotice } from "../following-notice";
import { assume } from "../state/actions";
import { withFix } from "../state/corrections";
import { getState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

/** What was skipped while reading, and where the record contradicts an assumption. */
export function Notices({ overview }: { overview: Overview }): ReactElement | null {
  const problem = useStore((state) => state.problem);
  const hasFollowingNotice = useHasFollowingNotice();
  const { answer: roundsDiffer } = useAnswer("roundsDiffer", overview.roundsDisagree ? {} : null, {
    asRan: true,
    delayMs: 100,
    quiet: true,
  });
  const contradictions = [...overview.contradictions, ...(roundsDiffer ? [roundsDiffer] : [])];
  const { notices } = overview;
  if (!problem && !hasFollowingNotice && contradictions.length + notices.length === 0) return null;
  return (
    <section className="notices" aria-label={t("Notices")} tabIndex={0}>
      {problem && (
        <p className="line" role="alert">
          <Icon name="error" />
          {problem}
        </p>
      )}
      <FollowingNotice />
      {contradictions.map(({ sentence, assume: correction }) => (
        <p className="line" key={sentence}>
          <Icon name="warning" />
          <span>
            {sentence}{" "}
            {correction && (
              <Link onClick={() => assume(withFix(getState().assume, correction, overview.requests))}>
                {t("Use what fits")}
              </Link>
            )}
          </span>
        </p>
      ))}
      {notices.map((sentence) => (
        <p className="line" key={sentence}>
          <Icon name="info" />
          {sentence}
        </p>
      ))}
    </section>
  );
}
