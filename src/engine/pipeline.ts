import { has, Trait, type Facts } from "../transcript/facts";
import { textsOf } from "../transcript/message";
import { isSummary } from "./comparisons/history-strategy";
import { resultTrimmer } from "./comparisons/result-trimming-edit";
import type { Boundaries } from "./history/boundaries";
import { cleanupEdit, holdsMedia } from "./history/cleanup";
import type { PruneMark } from "./history/result-state";
import { dropThinkingEdit } from "./history/thinking";
import { cutEdit, MIN_KEPT } from "./limits/cut";
import { guardEdit, guardLimit, guardSizeOf, RESULT_WEIGHT } from "./limits/guard";
import { noticeKindFor, type NoticeKind } from "./limits/notices";
import { shortened } from "./old-releases/shorten";
import { dropEdit, replaceEdit, retextEdit, REWORD } from "./prompt/edits";
import type { PromptItem } from "./prompt/item";
import type { Edit, Variant, VariantCache } from "./prompt/variant";
import type { Rules } from "./releases/rules";
import { softTrimmer } from "./round/soft-trim";
import { toolFilter, type ToolFilter } from "./round/tool-filter";
import type { Settings } from "./settings";
import type { Protection } from "./types";

const DROP_BY_LIMIT = dropEdit("history-limit");
const DROP_BY_STRATEGY = dropEdit("history-strategy");

/** The most text that one result may hold at prompt time. */
function resultCap(window: number, rules: Rules, settings: Settings): number {
  const configured = rules.resultCapConfigurable ? settings.toolResultMaxChars : null;
  const scaled = window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000;
  return Math.max(1, Math.min(4 * Math.floor(0.3 * window), configured ?? scaled));
}

/** Whether a variant has the text of the variant at a path. The guard can take a result's images and leave its text. */
function hasTextOf({ path, cause, source, facts }: Variant, other: string | null): boolean {
  if (path === other) return true;
  return (
    cause === "context-guard" &&
    source?.path === other &&
    source.facts.textLength === facts.textLength &&
    source.facts.textBlocks === facts.textBlocks
  );
}

/** The edits that hold one result within the size limits. Null where a release has no such limit. */
interface LimitEdits {
  guard: Edit | null;
  cap: Edit | null;
  capOfNewest: Edit | null;
}

/** The steps that take one message from the history to the wire, in a release's order. */
export class Pipeline {
  window = 0;
  resultCap = 0;
  readonly trimEditFor: (facts: Facts) => Edit | null;

  private readonly refusesTool: ToolFilter;
  private readonly cleanup: Edit;
  private readonly dropThinking: Edit;
  private readonly trimResult: ((variant: Variant) => Variant) | null;
  private readonly clearEdits = new Map<string, Edit>();
  private usualLimits!: LimitEdits;
  private otherSessionLimits!: LimitEdits;

  constructor(
    readonly rules: Rules,
    readonly settings: Settings,
    readonly variants: VariantCache,
  ) {
    this.trimEditFor = softTrimmer(rules, settings.softTrim);
    this.refusesTool = toolFilter(settings.tools);
    this.cleanup = cleanupEdit(rules);
    this.dropThinking = dropThinkingEdit("all", rules);
    this.trimResult = settings.toolResultTrimming && resultTrimmer(settings.toolResultTrimming, variants);
  }

  setWindow(window: number): void {
    const { rules } = this;
    this.window = window;
    this.resultCap = resultCap(window, rules, this.settings);
    this.usualLimits = this.limitEdits(rules.notice);
    this.otherSessionLimits = rules.sessionsSendNotice ? this.limitEdits("other-session") : this.usualLimits;
  }

  private limitEdits(noticeKind: NoticeKind): LimitEdits {
    const { rules, window } = this;
    const capTo = (minKept: number): Edit | null =>
      rules.truncation === "none" ? null : cutEdit("result-cap", rules, this.resultCap, minKept, noticeKind);
    const cap = capTo(0);
    const guard = rules.guard === "none" ? null : guardEdit(rules, window, noticeKind);
    return { guard, cap, capOfNewest: sparesNewest(rules) ? capTo(MIN_KEPT) : cap };
  }

  private limitsFor({ toolName }: Facts): LimitEdits {
    return noticeKindFor(toolName, this.rules) === "other-session" ? this.otherSessionLimits : this.usualLimits;
  }

  /** Why a round leaves a result alone wherever it lies, or null. */
  exemption(facts: Facts): Protection | null {
    return (
      this.refusesTool(facts.toolName) ?? (facts.images > 0 && !this.rules.imageResultsPrunable ? "holds-image" : null)
    );
  }

  /** A message after `toolResultTrimming`, which comes before everything else. */
  withResultTrimming(variant: Variant): Variant {
    return this.trimResult && variant.facts.role === "toolResult" ? this.trimResult(variant) : variant;
  }

  /** A result after the cap for one result alone. */
  capped(variant: Variant): Variant {
    const { cap } = this.limitsFor(variant.facts);
    return cap ? this.variants.derive(variant, cap) : variant;
  }

  /** Works out all of a item's variants. `inRound` says whether it lies where the builder's rounds have reached. */
  run(item: PromptItem, boundaries: Boundaries, inRound: boolean): void {
    const { variants, rules } = this;
    const { position, variant, resultState } = item.source;
    let stored =
      variant.facts.thinking && position < boundaries.thinkingDroppedTo
        ? variants.derive(variant, this.dropThinking)
        : variant;
    if (has(variant.facts, Trait.reworded)) stored = variants.derive(stored, REWORD);
    const cleaned = position < boundaries.cleanedTo && holdsMedia(variant.facts);
    item.stored = stored;
    if (position < boundaries.droppedTo && !this.survivesDropping(variant, position, boundaries)) {
      const drop = position < boundaries.limitedTo ? DROP_BY_LIMIT : DROP_BY_STRATEGY;
      item.beforeRound = item.afterRound = item.sent = variants.derive(stored, drop);
      item.isCandidate = item.cutUnusable = item.markLost = false;
    } else if (resultState) {
      this.runResult(item, boundaries, cleaned, inRound);
    } else {
      item.sent = cleaned ? variants.derive(stored, this.cleanup) : stored;
      item.beforeRound = item.afterRound = rules.cleanupAt === "after-round" ? stored : item.sent;
      if (rules.guardBlanks !== "never") item.guardSize = guardSizeOf(item.sent.facts);
    }
  }

  private survivesDropping({ facts }: Variant, position: number, boundaries: Boundaries): boolean {
    return position === 0 && isSummary(facts) && (boundaries.limitedTo === 0 || this.rules.historyLimitKeepsSummary);
  }

  private runResult(item: PromptItem, boundaries: Boundaries, cleaned: boolean, inRound: boolean): void {
    const { variants, rules } = this;
    const { position, resultState } = item.source;
    const { firstSent, cut, strayTrim } = resultState!;
    const lasting = rules.lastingProjections;

    let variant = this.withResultTrimming(item.stored);
    if (cleaned && rules.cleanupAt !== "after-round") variant = variants.derive(variant, this.cleanup);
    item.beforeRound = variant;

    // What was remembered holds only for the text first sent. So OpenClaw un-prunes a result when cleanup changes it.
    const holds = !lasting || (firstSent ?? variant.path) === variant.path;
    if (item.mark && (holds || item.justMarked)) variant = strayTrim ?? this.project(variant, item.mark);
    else if (lasting && holds && cut) variant = cut;
    item.afterRound = variant;

    const { guard, cap, capOfNewest } = this.limitsFor(variant.facts);
    if (guard) variant = variants.derive(variant, guard);
    if (cleaned && rules.cleanupAt !== "run-start") variant = variants.derive(variant, this.cleanup);
    item.arrivesAs = lasting ? item.beforeRound.path : variant.path;
    const cutFits =
      !lasting && cut !== null && hasTextOf(variant, firstSent) && variant.facts.textBlocks === cut.facts.textBlocks;
    item.cutUnusable = !lasting && cut !== null && !cutFits;
    if (cutFits) variant = this.withTextOf(variant, cut);
    if (cap)
      variant = variants.derive(
        variant,
        firstSent === null && position >= boundaries.trailingFrom ? capOfNewest! : cap,
      );
    item.sent = item.temporaryCut ?? variant;
    if (rules.guardBlanks !== "never") this.measureForGuard(item, variant);
    item.markLost =
      lasting && item.mark !== null && item.afterRound === item.beforeRound && item.sent.cause === "cleanup";

    const alreadyCleared = lasting && item.mark?.mode === "hard";
    item.isCandidate = inRound && !alreadyCleared && !this.exemption(item.beforeRound.facts);
    item.isClearable = position < boundaries.clearableTo && !this.refusesTool(variant.facts.toolName);
  }

  /** A remembered cut replaces the text alone. */
  private withTextOf(variant: Variant, cut: Variant): Variant {
    if (variant.facts.images === cut.facts.images) return cut;
    return this.variants.derive(variant, retextEdit(cut.cause!, textsOf(this.variants.render(cut))));
  }

  private project(variant: Variant, mark: PruneMark): Variant {
    const edit = mark.mode === "soft" ? this.trimEditFor(variant.facts) : this.clearEdit(mark.placeholder);
    return edit ? this.variants.derive(variant, edit) : variant;
  }

  private clearEdit(placeholder: string): Edit {
    let edit = this.clearEdits.get(placeholder);
    if (!edit) this.clearEdits.set(placeholder, (edit = replaceEdit("hard-clear", placeholder)));
    return edit;
  }

  /** The guard counts what it saves, but not what it adds where its placeholder is longer than the result. */
  private measureForGuard(item: PromptItem, variant: Variant): void {
    const size = this.guardSizeOfResult(item, variant);
    if (item.shortened && !item.temporaryCut) item.sent = shortened(this.variants, variant, size, Infinity);
    item.guardSize = item.shortened || item.temporaryCut ? Math.min(size, guardSizeOf(item.sent.facts)) : size;
  }

  /** A result's `details` count too, unless the guard has rewritten the result or they would make it do so. */
  private guardSizeOfResult({ source, afterRound }: PromptItem, variant: Variant): number {
    const size = guardSizeOf(variant.facts);
    if (!source.showsDetails || variant !== afterRound) return size;
    const withDetails = size + RESULT_WEIGHT * this.variants.detailsLength(source.variant.entry);
    return withDetails > guardLimit(this.window) ? size : withDetails;
  }
}

/** Whether size limits go easy on the results that the model is about to read for the first time. */
export const sparesNewest = (rules: Rules): boolean =>
  rules.budgetCuts === "sent-first" || rules.budgetCuts === "unsent-and-settled";
