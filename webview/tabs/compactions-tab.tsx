import { useState, type ReactElement } from "react";
import type { Compactions } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { showEntry } from "../state/reading";
import { useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

const PAGE = 20;

export function CompactionsTab(): ReactElement | null {
  const request = useStore((state) => state.request);
  const [offset, setOffset] = useState(0);
  const { answer } = useAnswer("compactions", { request, offset, count: PAGE });
  if (!answer) return null;
  // Another branch may have too few to reach this page.
  if (offset > 0 && offset >= answer.total) setOffset(0);
  return (
    <div className="sheet" tabIndex={0} role="group" aria-label={t("Compactions")}>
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
    </div>
  );
}

function Recorded({
  compaction: { entry, number, sentences },
}: {
  compaction: Compactions["recorded"][number];
}): ReactElement {
  return (
    <div>
      <h2>{t("Compaction {0}", formatCount(number))}</h2>
      <p>
        {sentences.join(" ")} <Link onClick={() => showEntry(entry)}>{t("Its summary, and what that lost")}</Link>
      </p>
    </div>
  );
}
