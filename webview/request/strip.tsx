import type { ReactElement } from "react";
import type { StripPiece } from "../../src/inspection/answers";
import { formatCompact, formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { wordingOfLane } from "../shared/marks";
import { showEntry } from "../state/actions";
import { shownEntry, useStore } from "../state/store";

function describe({ mark, entries, stored, sent }: StripPiece): string {
  const name =
    mark === "result" ? t("Tool result") : mark === "conversation" ? t("Conversation") : wordingOfLane(mark).label;
  const sizes = t("{0}: {1} tokens stored, {2} sent", name, formatCompact(stored), formatCompact(sent));
  return entries > 1 ? `${sizes}\n${t("{0} neighbouring entries", formatCount(entries))}` : sizes;
}

/** Every entry of the request, as wide as it is large. The entries list is its equivalent for the keyboard. */
export function Strip({ pieces }: { pieces: StripPiece[] }): ReactElement {
  const selected = useStore(shownEntry);
  const totalOf = (size: "stored" | "sent"): number => pieces.reduce((sum, piece) => sum + piece[size], 0);
  const widest = Math.max(1, totalOf("stored"), totalOf("sent"));
  const pieceAt = (target: EventTarget): StripPiece | undefined =>
    pieces[Number((target as HTMLElement).dataset.piece)];
  const row = (size: "stored" | "sent"): ReactElement => (
    <div className="strip-row" style={{ width: `${(100 * totalOf(size)) / widest}%` }}>
      {pieces.map((piece, i) => (
        <div
          key={i}
          data-piece={i}
          className={`mark-${piece.mark}${selected !== null && piece.entry === selected ? " selected" : ""}`}
          hidden={piece[size] === 0 && piece.mark !== "hard-cleared"}
          style={{ flexGrow: piece[size] }}
        />
      ))}
    </div>
  );
  return (
    <div
      className="strip"
      role="img"
      aria-label={t("The request's entries by size, as stored and as sent")}
      onClick={({ target }) => typeof pieceAt(target)?.entry === "number" && showEntry(pieceAt(target)!.entry!)}
      onPointerOver={({ target, currentTarget }) =>
        (currentTarget.title = pieceAt(target) ? describe(pieceAt(target)!) : "")
      }
    >
      <span>{t("Entries stored")}</span>
      {row("stored")}
      <span>{t("Entries sent")}</span>
      {row("sent")}
    </div>
  );
}
