import { has, Trait, type Facts } from "../transcript/facts";
import { isSummary } from "./comparisons/history-strategy";
import { resultTrimmer } from "./comparisons/result-trimming-edit";
import type { Boundaries } from "./history/boundaries";
import { cleanupEdit, holdsMedia } from "./history/cleanup";
import type { PruneMark } from "./history/result-state";
import { dropThinkingEdit } from "./history/thinking";
import { ResultLimits } from "./limits/result-limits";
import { dropEdit, replaceEdit, REWORD } from "./prompt/edits";
import type { PromptItem } from "./prompt/item";
import type { Edit, Variant, VariantCache } from "./prompt/variant";
import type { Rules } from "./releases/rules";
import { softTrimmer } from "./round/soft-trim";
import { toolFilter, type ToolFilter } from "./round/tool-filter";
import type { Settings } from "./settings";
import type { Protection } from "./types";

const DROP_BY_LIMIT = dropEdit("history-limit");
const DROP_BY_STRATEGY = dropEdit("history-strategy");

/** The edits that take one message from the history into the prompt, in the order of 2026.9.2 and later. */
export class Pipeline {
  limits!: ResultLimits;
  /** The edit with which a round would trim a result, or null if the result is short and holds no image. */
  readonly softTrimFor: (facts: Facts) => Edit | null;

  protected readonly cleanup: Edit;
  private readonly refusesTool: ToolFilter;
  private readonly dropThinking: Edit;
  private readonly trimResult: ((variant: Variant) => Variant) | null;
  private readonly hardClears = new Map<string, Edit>();

  constructor(
    readonly rules: Rules,
    readonly settings: Settings,
    readonly variants: VariantCache,
  ) {
    this.softTrimFor = softTrimmer(rules, settings.softTrim);
    this.refusesTool = toolFilter(settings.tools);
    this.cleanup = cleanupEdit(rules);
    this.dropThinking = dropThinkingEdit("all", rules);
    this.trimResult = settings.toolResultTrimming && resultTrimmer(settings.toolResultTrimming, variants);
  }

  setWindow(window: number): void {
    this.limits = new ResultLimits(window, this.rules, this.settings, this.variants);
  }

  /** Works out an item's variant at every step. */
  run(item: PromptItem, boundaries: Boundaries): void {
    const { variants } = this;
    const { position, variant, resultState } = item.source;
    const dropsThinking = variant.facts.thinking && position < boundaries.thinkingDroppedTo;
    item.stored = dropsThinking ? variants.derive(variant, this.dropThinking) : variant;
    if (has(variant.facts, Trait.reworded)) item.stored = variants.derive(item.stored, REWORD);

    const isCleaned = position < boundaries.cleanedTo && holdsMedia(variant.facts);
    if (position < boundaries.droppedTo && !this.survivesDropping(item, boundaries)) {
      const drop = position < boundaries.limitedTo ? DROP_BY_LIMIT : DROP_BY_STRATEGY;
      item.beforeRound = item.afterRound = item.sent = variants.derive(item.stored, drop);
      item.isPrunable = item.cutUnusable = item.markLost = false;
    } else if (resultState) {
      this.runResult(item, isCleaned, resultState.firstSent === null && position >= boundaries.trailingFrom);
      const isClearedForGood = this.rules.roundsLast && item.mark?.mode === "hard";
      item.isPrunable = item.isUnprotected && !isClearedForGood && !this.exemption(item.beforeRound.facts);
      item.isClearable = position < boundaries.clearableTo && !this.refusesTool(variant.facts.toolName);
    } else {
      this.runMessage(item, isCleaned);
    }
  }

  protected runMessage(item: PromptItem, isCleaned: boolean): void {
    item.beforeRound = item.afterRound = item.sent = this.cleaned(item.stored, isCleaned);
  }

  /** Cleanup, then what rounds did, then the limits on one result. `isNewest`: the model is about to read it first. */
  protected runResult(item: PromptItem, isCleaned: boolean, isNewest: boolean): void {
    const { firstSent, cut, markedText } = item.source.resultState!;
    const incoming = (item.beforeRound = this.cleaned(this.withResultTrimming(item.stored), isCleaned));
    item.arrivesAs = incoming.path;

    // OpenClaw remembers a mark or a cut only for the text first sent, so it un-prunes a result that cleanup changes.
    const isRemembered = (firstSent ?? incoming.path) === incoming.path;
    if (item.mark && (isRemembered || item.justMarked))
      item.afterRound = markedText ?? this.pruned(incoming, item.mark);
    else item.afterRound = isRemembered && cut ? cut : incoming;

    const limited = this.limits.capped(this.cleaned(this.limits.guarded(item.afterRound), isCleaned), isNewest);
    item.sent = item.temporaryCut ?? limited;
    item.markLost = item.mark !== null && item.afterRound === incoming && item.sent.cause === "cleanup";
  }

  /** A result as a round's mark leaves it: soft-trimmed, or hard-cleared to its placeholder. */
  protected pruned(variant: Variant, mark: PruneMark): Variant {
    const edit = mark.mode === "soft" ? this.softTrimFor(variant.facts) : this.hardClearTo(mark.placeholder);
    return edit ? this.variants.derive(variant, edit) : variant;
  }

  protected cleaned(variant: Variant, isCleaned: boolean): Variant {
    return isCleaned ? this.variants.derive(variant, this.cleanup) : variant;
  }

  /** Why a round leaves a result alone wherever it lies, or null. */
  exemption(facts: Facts): Protection | null {
    const holdsImage = facts.images > 0 && !this.rules.imageResultsPrunable;
    return this.refusesTool(facts.toolName) ?? (holdsImage ? "holds-image" : null);
  }

  /** A message after the comparison `toolResultTrimming`, which comes before everything else. */
  withResultTrimming(variant: Variant): Variant {
    return this.trimResult && variant.facts.role === "toolResult" ? this.trimResult(variant) : variant;
  }

  /** A leading summary stays when older messages are dropped, though not under the history limit of older releases. */
  private survivesDropping({ source: { position, variant } }: PromptItem, { limitedTo }: Boundaries): boolean {
    return position === 0 && isSummary(variant.facts) && (limitedTo === 0 || this.rules.historyLimitKeepsSummary);
  }

  private hardClearTo(placeholder: string): Edit {
    let edit = this.hardClears.get(placeholder);
    if (!edit) this.hardClears.set(placeholder, (edit = replaceEdit("hard-clear", placeholder)));
    return edit;
  }
}
