import { textsOf } from "../../transcript/message";
import { guardLimit, guardSizeOf, RESULT_WEIGHT } from "../limits/guard";
import { Pipeline } from "../pipeline";
import { retextEdit } from "../prompt/edits";
import type { PromptItem } from "../prompt/item";
import type { Variant } from "../prompt/variant";
import { shortened } from "./shorten";

/** The order of edits before 2026.9.2, when a round lasted one request and only cuts were remembered. */
export class OneRequestPipeline extends Pipeline {
  protected override runMessage(item: PromptItem, isCleaned: boolean): void {
    super.runMessage(item, isCleaned);
    if (this.rules.cleanupAt === "after-round") item.beforeRound = item.afterRound = item.stored;
    if (this.rules.guardBlanks !== "never") item.guardSize = guardSizeOf(item.sent.facts);
  }

  protected override runResult(item: PromptItem, isCleaned: boolean, isNewest: boolean): void {
    const { rules, limits } = this;
    const { firstSent, cut } = item.source.resultState!;
    item.beforeRound = this.cleaned(
      this.withResultTrimming(item.stored),
      isCleaned && rules.cleanupAt !== "after-round",
    );
    item.afterRound = item.mark ? this.pruned(item.beforeRound, item.mark) : item.beforeRound;

    const guarded = this.cleaned(limits.guarded(item.afterRound), isCleaned && rules.cleanupAt !== "run-start");
    item.arrivesAs = guarded.path;
    // OpenClaw reuses a cut only while the result arrives with the text that it had when it was first sent.
    const cutFits = cut !== null && hasTextOf(guarded, firstSent) && guarded.facts.textBlocks === cut.facts.textBlocks;
    item.cutUnusable = cut !== null && !cutFits;

    const limited = limits.capped(cutFits ? this.withTextOf(guarded, cut) : guarded, isNewest);
    item.sent = item.temporaryCut ?? limited;
    if (rules.guardBlanks !== "never") this.measureForGuard(item, limited);
  }

  /** A remembered cut replaces the text alone. */
  private withTextOf(variant: Variant, cut: Variant): Variant {
    if (variant.facts.images === cut.facts.images) return cut;
    return this.variants.derive(variant, retextEdit(cut.cause!, textsOf(this.variants.render(cut))));
  }

  /** The old context guard counts what it saves, but not what it adds where its placeholder outgrows a result. */
  private measureForGuard(item: PromptItem, variant: Variant): void {
    const size = this.guardSizeOfResult(item, variant);
    if (item.isShortened && !item.temporaryCut) item.sent = shortened(this.variants, variant, size, Infinity);
    item.guardSize = item.isShortened || item.temporaryCut ? Math.min(size, guardSizeOf(item.sent.facts)) : size;
  }

  /** The old context guard counts a result's `details` too, unless it has rewritten the result or is about to. */
  private guardSizeOfResult({ source, afterRound }: PromptItem, variant: Variant): number {
    const size = guardSizeOf(variant.facts);
    if (!source.showsDetails || variant !== afterRound) return size;
    const withDetails = size + RESULT_WEIGHT * this.variants.detailsLength(source.variant.entry);
    return withDetails > guardLimit(this.limits.window) ? size : withDetails;
  }
}

/** Whether a variant has the text of the one at a path. The guard can take a result's images and leave its text. */
function hasTextOf({ path, cause, source, facts }: Variant, other: string | null): boolean {
  if (path === other) return true;
  return (
    cause === "context-guard" &&
    source?.path === other &&
    source.facts.textLength === facts.textLength &&
    source.facts.textBlocks === facts.textBlocks
  );
}
