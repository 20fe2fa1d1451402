import type { Edit, Variant, VariantCache } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import type { Settings } from "../settings";
import { CHARS_PER_TOKEN } from "../size";
import { cutEdit, MIN_KEPT } from "./cut";
import { guardEdit } from "./guard";
import { noticeKindFor, type NoticeKind } from "./notices";

/** The result cap: the most text that one result may hold. It grows with the window, and never passes 30% of it. */
function resultCap(window: number, rules: Rules, settings: Settings): number {
  const configured = rules.resultCapConfigurable ? settings.toolResultMaxChars : null;
  const usual = window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000;
  return Math.max(1, Math.min(CHARS_PER_TOKEN * Math.floor(0.3 * window), configured ?? usual));
}

/** The result budget: the most text that all results may hold together. */
const resultBudget = (window: number, cap: number, rules: Rules): number =>
  Math.max(4 * cap, rules.budgetScalesWithWindow ? 2 * window : 0);

/** Whether size limits go easy on the results that the model is about to read for the first time. */
const sparesNewest = (rules: Rules): boolean =>
  rules.budgetCuts === "sent-first" || rules.budgetCuts === "unsent-and-settled";

/** Each is null where a release has no such limit. */
type LimitEdits = Record<"guard" | "cap" | "capOfNewest", Edit | null>;

/** The size limits for one window. They hold at every request, with pruning on or off. */
export class ResultLimits {
  readonly cap: number;
  readonly budget: number;
  private readonly usual: LimitEdits;
  private readonly fromOtherSession: LimitEdits;

  constructor(
    readonly window: number,
    private readonly rules: Rules,
    settings: Settings,
    private readonly variants: VariantCache,
  ) {
    this.cap = resultCap(window, rules, settings);
    this.budget = resultBudget(window, this.cap, rules);
    this.usual = this.editsEndingIn(rules.notice);
    this.fromOtherSession = rules.sessionsSendNotice ? this.editsEndingIn("other-session") : this.usual;
  }

  /** A result after the context guard, which shrinks one that would take about half the window by itself. */
  guarded(result: Variant): Variant {
    const { guard } = this.editsFor(result);
    return guard ? this.variants.derive(result, guard) : result;
  }

  /** A result after the result cap. */
  capped(result: Variant, isNewest = false): Variant {
    const { cap, capOfNewest } = this.editsFor(result);
    return cap ? this.variants.derive(result, isNewest ? capOfNewest! : cap) : result;
  }

  private editsFor({ facts }: Variant): LimitEdits {
    return noticeKindFor(facts.toolName, this.rules) === "other-session" ? this.fromOtherSession : this.usual;
  }

  private editsEndingIn(notice: NoticeKind): LimitEdits {
    const { rules, window } = this;
    const capKeeping = (minKept: number): Edit | null =>
      rules.truncation === "none" ? null : cutEdit("result-cap", rules, this.cap, minKept, notice);
    const cap = capKeeping(0);
    const guard = rules.guard === "none" ? null : guardEdit(rules, window, notice);
    return { guard, cap, capOfNewest: sparesNewest(rules) ? capKeeping(MIN_KEPT) : cap };
  }
}
