import { useLayoutEffect, useRef, type ReactElement, type ReactNode } from "react";
import type { Segment, Side } from "../../src/inspection/answers";
import { formatCompact, formatCount } from "../../src/util/format";
import { literalPattern } from "../../src/util/pattern";
import { t } from "../../src/util/translate";
import { Icon } from "../controls";

/** Pixels of text left above the first cut, to show what it follows. */
const CONTEXT_ABOVE = 34;
const MOST_MATCHES = 200;

function withMatches(text: string, query: string): ReactNode {
  if (!query) return text;
  const pieces = text.split(new RegExp(`(${literalPattern(query).source})`, "i"));
  const marked = pieces.slice(0, 2 * MOST_MATCHES).map((piece, i) => (i % 2 ? <mark key={i}>{piece}</mark> : piece));
  return [...marked, pieces.slice(2 * MOST_MATCHES).join("")];
}

function Piece({ segment: { kind, text }, query }: { segment: Segment; query: string }): ReactNode {
  if (kind === "skipped") return <span className="skipped">{text}</span>;
  if (kind === "cut") return <del title={t("The model did not get this text.")}>{withMatches(text, query)}</del>;
  return kind === "added" ? <ins title={t("Put in by OpenClaw.")}>{text}</ins> : withMatches(text, query);
}

/** One side of an entry, opened at the first match or the first cut. */
export function TextPane({ title, side, query }: { title: string; side: Side; query: string }): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const hasMatch = query !== "" && side.segments.some(({ text }) => literalPattern(query).test(text));
  useLayoutEffect(() => {
    const pane = scroller.current!;
    const first = pane.querySelector<HTMLElement>(hasMatch ? "mark" : "del, ins");
    if (first && side.images.length === 0) pane.scrollTop = first.offsetTop - CONTEXT_ABOVE;
  }, [hasMatch, side.images.length]);
  const cut = side.cutChars > 0 && t("{0} cut", formatCompact(side.cutChars));
  return (
    <div className="pane">
      <div className="pane-title" title={t("{0} characters", formatCount(side.chars))}>
        <strong>{title}</strong> {t("{0} chars", formatCompact(side.chars))} {cut && <del>{cut}</del>}
      </div>
      <div ref={scroller} className="pane-text" role="group" aria-label={title} tabIndex={0}>
        {side.images.map((source, i) =>
          source ? (
            <img key={i} src={source} alt={t("Image {0}", i + 1)} />
          ) : (
            <p key={i} className="line muted">
              <Icon name="file-media" />
              {t("An image that the transcript does not hold, or that cannot be shown here.")}
            </p>
          ),
        )}
        <pre>
          {side.segments.map((segment, i) => (
            <Piece key={i} segment={segment} query={query} />
          ))}
        </pre>
      </div>
    </div>
  );
}
