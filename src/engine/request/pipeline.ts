import { has, Trait, type Facts } from "../../transcript/facts";
import { textsOf } from "../../transcript/message";
import { cleanupEdit, holdsMedia } from "../edits/cleanup";
import { cutEdit, MIN_KEPT } from "../edits/cut";
import { guardEdit, guardLimit, guardSizeOf, RESULT_WEIGHT } from "../edits/guard";
import { noticeKindFor, type NoticeKind } from "../edits/notices";
import { dropEdit, replaceEdit, retextEdit, REWORD } from "../edits/replace";
import { shortened } from "../edits/shorten";
import { softTrimmer } from "../edits/soft-trim";
import { dropThinkingEdit } from "../edits/thinking";
import { resultTrimmer } from "../edits/result-trimming-edit";
import type { Edit, Form, Forms } from "../form";
import type { Layout } from "../history/layout";
import type { Projection } from "../history/memory";
import { isSummary } from "../history/strategy";
import type { Protection } from "../outcome";
import type { Rules } from "../rules";
import type { Settings } from "../settings";
import { toolFilter, type ToolFilter } from "../tool-filter";
import type { Cell } from "./cell";

const DROP_BY_LIMIT = dropEdit("history-limit");
const DROP_BY_STRATEGY = dropEdit("history-strategy");

/** The most text that one result may hold at prompt time. */
function resultCap(window: number, rules: Rules, settings: Settings): number {
  const configured = rules.resultCapConfigurable ? settings.toolResultMaxChars : null;
  const scaled = window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000;
  return Math.max(1, Math.min(4 * Math.floor(0.3 * window), configured ?? scaled));
}

/** Whether a form has the text of the form at a path. The guard can take a result's images and leave its text. */
function hasTextOf({ path, rule, source, facts }: Form, other: string | null): boolean {
  if (path === other) return true;
  return (
    rule === "context-guard" &&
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
  private readonly trimResult: ((form: Form) => Form) | null;
  private readonly clearEdits = new Map<string, Edit>();
  private usualLimits!: LimitEdits;
  private otherSessionLimits!: LimitEdits;

  constructor(
    readonly rules: Rules,
    readonly settings: Settings,
    readonly forms: Forms,
  ) {
    this.trimEditFor = softTrimmer(rules, settings.softTrim);
    this.refusesTool = toolFilter(settings.tools);
    this.cleanup = cleanupEdit(rules);
    this.dropThinking = dropThinkingEdit("all", rules);
    this.trimResult = settings.toolResultTrimming && resultTrimmer(settings.toolResultTrimming, forms);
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
  trimmed(form: Form): Form {
    return this.trimResult && form.facts.role === "toolResult" ? this.trimResult(form) : form;
  }

  /** A result after the cap for one result alone. */
  capped(form: Form): Form {
    const { cap } = this.limitsFor(form.facts);
    return cap ? this.forms.derive(form, cap) : form;
  }

  /** Works out all of a cell's forms. `inRound` says whether it lies where the draft's rounds have reached. */
  run(cell: Cell, layout: Layout, inRound: boolean): void {
    const { forms, rules } = this;
    const { position, form, memory } = cell.slot;
    let stored = form.facts.thinking && position < layout.thoughtlessTo ? forms.derive(form, this.dropThinking) : form;
    if (has(form.facts, Trait.reworded)) stored = forms.derive(stored, REWORD);
    const cleaned = position < layout.cleanedTo && holdsMedia(form.facts);
    cell.stored = stored;
    if (position < layout.droppedTo && !this.survivesDropping(form, position, layout)) {
      const drop = position < layout.limitedTo ? DROP_BY_LIMIT : DROP_BY_STRATEGY;
      cell.incoming = cell.gated = cell.sent = forms.derive(stored, drop);
      cell.isCandidate = cell.cutUnusable = cell.projectionLost = false;
    } else if (memory) {
      this.runResult(cell, layout, cleaned, inRound);
    } else {
      cell.sent = cleaned ? forms.derive(stored, this.cleanup) : stored;
      cell.incoming = cell.gated = rules.cleanupAt === "after-round" ? stored : cell.sent;
      if (rules.guardBlanks !== "never") cell.guardSize = guardSizeOf(cell.sent.facts);
    }
  }

  private survivesDropping({ facts }: Form, position: number, layout: Layout): boolean {
    return position === 0 && isSummary(facts) && (layout.limitedTo === 0 || this.rules.historyLimitKeepsSummary);
  }

  private runResult(cell: Cell, layout: Layout, cleaned: boolean, inRound: boolean): void {
    const { forms, rules } = this;
    const { position, memory } = cell.slot;
    const { firstSent, cut, strayTrim } = memory!;
    const lasting = rules.lastingProjections;

    let form = this.trimmed(cell.stored);
    if (cleaned && rules.cleanupAt !== "after-round") form = forms.derive(form, this.cleanup);
    cell.incoming = form;

    // What was remembered holds only for the text first sent. So OpenClaw un-prunes a result when cleanup changes it.
    const holds = !lasting || (firstSent ?? form.path) === form.path;
    if (cell.projection && (holds || cell.justProjected)) form = strayTrim ?? this.project(form, cell.projection);
    else if (lasting && holds && cut) form = cut;
    cell.gated = form;

    const { guard, cap, capOfNewest } = this.limitsFor(form.facts);
    if (guard) form = forms.derive(form, guard);
    if (cleaned && rules.cleanupAt !== "run-start") form = forms.derive(form, this.cleanup);
    cell.arrivesAs = lasting ? cell.incoming.path : form.path;
    const cutFits =
      !lasting && cut !== null && hasTextOf(form, firstSent) && form.facts.textBlocks === cut.facts.textBlocks;
    cell.cutUnusable = !lasting && cut !== null && !cutFits;
    if (cutFits) form = this.withTextOf(form, cut);
    if (cap) form = forms.derive(form, firstSent === null && position >= layout.trailingFrom ? capOfNewest! : cap);
    cell.sent = cell.squeezed ?? form;
    if (rules.guardBlanks !== "never") this.measureForGuard(cell, form);
    cell.projectionLost =
      lasting && cell.projection !== null && cell.gated === cell.incoming && cell.sent.rule === "cleanup";

    const alreadyCleared = lasting && cell.projection?.mode === "hard";
    cell.isCandidate = inRound && !alreadyCleared && !this.exemption(cell.incoming.facts);
    cell.isClearable = position < layout.clearableTo && !this.refusesTool(form.facts.toolName);
  }

  /** A remembered cut replaces the text alone. */
  private withTextOf(form: Form, cut: Form): Form {
    if (form.facts.images === cut.facts.images) return cut;
    return this.forms.derive(form, retextEdit(cut.rule!, textsOf(this.forms.render(cut))));
  }

  private project(form: Form, projection: Projection): Form {
    const edit = projection.mode === "soft" ? this.trimEditFor(form.facts) : this.clearEdit(projection.placeholder);
    return edit ? this.forms.derive(form, edit) : form;
  }

  private clearEdit(placeholder: string): Edit {
    let edit = this.clearEdits.get(placeholder);
    if (!edit) this.clearEdits.set(placeholder, (edit = replaceEdit("hard-clear", placeholder)));
    return edit;
  }

  /** The guard counts what it saves, but not what it adds where its placeholder is longer than the result. */
  private measureForGuard(cell: Cell, form: Form): void {
    const size = this.guardSizeOfResult(cell, form);
    if (cell.shortened && !cell.squeezed) cell.sent = shortened(this.forms, form, size, Infinity);
    cell.guardSize = cell.shortened || cell.squeezed ? Math.min(size, guardSizeOf(cell.sent.facts)) : size;
  }

  /** A result's `details` count too, unless the guard has rewritten the result or they would make it do so. */
  private guardSizeOfResult({ slot, gated }: Cell, form: Form): number {
    const size = guardSizeOf(form.facts);
    if (!slot.showsDetails || form !== gated) return size;
    const withDetails = size + RESULT_WEIGHT * this.forms.detailsLength(slot.form.entry);
    return withDetails > guardLimit(this.window) ? size : withDetails;
  }
}

/** Whether size limits go easy on the results that the model is about to read for the first time. */
export const sparesNewest = (rules: Rules): boolean =>
  rules.budgetCuts === "sent-first" || rules.budgetCuts === "unsent-and-settled";
