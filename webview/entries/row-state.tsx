import type { ReactElement } from "react";
import type { EntryRow } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { LaneTerm, Term } from "../shared/marks";

export function RowState({ row: { state, isProtected } }: { row: EntryRow }): ReactElement {
  if (state === "absent")
    return (
      <Term
        label={t("Not in this request")}
        help={t("It was written later, or a compaction or another branch left it out.")}
      />
    );
  if (state !== "intact") return <LaneTerm lane={state} />;
  return isProtected ? <LaneTerm lane="protected" /> : <span className="muted">{t("Intact")}</span>;
}
