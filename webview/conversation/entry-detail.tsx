import { useEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import type { EntryDetail as Detail, Item, Segment } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { searchPattern } from "../../src/util/pattern";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { select, step } from "../state/reading";
import { act } from "../state/host";
import { getState, queryOf, setState, useStore, viewParamsOf } from "../state/store";
import { useAnswer } from "../state/use-answer";
import "./entry-detail.css";
import { withMatches } from "./matches";

/** An opened row: its text with the cut inside it, why, and since when. */
export function EntryDetail({ item }: { item: Item }): ReactElement | null {
  const { entry } = item;
  const request = useStore((state) => state.request);
  const query = useStore((state) => queryOf(state) || (state.sought?.entry === entry ? state.sought.text : ""));
  // A message is opened in order to read the rest of it.
  const [whole, setWhole] = useState(item.moreChars > 0 && !item.match);
  const { answer: detail, current } = useAnswer("entry", { request, entry, query, whole });
  const box = useRef<HTMLDivElement>(null);
  const isSought = useStore((state) => state.sought?.entry === entry && state.sought.isNew);
  useEffect(() => {
    if (!isSought || !current) return;
    const match = box.current?.querySelector("mark");
    (match ?? box.current?.parentElement)?.scrollIntoView({ block: match ? "center" : "nearest" });
    setState({ sought: { ...getState().sought!, isNew: false } });
  }, [isSought, current]);
  if (!detail) return null;
  const openEditor = (): void => act({ name: "showDiff", viewParams: viewParamsOf(), request, entry });
  const more = (chars: number): ReactElement => (
    <Link onClick={whole ? openEditor : () => setWhole(true)}>
      {whole
        ? t("⋯ {0} more characters: open in an editor", formatCount(chars))
        : t("⋯ unfold {0} characters", formatCount(chars))}
    </Link>
  );
  const textOf = ({ parts }: Segment): ReactNode =>
    parts.map((part, i) =>
      typeof part === "string" ? (
        <span key={i}>{withMatches(part, query)}</span>
      ) : (
        <span key={i} className="skipped">
          {more(part)}
        </span>
      ),
    );
  const since = detail.changes.find(({ current }) => current)?.request;
  const holdsMatch = ({ parts }: Segment): boolean =>
    query !== "" && parts.some((part) => typeof part === "string" && searchPattern(query).test(part));
  return (
    <div ref={box} className="entry-detail">
      <Why detail={detail} />
      {detail.call && <pre className="arguments">{textOf(detail.call)}</pre>}
      <pre className="entry-text">
        {detail.segments.map((segment, i) =>
          segment.kind === "cut" ? (
            <Cut
              key={`${i} ${holdsMatch(segment)}`}
              chars={segment.chars}
              since={since}
              startsOpen={holdsMatch(segment)}
            >
              {textOf(segment)}
            </Cut>
          ) : segment.kind === "added" ? (
            <ins key={i} title={t("Put in by OpenClaw.")}>
              {textOf(segment)}
            </ins>
          ) : (
            <span key={i}>{textOf(segment)}</span>
          ),
        )}
      </pre>
      <p className="toolbar">
        <Link onClick={openEditor}>
          {detail.segments.some(({ kind }) => kind !== "kept") ? t("Open diff") : t("Open in an editor")}
        </Link>
        <Link onClick={() => act({ name: "showLine", viewParams: viewParamsOf(), entry })}>
          {t("Go to line {0}", detail.line)}
        </Link>
        {item.request !== null && (
          <Link onClick={() => select(item.request!)}>{t("Select request {0}", formatCount(item.request + 1))}</Link>
        )}
      </p>
    </div>
  );
}

interface CutProps {
  chars: number;
  since: number | undefined;
  startsOpen: boolean;
  children: ReactNode;
}

function Cut({ chars, since, startsOpen, children }: CutProps): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <span className="cut">
      <span className="cut-head">
        {since === undefined
          ? t("{0} characters that the model does not see", formatCount(chars))
          : t(
              "{0} characters that the model does not see, since request {1}",
              formatCount(chars),
              formatCount(since + 1),
            )}
        {" · "}
        <Link onClick={() => setOpen(!isOpen)}>{isOpen ? t("hide") : t("show")}</Link>
      </span>
      {isOpen && <del>{children}</del>}
    </span>
  );
}

function Why({ detail: { why, changes, neededAgain } }: { detail: Detail }): ReactElement {
  return (
    <div className="why">
      <p>{why.join(" ")}</p>
      {changes.length > 1 && (
        <ol className="changes" aria-label={t("Its state over the session")}>
          {changes.map(({ request, sentence, current }) => (
            <li key={request} aria-current={current}>
              <Link onClick={() => step(request)}>{t("From request {0}", formatCount(request + 1))}</Link> {sentence}
            </li>
          ))}
        </ol>
      )}
      {neededAgain && (
        <p>
          {neededAgain.sentence} <Link onClick={() => select(neededAgain.request)}>{t("Show")}</Link>
        </p>
      )}
    </div>
  );
}
