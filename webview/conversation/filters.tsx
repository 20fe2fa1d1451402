import type { ReactElement } from "react";
import type { Conversation } from "../../src/inspection/answers";
import { FILTERS, type Filter } from "../../src/inspection/protocol";
import { formatCount, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Checkbox, IconButton, Link, TextField } from "../controls";
import { onKey } from "../shared/on-key";
import { Swatch, wordingOfLane } from "../shared/marks";
import { run } from "../state/actions";
import { closeSearch, filterBy, searchFor, showHits } from "../state/reading";
import { useStore } from "../state/store";
import { fateLabel, laneOf } from "./mark";

/** The switch and the search, at the end of the tab row. */
export function ConversationTools({ isNarrow }: { isNarrow: boolean }): ReactElement {
  const filter = useStore((state) => state.filter);
  const search = useStore((state) => state.search);
  if (!search)
    return (
      <>
        <Checkbox
          label={isNarrow ? t("Changes") : t("Only what changed")}
          value={filter !== null}
          onChange={(on) => filterBy(on ? "changed" : null)}
        />
        <IconButton id="find" icon="search" label={t("Search")} hint="/" onClick={() => run("find")} />
      </>
    );
  function close(): void {
    closeSearch();
    requestAnimationFrame(() => document.getElementById("find")?.focus());
  }
  return (
    <div className="search" role="search" onKeyDown={onKey("Escape", close)}>
      {search.text.trim() && !search.listsHits && <Link onClick={showHits}>{t("Back to the hits")}</Link>}
      <TextField
        id="search"
        label={t("Search the whole session")}
        placeholder={t("Search the whole session")}
        value={search.text}
        onChange={searchFor}
      />
      <IconButton icon="close" label={t("Close the search")} hint="Esc" onClick={close} />
    </div>
  );
}

function wordingOf(filter: Filter): { label: string; lane: string | null } {
  if (filter === "changed") return { label: t("All changes"), lane: null };
  if (filter === "changed-here") return { label: t("At this request"), lane: null };
  if (filter === "previewed") return { label: t("Differs in the preview"), lane: null };
  if (filter === "protected") return { label: wordingOfLane(filter).label, lane: filter };
  return { label: fateLabel(filter), lane: laneOf({ fate: filter, isProtected: false }) };
}

export function Filters({ counts, chosen }: { counts: Conversation["counts"]; chosen: Filter }): ReactElement {
  const offered = FILTERS.filter((filter) => counts[filter] > 0 || filter === chosen || filter === "changed");
  return (
    <div className="filters toolbar" role="group" aria-label={t("Which changes to show")}>
      {offered.map((filter) => {
        const { label, lane } = wordingOf(filter);
        return (
          <button key={filter} type="button" aria-pressed={filter === chosen} onClick={() => filterBy(filter)}>
            {lane && <Swatch of={lane} />} {label} <strong>{formatCount(counts[filter])}</strong>
          </button>
        );
      })}
      {counts.changed === 0 && <span className="muted">{t("This request shortened nothing.")}</span>}
    </div>
  );
}

export function SearchStatus({ answer: { total, searched, line } }: { answer: Conversation }): ReactElement {
  let found = total === 1 ? t("1 entry holds this text.") : t("{0} entries hold this text.", formatCount(total));
  if (total === 0) found = t("No entry holds this text.");
  if (searched < 1) found = t("{0} found in the first {1}…", formatCount(total), formatPercent(searched));
  return (
    <p className="filters" role="status">
      {found}{" "}
      {total > 0 && line && (
        <span className="muted">{t("Marks are those of request {0}.", formatCount(line.request + 1))}</span>
      )}
    </p>
  );
}
