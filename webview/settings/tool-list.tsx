import { useState, type ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { formatCompact, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Checkbox, Link } from "../controls";
import { previewValue } from "../state/actions";

const SHOWN_AT_FIRST = 4;

/** Each tool's share of all results, with a switch that edits `tools.deny`. */
export function ToolList({ tools }: { tools: Overview["tools"] }): ReactElement | null {
  const [showsAll, setShowsAll] = useState(false);
  if (tools.length === 0) return null;
  return (
    <div className="tool-list" role="group" aria-label={t("Tools that may be pruned")}>
      <div className="field-head">
        {t("Tools that may be pruned")}
        <span className="muted field-note">{t("share of results")}</span>
      </div>
      {tools.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map(({ name, share, tokens, prunable, toggled }) => (
        <div
          key={name}
          className="tool-row"
          title={
            toggled === null ? t("A pattern below decides this.") : t("{0} tokens of results", formatCompact(tokens))
          }
        >
          <Checkbox
            label={name || t("(no name)")}
            value={prunable}
            disabled={toggled === null}
            onChange={(on) => on !== prunable && previewValue("tools.deny", toggled)}
          />
          <span>
            <span className="bar mark-results" style={{ width: `${share * 100}%` }} />
          </span>
          <span className="number">{formatPercent(share)}</span>
        </div>
      ))}
      {!showsAll && tools.length > SHOWN_AT_FIRST && (
        <Link onClick={() => setShowsAll(true)}>{t("Show all {0} tools", tools.length)}</Link>
      )}
    </div>
  );
}
