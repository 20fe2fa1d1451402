import { useState, type ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, IconButton, Link } from "../controls";
import { FollowingNotice, useHasFollowingNotice } from "../following-notice";
import { assume } from "../state/actions";
import { withFix } from "../state/corrections";
import { getState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

/** What was skipped while reading, and where the record contradicts an assumption. It folds to one line. */
export function Notices({ overview }: { overview: Overview }): ReactElement | null {
  const problem = useStore((state) => state.problem);
  const [isOpen, setOpen] = useState(false);
  const hasFollowingNotice = useHasFollowingNotice();
  const { answer: roundsDiffer } = useAnswer("roundsDiffer", overview.roundsDisagree ? {} : null, {
    asRan: true,
    delayMs: 100,
    quiet: true,
  });
  const contradictions = [...overview.contradictions, ...(roundsDiffer ? [roundsDiffer] : [])];
  const notices = [
    ...(problem ? [{ icon: "error", sentence: problem, assume: null }] : []),
    ...contradictions.map((contradiction) => ({ icon: "warning", ...contradiction })),
    ...overview.notices.map((sentence) => ({ icon: "info", sentence, assume: null })),
  ];
  if (notices.length === 0 && !hasFollowingNotice) return null;
  // Why the session has stopped is never folded away, and nor is an error.
  const shown = isOpen ? notices : notices.slice(0, hasFollowingNotice && !problem ? 0 : 1);
  return (
    <section className={isOpen ? "notices" : "notices folded"} aria-label={t("Notices")}>
      <div className="notice-lines" tabIndex={isOpen ? 0 : undefined}>
        <FollowingNotice />
        {shown.map(({ icon, sentence, assume: fix }) => (
          <p className="line" key={sentence} role={icon === "error" ? "alert" : undefined}>
            <Icon name={icon} />
            <span title={sentence}>{sentence}</span>
            {fix && (
              <Link onClick={() => assume(withFix(getState().assume, fix, overview.requests))}>
                {t("Use what fits")}
              </Link>
            )}
          </p>
        ))}
      </div>
      {shown.length < notices.length && <span className="tag">+{formatCount(notices.length - shown.length)}</span>}
      <IconButton
        icon={isOpen ? "chevron-up" : "chevron-down"}
        label={isOpen ? t("Fold the notices") : t("Show the notices in full")}
        onClick={() => setOpen(!isOpen)}
      />
    </section>
  );
}
