import { useEffect, useLayoutEffect, type ReactElement } from "react";
import type { Overview, RequestDetail } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { correctStretch, routeText, standingText } from "../header/stretches";
import { Swatch } from "../shared/marks";
import { showEntry } from "../state/actions";
import { fetchAnswer } from "../state/answer-cache";
import { getState, setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Gauges } from "./gauges";
import "./request.css";
import { Stepper } from "./stepper";
import { Strip } from "./strip";

const PREFETCH_AFTER_MS = 25;
const LIKELY_MOVES = ["previousRequest", "nextRequest", "previousTurn", "nextTurn"] as const;

/** The selected request: where it is, how full it was, and why it was or was not pruned. */
export function RequestPanel({ overview }: { overview: Overview | undefined }): ReactElement | null {
  const request = useStore((state) => state.request);
  const follow = useStore((state) => state.follow);
  const { answer: detail, current } = useAnswer("requestDetail", { request });
  useLayoutEffect(() => setState({ detail: detail ?? null }), [detail]);

  useEffect(() => {
    if (!detail || !current) return;
    // Naming the request keeps it selected when newer ones arrive.
    if (!follow && getState().request === null) setState({ request: detail.request });
    // A link can lead to a request that the chosen branch does not have.
    const { branch, request: wanted } = getState();
    if (branch !== null && wanted !== null && wanted !== detail.request) setState({ branch: null, range: null });
    const timer = setTimeout(() => {
      for (const target of new Set(LIKELY_MOVES.map((name) => detail.moves[name]))) {
        if (target !== null) fetchAnswer("requestDetail", { request: target }).catch(() => {});
      }
    }, PREFETCH_AFTER_MS);
    return () => clearTimeout(timer);
  }, [detail, current, follow]);

  if (!detail || !overview) return null;
  return (
    <section className="request" aria-label={t("Selected request")}>
      <Stepper detail={detail} overview={overview} />
      <Gauges detail={detail} />
      <Explanation detail={detail} hasStretches={overview.isOpenClaws && overview.stretchCount > 1} />
      <Strip pieces={detail.strip} />
    </section>
  );
}

/** Where a session has one stretch, the header already says all this. */
function RanWith({ detail: { stretch, request } }: { detail: RequestDetail }): ReactElement {
  const { release, window, ttl, changes } = stretch;
  const values = [
    release,
    routeText(stretch),
    t("window {0}", window),
    ttl === null ? t("Pruning off") : t("ttl {0}", ttl),
  ];
  return (
    <p className="line" data-note="conditions">
      <Swatch of="change" />
      <span>
        {request === stretch.from && changes && `${t("Changed here: {0}.", changes)} `}
        {t("Ran with {0}", values.join(" · "))}{" "}
        <span className="tag" title={stretch.sentence}>
          {standingText(stretch)}
        </span>{" "}
        <Link onClick={() => correctStretch(stretch)}>{t("Correct")}</Link>
      </span>
    </p>
  );
}

function Explanation({ detail, hasStretches }: { detail: RequestDetail; hasStretches: boolean }): ReactElement {
  const { verdict, notes, logs } = detail;
  return (
    <div className="explanation">
      <p className="line verdict">
        {verdict.pruned ? <Swatch of="round" /> : <Icon name="dash" />}
        <span>
          {verdict.sentence}{" "}
          {verdict.pruned && (
            <span
              className="tag"
              title={
                verdict.recorded ? t("The transcript records this.") : t("This is replayed from the release's rules.")
              }
            >
              {verdict.recorded ? t("recorded") : t("replayed")}
            </span>
          )}{" "}
          <Link
            title={t("The entries that differ from the request before")}
            onClick={() => setState({ tab: "entries", filter: "changed-here", query: "" })}
          >
            {t("Show what changed")}
          </Link>
        </span>
      </p>
      {notes.map(({ kind, sentence, entry }) => (
        <p key={sentence} className="line" data-note={kind}>
          {kind === "miss" ? <Swatch of="miss" /> : <Icon name={kind === "change" ? "diff" : "info"} />}
          <span>
            {sentence} {entry !== undefined && <Link onClick={() => showEntry(entry)}>{t("Show the entry")}</Link>}
          </span>
        </p>
      ))}
      {hasStretches && <RanWith detail={detail} />}
      {logs.map(({ title, text }, i) => (
        <details key={i}>
          <summary>{title}</summary>
          <pre>{text}</pre>
        </details>
      ))}
    </div>
  );
}
