import type { ReactElement } from "react";
import { KINDS } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { Term, wordingOfKind } from "../shared/marks";
import { setState, useStore } from "../state/store";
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
    <div className="sheet" tabIndex={0} role="group" aria-label={t("Window")}>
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
            title={overhead.of === "request" ? t("This request's overhead") : t("Overhead in the latest run")}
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
      </div>
      <p className="muted">
        {t(
          "Sizes are estimated tokens. Overhead is the part of the prompt that the transcript does not hold, such as the system prompt.",
        )}{" "}
        <Link onClick={() => setState({ tab: "entries", order: "largest", filter: "all", query: "" })}>
          {t("Show the largest entries")}
        </Link>
      </p>
    </div>
  );
}
