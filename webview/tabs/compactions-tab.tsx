import { useState, type ReactElement } from "react";
import type { Compactions } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { select, showEntry } from "../state/actions";
import { useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

const PAGE = 20;

export function CompactionsTab(): ReactElement | null {
  const request = useStore((state) => state.request);
  const [offset, setOffset] = useState(0);
  const { answer } = useAnswer("compactions", { request, offset, count: PAGE });
  if (!answer) return null;
  return (
    <div className="sheet" tabIndex={0} role="group" aria-label={t("Compactions")}>
      {answer.total === 0 && (
        <p>
          {t(
            "This session was never compacted. Compaction replaces the older history with a summary when the window is nearly full.",
          )}
        </p>
      )}
      {answer.recorded.map((compaction) => (
        <Recorded key={compaction.entry} compaction={compaction} />
      ))}
      {answer.total > PAGE && (
        <div className="toolbar">
          <Link disabled={offset === 0} onClick={() => setOffset(offset - PAGE)}>
            {t("Earlier compactions")}
          </Link>
          <Link disabled={offset + PAGE >= answer.total} onClick={() => setOffset(offset + PAGE)}>
            {t("Later compactions")}
          </Link>
        </div>
      )}
      <div>
        <h2>{t("When compaction is due, around the selected request (estimated)")}</h2>
        <p>{answer.forecast.join(" ")}</p>
      </div>
    </div>
  );
}

function Recorded({
  compaction: { entry, number, request, sentences },
}: {
  compaction: Compactions["recorded"][number];
}): ReactElement {
  const [open, setOpen] = useState(false);
  const { answer: detail } = useAnswer("compaction", open ? { entry } : null, { asRan: true });
  return (
    <div className="compaction">
      <h2>{t("Compaction {0}", formatCount(number))}</h2>
      <p>
        {sentences.join(" ")}{" "}
        {request !== null && <Link onClick={() => select(request)}>{t("Request {0}", formatCount(request + 1))}</Link>}
      </p>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>{t("Its summary, and what that lost")}</summary>
        {detail && (
          <div className="compaction-detail">
            <pre tabIndex={0}>{detail.summary}</pre>
            <p>{detail.sentences.join(" ")}</p>
            <ul className="lost">
              {detail.lost.map(({ text, entry: holder }, i) => (
                <li key={i}>
                  <Link title={t("Show the entry")} onClick={() => showEntry(holder)}>
                    {text}
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        )}
      </details>
    </div>
  );
}
