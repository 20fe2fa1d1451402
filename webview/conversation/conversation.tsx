import { memo, useEffect, useRef, type ReactElement } from "react";
import type { Conversation as Answer, Item } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Icon } from "../controls";
import { fetchAnswer } from "../state/answer-cache";
import { showLine } from "../state/reading";
import { queryOf, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import "./conversation.css";
import { enterOrLeave } from "./feed-keys";
import { Filters, SearchStatus } from "./filters";
import "./filters.css";
import { Events, Row, Turn } from "./item";
import "./item.css";
import "./markdown.css";
import { RequestLine } from "./request-line";
import { rowHeightIn } from "./scroller";
import { usePlace } from "./use-place";

/** After a step, the next may follow at once. After a change of settings, the next change would only be held up. */
const PREFETCH_AFTER_MS = { step: 25, other: 300 };
const LIKELY_MOVES = ["previousRequest", "nextRequest", "previousTurn", "nextTurn"] as const;
/** Enough of the lowest rows to fill the tallest feed, with some to spare at each end. */
const COUNT = 8 * Math.ceil(screen.height / 24 / 8) + 24;

export const Conversation = memo(function Conversation(): ReactElement | null {
  const request = useStore((state) => state.request);
  const filter = useStore((state) => state.filter);
  const query = useStore(queryOf);
  const around = useStore((state) => state.around);
  const { answer, current } = useAnswer(
    "conversation",
    { request, filter, query, around, count: COUNT },
    {
      isComplete: ({ searched }) => searched >= 1,
    },
  );

  // With the neighbouring requests at hand, a step needs no round trip.
  const moves = useStore((state) => state.detail?.moves);
  const fetchedAround = useRef(request);
  useEffect(() => {
    if (!moves || !current || query) return;
    const delay = PREFETCH_AFTER_MS[fetchedAround.current === request ? "other" : "step"];
    const timer = setTimeout(() => {
      fetchedAround.current = request;
      for (const target of new Set(LIKELY_MOVES.flatMap((name) => moves[name] ?? []))) {
        fetchAnswer("requestDetail", { request: target }).catch(() => {});
        fetchAnswer("conversation", { request: target, filter, query, around, count: COUNT }).catch(() => {});
      }
    }, delay);
    return () => clearTimeout(timer);
  }, [request, moves, current, filter, query, around]);

  if (!answer || (!answer.line && answer.total === 0)) return null;
  return (
    <div className="conversation">
      {answer.query ? <SearchStatus answer={answer} /> : filter && <Filters counts={answer.counts} chosen={filter} />}
      <Feed answer={answer} isCurrent={current} />
    </div>
  );
});

function Feed({ answer, isCurrent }: { answer: Answer; isCurrent: boolean }): ReactElement {
  const { total, line, query } = answer;
  const feed = useRef<HTMLDivElement>(null);
  const lineIs = usePlace(feed, answer, isCurrent);
  return (
    <>
      {/* It is drawn below the feed, but Tab would never get through the rows to it. */}
      {line && !query && lineIs !== "in" && (
        <button type="button" className="line-pointer" title={t("Scroll to the selected request")} onClick={showLine}>
          <Icon name={lineIs === "above" ? "arrow-up" : "arrow-down"} />
          <span>
            <strong>{line.lead}</strong> {line.verdict.sentence}
          </span>
        </button>
      )}
      <div
        ref={feed}
        className="feed"
        role="feed"
        aria-label={t("Conversation")}
        aria-busy={!isCurrent || total === 0}
        tabIndex={0}
        onKeyDown={enterOrLeave}
      >
        <Rows answer={answer} />
      </div>
    </>
  );
}

/** These are drawn again only for a new answer, and not while one is awaited. */
const Rows = memo(function Rows({ answer }: { answer: Answer }): ReactElement {
  const { total, offset, items, line, lineAt, counts, query } = answer;
  const undrawn = (rows: number): ReactElement => (
    <div className="undrawn" style={{ height: rows * rowHeightIn(total), flexGrow: rows }} />
  );
  const end = offset + items.length;
  const requestLine = line && !query && <RequestLine line={line} counts={counts} />;
  return (
    <div>
      {undrawn(offset)}
      {items.map((item, i) => {
        const hasLine = offset + i === lineAt;
        // A line that belongs to an earlier turn, as it can among filtered rows, goes above this turn's heading.
        const lineIsFirst = hasLine && item.request !== line?.request;
        return (
          <article
            key={item.entry}
            aria-posinset={offset + i + 1}
            aria-setsize={total}
            aria-label={item.tool || item.speaker}
          >
            {lineIsFirst && requestLine}
            {item.turn && <Turn turn={item.turn} />}
            {hasLine && !lineIsFirst ? requestLine : item.events.length > 0 && <Events item={item} />}
            <div data-entry={item.entry}>
              <Row item={item} query={query} namesSpeaker={namesSpeaker(item, items[i - 1])} />
            </div>
          </article>
        );
      })}
      {lineAt === total && end === total && requestLine && (
        <article aria-label={t("Selected request")}>{requestLine}</article>
      )}
      {undrawn(total - end)}
    </div>
  );
});

const namesSpeaker = (item: Item, above: Item | undefined): boolean =>
  !above || item.turn !== null || item.speaker !== above.speaker;
