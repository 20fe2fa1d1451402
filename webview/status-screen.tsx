import type { ReactElement } from "react";
import type { Overview } from "../src/inspection/answers";
import type { Status } from "../src/inspection/protocol";
import { formatCount } from "../src/util/format";
import { t } from "../src/util/translate";
import { Button, Icon } from "./controls";
import { Conversation } from "./conversation/conversation";
import { Glimpse } from "./glimpse";
import { act } from "./state/host";
import { useStore } from "./state/store";

const MEGABYTE = 1_000_000;

/** What is shown in place of a session: progress, or why there is none. */
export function StatusScreen({ status }: { status: Exclude<Status, { phase: "open" }> | null }): ReactElement {
  const fileName = useStore((state) => state.fileName);
  const problem = useStore((state) => state.problem);
  if (status === null && problem)
    return <StatusScreen status={{ phase: "failed", message: problem, canOpenAsText: false }} />;
  if (status === null || status.phase === "loading") {
    const [done, total] = [status?.doneBytes ?? 1, status?.totalBytes ?? 1];
    return (
      <section className="status-screen" aria-label={t("Progress")}>
        <h1>{status ? t("Reading {0}", fileName) : t("Replaying {0}", fileName)}</h1>
        <progress value={done} max={total || 1} aria-label={t("Progress")} />
        {total >= MEGABYTE && (
          <p className="muted">{t("{0} of {1} MB", formatCount(done / MEGABYTE), formatCount(total / MEGABYTE))}</p>
        )}
        <Button onClick={() => act({ name: "cancel" })}>{t("Cancel")}</Button>
        <Glimpse />
      </section>
    );
  }
  return (
    <section className="status-screen" role="alert">
      <Icon name={status.phase === "failed" ? "warning" : "circle-slash"} />
      <h1>{status.phase === "failed" ? t("{0} cannot be inspected", fileName) : t("Reading was cancelled")}</h1>
      {status.phase === "failed" && <p>{status.message}</p>}
      <div className="toolbar">
        {status.canOpenAsText && (
          <Button primary onClick={() => act({ name: "reopenAsText" })}>
            {t("Open as text")}
          </Button>
        )}
        <Button onClick={() => act({ name: "retry" })}>{t("Try again")}</Button>
        <Button onClick={() => act({ name: "openAnother" })}>{t("Open another file…")}</Button>
      </div>
    </section>
  );
}

export function EmptySession({ overview: { pruning, cost } }: { overview: Overview }): ReactElement {
  return (
    <main>
      <section className="status-screen">
        <Icon name="inbox" />
        <h2>{pruning}</h2>
        <p>{cost.join(" ") || t("Requests will appear here as they are written.")}</p>
      </section>
      <Conversation />
    </main>
  );
}
