import type { Facts } from "../../transcript/facts";
import type { Snapshot } from "../../transcript/model";
import { sameMark, SOFT, type PruneMark } from "../history/result-state";
import type { PromptBuilder } from "../prompt/builder";
import { retextEdit } from "../prompt/edits";
import type { PromptItem } from "../prompt/item";
import type { PrunableResults } from "../prompt/prunable-results";
import { DEFAULT_PLACEHOLDER } from "../settings";
import type { RoundMismatch, Verdict } from "../types";
import { SnapshotKeys } from "./snapshot-keys";

/** What a result is sent as, given the mark that the record gives it and the one that the rules gave it. */
export type MarkChoice = (recorded: PruneMark | null, replayed: PruneMark | null, facts: Facts) => PruneMark | null;

/** A request's snapshot, and how far it overrules the settings. */
export interface Guidance {
  snapshot: Snapshot;
  /** It holds even where the settings allow no round at all. */
  isBinding: boolean;
  /** A round ran here, so the pause was long enough whatever ttl is assumed. */
  waivesTtl: boolean;
  takesCuts: boolean;
  /** Null leaves rounds to the rules. */
  markOf: MarkChoice | null;
}

export interface Followed {
  isRecorded: boolean;
  /** "earlier-round": the snapshot only took back a mark from before this request. */
  correction: RoundMismatch["kind"] | "earlier-round" | null;
}

/** Where a preview's settings allow no round, the record can still take back one that the rules gave in vain. */
const onlyRemoving =
  (markOf: MarkChoice): MarkChoice =>
  (recorded, replayed, facts) =>
    markOf(recorded, replayed, facts) && replayed;

/** Makes a prompt's marks and cuts those that the transcript recorded. */
export class SnapshotFollower {
  private readonly keys = new SnapshotKeys();
  private latest: Snapshot | null = null;

  /** To be called when the history has changed under the latest snapshot. */
  forget(): void {
    this.latest = null;
  }

  /** Null if there was nothing to check: the snapshot is the one already followed, and the rules ran no round. */
  follow(
    guidance: Guidance,
    skipped: Verdict | null,
    results: PrunableResults,
    positions: readonly number[],
  ): Followed | null {
    const { snapshot, isBinding, waivesTtl, takesCuts, markOf } = guidance;
    if (skipped && snapshot === this.latest && !waivesTtl) return null;
    this.latest = snapshot;
    const changesAnything = (): boolean => Object.values(results.count()).some(Boolean);
    const wasExpected = changesAnything();

    if (takesCuts && snapshot.cut.length > 0) this.takeCuts(snapshot, results.prompt, positions);
    const isBarred = !isBinding && skipped !== null && skipped !== "below-threshold";
    const isCorrected =
      markOf && this.takeMarks(snapshot, isBarred ? onlyRemoving(markOf) : markOf, results, positions);
    if (!isCorrected) return { isRecorded: isBinding, correction: null };
    if (changesAnything())
      return { isRecorded: isBinding, correction: wasExpected ? "different-round" : "unexpected-round" };
    return { isRecorded: isBinding, correction: wasExpected ? "missing-round" : "earlier-round" };
  }

  private takeCuts({ cut }: Snapshot, prompt: PromptBuilder, positions: readonly number[]): void {
    const textsOf = this.keys.lookUp(cut);
    for (const position of positions) {
      const item = prompt.items[position];
      const texts = textsOf(item.source.variant.facts)?.texts;
      const state = item.source.resultState!;
      if (!texts || state.cut?.facts.textLength === texts.join("").length) continue;
      const cause = item.beforeRound.facts.textLength > prompt.pipeline.limits.cap ? "result-cap" : "result-budget";
      state.cut = prompt.pipeline.variants.derive(item.beforeRound, retextEdit(cause, texts));
      prompt.updateAfterRound(item);
    }
  }

  /** Returns whether any mark had to change. */
  private takeMarks(
    { pruned }: Snapshot,
    markOf: MarkChoice,
    results: PrunableResults,
    positions: readonly number[],
  ): boolean {
    const { items, pipeline } = results.prompt;
    const prunedOf = this.keys.lookUp(pruned);
    // A short result can be cleared, but never trimmed.
    const isTrimmable = (item: PromptItem): boolean => pipeline.softTrimFor(item.beforeRound.facts) !== null;
    let firstCorrected = Infinity;
    for (const position of positions) {
      const item = items[position];
      const { facts } = item.source.variant;
      const recorded = markIn(prunedOf(facts));
      const wanted = markOf(recorded, item.mark, facts);
      const mark = wanted === SOFT && wanted !== recorded && !isTrimmable(item) ? null : wanted;
      if (sameMark(item.mark, mark)) continue;
      results.setMark(item, mark);
      firstCorrected = Math.min(firstCorrected, position);
    }
    results.invalidateFrom(firstCorrected);
    return firstCorrected !== Infinity;
  }
}

function markIn(pruned: Snapshot["pruned"][number] | undefined): PruneMark | null {
  if (!pruned) return null;
  return pruned.mode === "soft" ? SOFT : { mode: "hard", placeholder: pruned.placeholder ?? DEFAULT_PLACEHOLDER };
}
