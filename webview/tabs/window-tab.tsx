import type { ReactElement } from "react";
import { KINDS, type LargeEntry } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { Term, wordingOfKind } from "../shared/marks";
import { showEntry } from "../state/reading";
import { useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { ShareTable } from "./share-table";

/** What fills the window: at the selected request, and over the session. */
export function WindowTab(): ReactElement | null {
  const request = useStore((state) => state.request);
  const { answer } = useAnswer("composition", { request });
  if (!answer) return null;
  const { kinds, tools, session, overhead } = answer;
  const prompt = KINDS.reduce((sum, kind) => sum + kinds[kind], 0) || 1;
  return (
    <div className="sheet" tabIndex={0} role="group" aria-label={t("What fills the window")}>
      <div className="table-grid">
        <ShareTable
          title={t("This request, by kind")}
          heads={[t("Tokens"), t("Share")]}
          rows={KINDS.filter((kind) => kinds[kind] > 0)
            .sort((a, b) => kinds[b] - kinds[a])
            .map((kind) => ({
              key: kind,
              name: <Term {...wordingOfKind(kind)} />,
              share: kinds[kind] / prompt,
              mark: kind,
              figures: [formatCompact(kinds[kind]), formatPercent(kinds[kind] / prompt)],
            }))}
        />
        {tools.length > 0 && (
          <ShareTable
            title={t("This request, by tool")}
            heads={[t("Results"), t("Stored"), t("Sent")]}
            rows={tools.map(({ tool, results, storedTokens, sentTokens }) => ({
              key: tool,
              name: tool || t("(no name)"),
              share: sentTokens / prompt,
              mark: "results",
              figures: [formatCount(results), formatCompact(storedTokens), formatCompact(sentTokens)],
            }))}
          />
        )}
        {session.length > 0 && (
          <ShareTable
            title={t("Whole session, by tool")}
            heads={[t("Results"), t("Tokens"), t("Removed")]}
            rows={session.map(({ tool, calls, storedTokens, share, removedTokens }) => ({
              key: tool,
              name: tool || t("(no name)"),
              share,
              mark: "results",
              figures: [formatCount(calls), formatCompact(storedTokens), formatCompact(removedTokens)],
            }))}
          />
        )}
        {overhead && (
          <ShareTable
            title={
              overhead.of === "request"
                ? t("This request's system prompt and tools")
                : t("System prompt and tools in the latest run")
            }
            heads={[t("Characters"), t("Tokens")]}
            rows={overhead.parts.map((part, place) => ({
              key: String(place),
              name: part.label,
              share: part.chars / (overhead.parts[0].chars || 1),
              mark: "overhead",
              figures: [formatCount(part.chars), formatCompact(part.tokens)],
            }))}
          />
        )}
        <Largest request={request} />
      </div>
      <p className="muted">
        {t(
          "Sizes are estimated tokens. The transcript does not hold the system prompt and tools, so their size is what remains of the prompt.",
        )}
      </p>
      <Forecast request={request} />
    </div>
  );
}

function Largest({ request }: { request: number | null }): ReactElement[] {
  const { answer } = useAnswer("largest", { request });
  const titles = { sent: t("Largest entries"), removed: t("Entries that lost most") };
  return (["sent", "removed"] as const).flatMap((by) => {
    const entries = answer?.[by] ?? [];
    const sizeOf = ({ storedTokens, sentTokens }: LargeEntry): number =>
      by === "sent" ? sentTokens : storedTokens - sentTokens;
    const rows = entries.map((each, place) => ({
      key: String(place),
      name: (
        <Link title={each.text} onClick={() => showEntry(each.entry)}>
          {each.label} {each.text}
        </Link>
      ),
      share: sizeOf(each) / (sizeOf(entries[0]) || 1),
      mark: "results",
      figures: [formatCompact(each.storedTokens), formatCompact(each.sentTokens)],
    }));
    return rows.length > 0 ? (
      <ShareTable key={by} title={titles[by]} heads={[t("Stored"), t("Sent")]} rows={rows} />
    ) : (
      []
    );
  });
}

function Forecast({ request }: { request: number | null }): ReactElement | null {
  const { answer } = useAnswer("compactions", { request, offset: 0, count: 0 });
  if (!answer?.forecast.length) return null;
  return (
    <div>
      <h2>{t("When compaction is due, around the selected request (estimated)")}</h2>
      <p>{answer.forecast.join(" ")}</p>
    </div>
  );
}
