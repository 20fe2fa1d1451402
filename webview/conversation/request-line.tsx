import type { ReactElement } from "react";
import type { Conversation, RequestLine as Line } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatDuration, formatMoney, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { correctStretch, routeText, standingText } from "../header/stretches";
import { Meter } from "../request/meter";
import { formatTime } from "../shared/dates";
import { Swatch } from "../shared/marks";
import { filterBy, showEntry } from "../state/reading";
import { setState, useStore } from "../state/store";
import "./request-line.css";

/** A longer name loses its middle, since a path ends in the name of its file. */
const LONGEST_NAME = 48;

/** The selected request, where it stands in the conversation: what it saw, and why. */
export function RequestLine({ line, counts }: { line: Line; counts: Conversation["counts"] }): ReactElement {
  const { lead, verdict, pruned, notes, estimate } = line;
  const isOpen = useStore((state) => state.lineOpen);
  const isFiltered = useStore((state) => state.filter !== null);
  return (
    <div className="request-line" data-line={line.request + 1}>
      <button
        type="button"
        className="link more"
        aria-expanded={isOpen}
        onClick={() => setState({ lineOpen: !isOpen })}
      >
        {t("Details")} <Icon name={isOpen ? "chevron-up" : "chevron-down"} />
      </button>
      <p>
        <strong>{lead}</strong>{" "}
        {!isFiltered && counts.changed > 0 && <Link onClick={() => filterBy("changed")}>{t("Show what changed")}</Link>}
      </p>
      <p className="line verdict">
        {verdict.pruned && <Swatch of="round" />}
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
          )}
        </span>
      </p>
      {pruned.length > 0 && !isFiltered && (
        <p className="pruned">
          {pruned.map(({ entry, lane, name }) => (
            <Link key={entry} title={name} onClick={() => showEntry(entry)}>
              <Swatch of={lane} />{" "}
              {name.length > LONGEST_NAME
                ? `${name.slice(0, LONGEST_NAME / 3)}…${name.slice((-2 * LONGEST_NAME) / 3)}`
                : name}
            </Link>
          ))}
          {counts["changed-here"] > pruned.length && (
            <Link onClick={() => filterBy("changed-here")}>
              {t("and {0} more", formatCount(counts["changed-here"] - pruned.length))}
            </Link>
          )}
        </p>
      )}
      {notes.map(({ kind, sentence, entry }) => (
        <p key={sentence} className="line" data-note={kind}>
          {kind === "miss" ? <Swatch of="miss" /> : <Icon name={kind === "change" ? "diff" : "info"} />}
          <span>
            {sentence}{" "}
            {entry !== undefined && <Link onClick={() => showEntry(entry)}>{t("First entry that changed")}</Link>}
          </span>
        </p>
      ))}
      {estimate && (estimate.decides || isOpen) && <Estimate estimate={estimate} />}
      {isOpen && <Details line={line} />}
    </div>
  );
}

function Estimate({ estimate }: { estimate: NonNullable<Line["estimate"]> }): ReactElement {
  const { stored, sent, window, thresholds } = estimate;
  const [before, after] = [stored, sent].map((tokens) => formatPercent(tokens / window));
  const value = before === after ? before : `${before} → ${after}`;
  return (
    <div className="estimate">
      <Meter
        label={t("OpenClaw's estimate")}
        share={sent / window}
        removed={stored / window}
        ticks={thresholds}
        text={value}
      />
      <span className="muted">
        {t(
          "By OpenClaw's own estimate the window is {0} full. Trimming starts at {1} full, and clearing at {2}.",
          value,
          ...thresholds.map(formatPercent),
        )}
      </span>
    </div>
  );
}

const PARTS = ["cacheRead", "cacheWrite", "input", "output"] as const;

function Details({ line }: { line: Line }): ReactElement {
  const { startedAt, pauseMs, cacheLifetimeMs, tokens, cost, basis, stretch, logs } = line;
  const names = { cacheRead: t("Cache read"), cacheWrite: t("Cache write"), input: t("Input"), output: t("Output") };
  const timing = [
    formatTime(startedAt, "full"),
    pauseMs !== null && t("{0} after the request before", formatDuration(Math.max(0, pauseMs))),
    cacheLifetimeMs > 0 ? t("the cache lasts {0}", formatDuration(cacheLifetimeMs)) : t("caching is off"),
  ];
  const bill = PARTS.flatMap((part) => {
    if (!tokens?.[part]) return [];
    return cost
      ? t("{0}: {1} tokens, {2}", names[part], formatCompact(tokens[part]), formatMoney(cost[part]))
      : t("{0}: {1} tokens", names[part], formatCount(tokens[part]));
  });
  return (
    <dl className="request-details">
      <dt>{t("Started")}</dt>
      <dd>{timing.filter(Boolean).join(" · ")}</dd>
      <dt>{t("Cost")}</dt>
      <dd>
        {bill.join(" · ") || t("not billed")}{" "}
        {tokens && <span className="tag">{basis === "recorded" ? t("recorded") : t("estimated")}</span>}
      </dd>
      {stretch && (
        <>
          <dt>{t("Ran with")}</dt>
          <dd data-note="conditions">
            {[
              stretch.release,
              routeText(stretch),
              t("window {0}", stretch.window),
              stretch.ttl !== null && line.estimate && t("pruning after {0}", stretch.ttl),
            ]
              .filter(Boolean)
              .join(" · ")}{" "}
            <span className="tag" title={stretch.sentence}>
              {standingText(stretch)}
            </span>{" "}
            <Link onClick={() => correctStretch(stretch)}>{t("Correct")}</Link>
          </dd>
        </>
      )}
      {logs.map(({ title, text }) => (
        <div key={title} className="log">
          <dt>{title}</dt>
          <dd>
            <pre>{text}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
