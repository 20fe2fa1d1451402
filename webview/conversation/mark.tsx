import type { ReactElement } from "react";
import type { Fate, Mark } from "../../src/inspection/answers";
import { formatCompact } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Swatch, wordingOfLane } from "../shared/marks";

export function fateLabel(fate: Fate): string {
  switch (fate) {
    case "intact":
      return t("Sent whole");
    case "server-cleared":
      return t("Probably cleared by the server");
    case "summarised":
      return t("Summarised");
    case "left-out":
      return t("Not sent");
    case "reply":
    case "later":
      return "";
    default:
      return wordingOfLane(fate).label;
  }
}

/** The lane whose colour and shape stand for a mark, if any. */
export function laneOf({ fate, isProtected }: Pick<Mark, "fate" | "isProtected">): string | null {
  if (fate === "server-cleared") return "hard-cleared";
  if (fate === "intact") return isProtected ? "protected" : null;
  return ["reply", "later", "summarised", "left-out"].includes(fate) ? null : fate;
}

/** What became of an entry, and its size in tokens. */
export function MarkLabel({ mark }: { mark: Mark }): ReactElement {
  const { fate, asRan, changedHere, storedTokens, sentTokens } = mark;
  const lane = laneOf(mark);
  const label = fate !== "intact" ? fateLabel(fate) : lane ? wordingOfLane("protected").label : "";
  const isShorter = lane !== null && sentTokens !== storedTokens;
  return (
    <span className="fate">
      {asRan && (
        <span className="tag previewed">
          {asRan === fate ? t("preview differs") : t("as it ran: {0}", fateLabel(asRan).toLowerCase())}
        </span>
      )}
      {changedHere && !asRan && <span className="tag">{t("at this request")}</span>}
      {lane && <Swatch of={lane} />}
      {label && <span className={lane ? undefined : "muted"}>{label}</span>}
      {storedTokens > 0 && (
        <span className="size">
          {isShorter
            ? t("{0} → {1} tokens", formatCompact(storedTokens), formatCompact(sentTokens))
            : t("{0} tokens", formatCompact(storedTokens))}
        </span>
      )}
    </span>
  );
}
