import { replay, type Scenario } from "../../engine";
import { analysePreview, savingBeyond, type Preview } from "../preview";

/** Whether a preview's prompts would not fit where the baseline's do, which voids a saving. */
export function isUnsoundBeyond(preview: Preview, baseline: Preview): boolean {
  const isLimitTooLow = ({ effect }: Preview): boolean => effect.compactions?.isLimitTooLow === true;
  return (
    preview.effect.overflowingRequests > baseline.effect.overflowingRequests ||
    (isLimitTooLow(preview) && !isLimitTooLow(baseline))
  );
}

/** A preview whose saving is measured as advice measures it: against the same work under today's conditions. */
export function againstToday(preview: Preview, scenario: Scenario): Preview {
  const { asRan } = preview;
  const today = analysePreview(replay(asRan.replay.transcript, scenario, asRan.replay), asRan);
  const saving = savingBeyond(preview, today);
  const isFalse = saving !== null && saving.value > 0 && isUnsoundBeyond(preview, today);
  return { ...preview, effect: { ...preview.effect, saving: isFalse ? null : saving, costToday: today.totals.cost } };
}
