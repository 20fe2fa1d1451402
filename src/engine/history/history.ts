import { has, Trait } from "../../transcript/facts";
import { firstIndex } from "../../util/first-index";
import { sameVariant, type Variant, type VariantCache } from "../prompt/variant";
import type { RepairStyle } from "../releases/repair-style";
import type { Rules } from "../releases/rules";
import { RESTORE_IMAGES } from "./cleanup";
import { Repairer, type RestPoint } from "./repairs";
import { ParkedStates, type ResultState } from "./result-state";

/** One message of the history that a run holds, before anything is pruned. */
export interface HistoryItem {
  readonly position: number;
  /** Only that of a leading summary ever changes. */
  variant: Variant;
  readonly joinsPrevious: boolean;
  /** A result of the current run, whose `details` the context guard still sees. */
  readonly showsDetails: boolean;
  readonly resultsBefore: number;
  /** Set for tool results. */
  readonly resultState: ResultState | null;
}

/**
 * The history of the current run: the stored messages, repaired up to the run's incoming message and as they came
 * after it. A new run repairs only what follows the last rest point.
 */
export class History {
  readonly items: HistoryItem[] = [];
  /** Positions by role. Merged neighbours count once. */
  readonly users: number[] = [];
  readonly assistants: number[] = [];
  readonly results: number[] = [];
  /** Where each turn that has a reply starts, and where its first reply is. */
  readonly answeredTurns: { start: number; reply: number }[] = [];
  /** How many items are repaired. */
  settled = 0;
  /** The lowest position filled since the last request. */
  freshFrom = 0;

  private raw: Variant[] = [];
  private placed = 0;
  private readonly restPoints: RestPoint[] = [{ rawIndex: 0, pieces: 0 }];
  private readonly repairer: Repairer;
  private readonly parked = new ParkedStates();

  constructor(
    private readonly rules: Rules,
    private readonly variants: VariantCache,
  ) {
    this.repairer = new Repairer(rules, variants);
  }

  /** Takes another history's messages, and as much of its results' states as survives. */
  takeOver(earlier: History, keeps: Record<"sent" | "marks" | "markedTexts", boolean>): void {
    this.raw = earlier.raw;
    for (const position of earlier.results) {
      const state = earlier.items[position].resultState!;
      if (!keeps.sent) state.firstSent = state.cut = null;
      if (!keeps.marks) state.mark = null;
      if (!keeps.markedTexts) state.markedText = null;
      this.parked.park(state);
    }
  }

  append(message: Variant): void {
    this.raw.push(message);
  }

  /** Forgets the stored messages from `length` on. `settle` must follow. */
  rewind(length: number): void {
    this.raw.length = length;
    while (this.restPoints.length > 1 && this.restPoints.at(-1)!.rawIndex >= length) this.restPoints.pop();
  }

  /** Returns whether an item was changed. Without a rest point after it, `settle` makes that item anew. */
  replaceSummary(summary: Variant): boolean {
    this.raw[0] = summary;
    if (this.restPoints.at(-1)!.pieces === 0) return false;
    this.items[0].variant = summary;
    return true;
  }

  /** The index of the user message that starts a run: the last one that has no reply. Else the length. */
  incomingIndex(): number {
    for (let i = this.raw.length - 1; i >= 0; i--) {
      const { facts } = this.raw[i];
      if (facts.role === "user") return i;
      if (facts.role === "assistant" && !has(facts, Trait.mirror)) break;
    }
    return this.raw.length;
  }

  /** Repairs the first `count` stored messages. `anew` gives every item a new life, as when the model changes. */
  settle(count: number, style: RepairStyle, anew: boolean): void {
    if (anew) {
      this.restPoints.length = 1;
      this.truncate(0);
    }
    while (this.restPoints.length > 1 && this.restPoints.at(-1)!.rawIndex >= count) this.restPoints.pop();
    const start = this.restPoints.at(-1)!;
    this.repairer.style = style;
    const { pieces, rest } = this.repairer.run(this.raw, start.rawIndex, count);
    let kept = 0;
    for (; kept < pieces.length; kept++) {
      const item = this.items[start.pieces + kept];
      const { variant, joinsPrevious } = pieces[kept];
      if (!item || item.showsDetails || item.joinsPrevious !== joinsPrevious || !sameVariant(item.variant, variant))
        break;
    }
    this.truncate(start.pieces + kept);
    for (; kept < pieces.length; kept++) this.push(pieces[kept].variant, pieces[kept].joinsPrevious, false);
    if (rest && rest.rawIndex > start.rawIndex) {
      this.restPoints.push({ rawIndex: rest.rawIndex, pieces: start.pieces + rest.pieces });
    }
    this.settled = this.items.length;
    this.placed = count;
  }

  /** Takes on the messages that the run has produced, as they are. */
  catchUp(): void {
    const countsDetails = this.rules.guardCountsDetails && this.rules.guardBlanks !== "never";
    for (; this.placed < this.raw.length; this.placed++) {
      const variant = this.raw[this.placed];
      // The Gateway writes its mirrors to the transcript behind the run's back.
      if (has(variant.facts, Trait.mirror)) continue;
      const received = this.rules.imagesLastOneRun ? this.variants.derive(variant, RESTORE_IMAGES) : variant;
      this.push(received, false, countsDetails && has(variant.facts, Trait.details));
    }
  }

  /** The states of all its results, once it has caught up. */
  resultStates(): ResultState[] {
    this.catchUp();
    return this.results.map((position) => this.items[position].resultState!);
  }

  requestMade(): void {
    this.freshFrom = this.items.length;
    this.parked.clear();
  }

  /** Starts every result afresh, as a session reset does. */
  forgetResults(): void {
    this.restPoints.length = 1;
    this.truncate(0);
    this.parked.clear();
  }

  private push(variant: Variant, joinsPrevious: boolean, showsDetails: boolean): void {
    const position = this.items.length;
    const { role } = variant.facts;
    const resultState = role === "toolResult" ? this.resultStateOf(variant) : null;
    this.items.push({
      position,
      variant,
      joinsPrevious,
      showsDetails,
      resultsBefore: this.results.length,
      resultState,
    });
    if (role === "toolResult") this.results.push(position);
    if (joinsPrevious) return;
    if (role === "user") this.users.push(position);
    if (role !== "assistant") return;
    this.assistants.push(position);
    const start = this.users.at(-1) ?? this.results[0];
    if (start !== undefined && this.answeredTurns.at(-1)?.start !== start)
      this.answeredTurns.push({ start, reply: position });
  }

  private resultStateOf(variant: Variant): ResultState {
    return this.parked.take(variant) ?? { original: variant, firstSent: null, mark: null, markedText: null, cut: null };
  }

  private truncate(length: number): void {
    const { items } = this;
    if (length >= items.length) return;
    for (let position = length; position < items.length; position++) {
      const { resultState } = items[position];
      if (resultState && resultState.firstSent !== null) this.parked.park(resultState);
    }
    items.length = length;
    for (const positions of [this.users, this.assistants, this.results])
      positions.length = firstIndex(positions.length, (i) => positions[i] >= length);
    while ((this.answeredTurns.at(-1)?.reply ?? -1) >= length) this.answeredTurns.pop();
    this.freshFrom = Math.min(this.freshFrom, length);
  }
}
