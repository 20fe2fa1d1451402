import type { ReactElement } from "react";
import type { Reading, Report } from "../../src/extension/overview/protocol";
import { t } from "../../src/util/translate";
import { Button, Icon, Link } from "../controls";
import { AdviceSection } from "./advice";
import { Answers, Caveats } from "./answers";
import { Changes } from "./changes";
import { CostChart } from "./chart";
import { Header } from "./header";
import "./overview.css";
import "./header.css";
import "./answers.css";
import "./items.css";
import "./sessions.css";
import { SessionList } from "./session-list";
import { ExpensiveSessions } from "./sessions";
import { act, refresh, select, useAnswer, useOverview, useSelection } from "./state";

export function OverviewPage(): ReactElement {
  const reading = useOverview((state) => state.reading);
  const listed = useOverview((state) => state.listed);
  const selection = useSelection();
  // The worker answers in turn, and the report is the quicker one.
  const { answer: report, answered, isCurrent } = useAnswer("report", selection);
  return (
    <div className="page overview" aria-busy={reading?.phase === "reading" || (reading?.version ? !isCurrent : false)}>
      <Header report={report} />
      {report && reading && <Progress reading={reading} isAnalysed={report.isAnalysed} />}
      <main>
        {report && answered ? (
          <div className="sections">
            <Caveats report={report} />
            {report.sessions === 0 ? (
              <Nothing report={report} />
            ) : (
              <>
                <Answers report={report} />
                {report.chart && <CostChart chart={report.chart} changes={report.changes} />}
                {report.isAnalysed && <AdviceSection selection={answered} />}
                <Changes changes={report.changes} />
                <ExpensiveSessions report={report} />
              </>
            )}
          </div>
        ) : (
          <Waiting reading={reading} />
        )}
        {report && listed && <SessionList key={JSON.stringify(listed)} listed={listed} />}
      </main>
    </div>
  );
}

const cancel = (): void => act({ name: "cancel" });

/** It lies over the page's foot, so that nothing moves when it ends. */
function Progress({
  reading: { phase, text, share },
  isAnalysed,
}: {
  reading: Reading;
  isAnalysed: boolean;
}): ReactElement | null {
  if (phase === "done") return null;
  return (
    <section className="progress-note" aria-label={t("Progress")}>
      {phase === "reading" ? (
        <>
          <progress value={share ?? 0} aria-label={t("Progress")} />
          <span>
            {text || t("Looking for sessions…")}
            {!isAnalysed && <span className="muted"> · {t("Causes and advice follow")}</span>}
          </span>
        </>
      ) : (
        <span role="status">
          {isAnalysed
            ? t("Cancelled. These are the figures as last read.")
            : t("Cancelled. The costs are complete, but causes and advice are missing.")}
        </span>
      )}
      <Link onClick={phase === "reading" ? cancel : refresh}>{phase === "reading" ? t("Cancel") : t("Continue")}</Link>
    </section>
  );
}

function Waiting({ reading }: { reading: Reading | null }): ReactElement {
  const refusal = useOverview((state) => state.problem);
  const problem = reading?.phase === "failed" ? reading.text : reading?.version && refusal;
  if (problem || reading?.phase === "cancelled") {
    return (
      <section className="status-screen" role="alert">
        <Icon name={problem ? "warning" : "circle-slash"} />
        <h2>{problem ? t("The sessions cannot be read") : t("Reading was cancelled")}</h2>
        {problem && <p>{problem}</p>}
        <Button onClick={refresh}>{problem ? t("Try again") : t("Continue")}</Button>
      </section>
    );
  }
  return (
    <section className="status-screen" aria-label={t("Progress")}>
      <h2>{reading?.text || t("Looking for sessions…")}</h2>
      <progress value={reading?.share ?? 0} aria-label={t("Progress")} />
      <Button onClick={cancel}>{t("Cancel")}</Button>
    </section>
  );
}

function Nothing({ report: { period } }: { report: Report }): ReactElement {
  return (
    <section className="status-screen">
      <Icon name="inbox" />
      <h2>{period === "all" ? t("No sessions were found.") : t("No session was active in this period.")}</h2>
      {period === "all" ? (
        <Button onClick={() => act({ name: "addFolder" })}>{t("Add Folder")}</Button>
      ) : (
        <Button onClick={() => select({ period: null })}>{t("Show the latest activity")}</Button>
      )}
    </section>
  );
}
