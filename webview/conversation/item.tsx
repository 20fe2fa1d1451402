import { memo, useState, type ReactElement } from "react";
import type { Item, TurnHead } from "../../src/inspection/answers";
import { formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { formatTime } from "../shared/dates";
import { Swatch } from "../shared/marks";
import { select, showEntry, step, toggleEntry } from "../state/reading";
import { useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { CompactionDetail } from "./compaction";
import { EntryDetail } from "./entry-detail";
import { laneOf, MarkLabel } from "./mark";
import { Markdown } from "./markdown";
import { READING_ICONS, withMatches } from "./matches";

/** A shorter pause is only the user typing. */
const NOTABLE_PAUSE_MS = 60_000;
const EVENT_SWATCHES = { pruning: "round", miss: "miss", change: "change" };

export function Turn({ turn }: { turn: TurnHead }): ReactElement {
  const { number, startedAt, pauseMs, cost, isCostEstimated } = turn;
  const time = `${formatTime(startedAt, "day")} ${formatTime(startedAt, "minute")}`.trim();
  const parts = [
    number !== null && t("Turn {0}", formatCount(number)),
    pauseMs !== null && pauseMs >= NOTABLE_PAUSE_MS
      ? t("{0}, after a pause of {1}", time, formatDuration(pauseMs))
      : time,
    cost !== null && `${isCostEstimated ? "≈" : ""}${formatMoney(cost)}`,
  ];
  return <h2 className="turn">{parts.filter(Boolean).join(" · ")}</h2>;
}

export function Events({ item: { events, request } }: { item: Item }): ReactElement {
  return (
    <p className="events">
      {events.map(({ kind, text }) => (
        <button key={kind} type="button" title={t("Select this request")} onClick={() => select(request!)}>
          <Swatch of={EVENT_SWATCHES[kind]} /> {text}
        </button>
      ))}
    </p>
  );
}

interface Props {
  item: Item;
  query: string;
  /** The row above has another speaker, or there is none. */
  namesSpeaker: boolean;
}

/** Every answer brings new objects, and a step changes few of them. */
const isSame = (a: Props, b: Props): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A message, or a tool's call with its result. */
export const Row = memo(function Row({ item, query, namesSpeaker }: Props): ReactElement {
  const { entry, role, request, mark, match } = item;
  const isOpen = useStore((state) => state.opened.includes(entry));
  const sought = useStore((state) => (isOpen && state.sought?.entry === entry ? state.sought.text : ""));
  const isResult = role === "toolResult";
  const isFolded = isResult || item.compaction !== null || match !== null;
  const toggle = { type: "button", "aria-expanded": isOpen, onClick: () => toggleEntry(entry) } as const;
  return (
    <div className="row" data-role={role} data-fate={mark.fate} data-lane={laneOf(mark) ?? undefined}>
      <div className="speaker">
        {namesSpeaker && <span>{item.speaker}</span>}
        {item.opensRequest && mark.fate !== "reply" && (
          <button
            type="button"
            className="request-number"
            tabIndex={-1}
            title={t("Select request {0}", formatCount(request! + 1))}
            onClick={() => select(request!)}
          >
            #{request! + 1}
          </button>
        )}
      </div>
      <div className="said">
        {role === "reset" ? (
          <p>{t("The session was reset: nothing above is sent from here on.")}</p>
        ) : isFolded ? (
          <button className="fold" {...toggle}>
            <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
            <span
              className={item.text.includes(" ") ? "subject" : "subject path"}
              title={isResult ? item.text : undefined}
            >
              <Subject item={item} query={query || sought} />
            </span>
            <MarkLabel mark={mark} />
          </button>
        ) : (
          <>
            <button className="aside" title={t("Show what was sent of this message")} {...toggle}>
              <MarkLabel mark={mark} />
              <Icon name={isOpen ? "chevron-up" : "ellipsis"} />
              <span className="unseen">{t("Details")}</span>
            </button>
            {!isOpen && <Message item={item} />}
          </>
        )}
        {match && <Match item={item} match={match} query={query} />}
        {item.images > 0 && <Images entry={entry} />}
        {isOpen && item.compaction && <CompactionDetail entry={entry} sentences={item.compaction} />}
        {isOpen && !item.compaction && <EntryDetail item={item} />}
      </div>
    </div>
  );
}, isSame);

function Subject({
  item: { role, tool, text, compaction, hasFailed },
  query,
}: Omit<Props, "namesSpeaker">): ReactElement {
  if (compaction) return <strong>{t("Compaction: older history was replaced with a summary")}</strong>;
  if (role !== "toolResult") return <span className="muted">{t("Message")}</span>;
  return (
    <>
      <strong>{tool}</strong> {hasFailed && <span className="tag failed">{t("failed")}</span>}{" "}
      {withMatches(text, query)}
    </>
  );
}

function Message({ item }: { item: Item }): ReactElement {
  const { entry, role, text, moreChars, thinks, calls, hasFailed, images } = item;
  const isEmpty = !text && !thinks && calls.length + images === 0;
  return (
    <>
      {thinks && <Thinking entry={entry} />}
      {text && (role === "bashExecution" ? <pre>{text}</pre> : <Markdown text={moreChars ? `${text}…` : text} />)}
      {moreChars > 0 && (
        <Link onClick={() => toggleEntry(entry)}>{t("Show {0} more characters", formatCount(moreChars))}</Link>
      )}
      {calls.map(({ tool, subject, isAnswered }, i) => (
        <p key={i} className="call">
          <strong>{tool}</strong> {subject} {!isAnswered && <span className="tag">{t("no result stored")}</span>}
        </p>
      ))}
      {hasFailed ? (
        <p className="muted">{t("This reply failed or was stopped.")}</p>
      ) : (
        isEmpty && <p className="muted">{t("(no text)")}</p>
      )}
    </>
  );
}

function Thinking({ entry }: { entry: number }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const { answer } = useAnswer("thinking", isOpen ? { entry } : null, { asRan: true });
  return (
    <details className="thinking" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{t("Thinking")}</summary>
      {answer && <Markdown text={answer} />}
    </details>
  );
}

function Images({ entry }: { entry: number }): ReactElement {
  const { answer } = useAnswer("images", { entry }, { asRan: true });
  return (
    <div className="images">
      {answer?.map((source, i) =>
        source ? (
          <img key={i} src={source} alt={t("Image {0}", i + 1)} />
        ) : (
          <span key={i} className="line muted">
            <Icon name="file-media" />
            {t("An image that the transcript does not hold, or that cannot be shown here.")}
          </span>
        ),
      )}
    </div>
  );
}

function Match({ item, match, query }: { item: Item; match: NonNullable<Item["match"]>; query: string }): ReactElement {
  function show(): void {
    if (match.isOffBranch && item.request !== null) step(item.request);
    showEntry(item.entry, query);
  }
  return (
    <div className="match">
      <p className="excerpt">{withMatches(match.excerpt, query)}</p>
      <p className="line">
        <Icon name={READING_ICONS[match.reading]} />
        <span>
          {match.sentence} <Link onClick={show}>{t("Show in the conversation")}</Link>
        </span>
      </p>
    </div>
  );
}
