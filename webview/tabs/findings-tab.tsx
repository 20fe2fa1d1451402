import type { ReactElement } from "react";
import type { Composition } from "../../src/inspection/answers";
import type { AnswerTo } from "../../src/inspection/protocol";
import { formatCompact, formatCount, formatMoney, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { preview } from "../state/actions";
import { select } from "../state/reading";
import { getState } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { ShareTable } from "./share-table";

const ICONS = { high: "error", medium: "warning", low: "info" };

export function FindingsTab({ findings }: { findings: AnswerTo<"findings"> | undefined }): ReactElement {
  const { answer: composition } = useAnswer("composition", { request: null });
  return (
    <div className="sheet" tabIndex={0} role="group" aria-label={t("Findings")}>
      {findings?.length === 0 && <p>{t("Nothing in this session calls for attention.")}</p>}
      <ol className="findings">
        {findings?.map(({ severity, sentence, request, preview: fix }) => (
          <li key={sentence} className="line">
            <Icon name={ICONS[severity]} />
            <span>
              {sentence}{" "}
              {request !== null && (
                <Link onClick={() => select(request)}>{t("Request {0}", formatCount(request + 1))}</Link>
              )}{" "}
              {fix && <Link onClick={() => preview({ ...getState().set, ...fix })}>{t("Preview the fix")}</Link>}
            </span>
          </li>
        ))}
      </ol>
      {composition && <Cache composition={composition} />}
    </div>
  );
}

function Cache({ composition: { misses, hitRate, tokens } }: { composition: Composition }): ReactElement {
  const lost = misses.reduce((sum, { lostTokens }) => sum + lostTokens, 0);
  const counts = [tokens.cacheRead, tokens.cacheWrite, tokens.input, tokens.output].map(formatCompact);
  return (
    <>
      {misses.length > 0 && (
        <ShareTable
          title={t("Cache misses by cause")}
          heads={[t("Misses"), t("Tokens"), t("Excess cost")]}
          rows={misses.map(({ label, count, lostTokens, excessCost, request }) => ({
            key: label,
            name: (
              <Link title={t("Go to the worst of them")} onClick={() => select(request)}>
                {label}
              </Link>
            ),
            share: lostTokens / lost,
            mark: "hard-cleared",
            figures: [
              formatCount(count),
              formatCompact(lostTokens),
              excessCost === null ? "–" : formatMoney(excessCost),
            ],
          }))}
        />
      )}
      <p className="muted">
        {t("Tokens in all: {0} read from the cache, {1} written to it, {2} other input and {3} output.", ...counts)}{" "}
        {hitRate !== null && t("The cache supplied {0} of all prompt tokens.", formatPercent(hitRate))}
      </p>
    </>
  );
}
