import type { ReactElement } from "react";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { showEntry } from "../state/reading";
import { useAnswer } from "../state/use-answer";
import { Markdown } from "./markdown";

/** What a compaction freed, what its summary lost, and the summary. */
export function CompactionDetail({ entry, sentences }: { entry: number; sentences: string[] }): ReactElement {
  const { answer: detail } = useAnswer("compaction", { entry }, { asRan: true });
  return (
    <div className="entry-detail">
      <p>{[...sentences, ...(detail?.sentences ?? [])].join(" ")}</p>
      {detail && detail.lost.length > 0 && (
        <details>
          <summary>{t("What the summary lost")}</summary>
          <ul className="lost">
            {detail.lost.map(({ text, entry: holder }, i) => (
              <li key={i}>
                <Link title={t("Show where it stood")} onClick={() => showEntry(holder, text)}>
                  {text}
                </Link>
              </li>
            ))}
          </ul>
        </details>
      )}
      {detail && (
        <blockquote aria-label={t("Summary")}>
          <Markdown text={detail.summary} />
        </blockquote>
      )}
    </div>
  );
}
