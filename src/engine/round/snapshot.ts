import type { Facts } from "../../transcript/facts";
import type { Snapshot } from "../../transcript/model";
import { sameMark, SOFT, type PruneMark } from "../history/result-state";
import type { PromptBuilder } from "../prompt/builder";
import { retextEdit } from "../prompt/edits";
import { DEFAULT_PLACEHOLDER } from "../settings";
import type { ProjectionChanges } from "./round";

/** Providers get call ids reduced to letters and digits, sometimes with a suffix, and keys can hold that variant. */
const reduced = (id: string, timestamp: number | string): string =>
  `${id.replace(/[^A-Za-z0-9]/g, "").slice(0, 32)}:${timestamp}`;

const KEY = /^(?:fallback:)?tool:(.*?)(?::(\d+))?(?::(?:id|text):.*)?$/;

/** A request's snapshot, and how far it overrules the settings. */
export interface Guidance {
  snapshot: Snapshot;
  /** It holds even where the settings allow no round at all. */
  isBinding: boolean;
  /** A round ran here, so the pause was long enough whatever ttl is assumed. */
  waivesTtl: boolean;
  takesCuts: boolean;
  /** What a result is sent as, given the record and what the rules gave. Null leaves rounds to the rules. */
  markOf: ((recorded: PruneMark | null, replayed: PruneMark | null, facts: Facts) => PruneMark | null) | null;
}

/** Makes a builder's marks and cuts those that a transcript recorded. */
export class SnapshotAdopter {
  private readonly keysOfRecords = new Map<string, string>();
  private readonly keysOfResults = new Map<Facts, [whole: string, short: string]>();

  /** Returns whether any mark had to change. */
  adopt(
    { snapshot, takesCuts, markOf }: Guidance,
    builder: PromptBuilder,
    results: readonly number[],
    changes: ProjectionChanges,
  ): boolean {
    const marks = new Map<string, PruneMark>();
    for (const { key, mode, placeholder = DEFAULT_PLACEHOLDER } of snapshot.pruned) {
      marks.set(this.keyOfRecord(key), mode === "soft" ? SOFT : { mode, placeholder });
    }
    const cuts = new Map(snapshot.cut.map(({ key, texts }) => [this.keyOfRecord(key), texts]));
    let firstCorrected = Infinity;
    for (const position of results) {
      const item = builder.items[position];
      const [key, shortKey] = this.keysOfResult(item.source.variant.facts);
      const texts = cuts.get(key) ?? cuts.get(shortKey);
      const resultState = item.source.resultState!;
      if (takesCuts && texts && resultState.cut?.facts.textLength !== texts.join("").length) {
        const isCapped = item.beforeRound.facts.textLength > builder.pipeline.resultCap;
        resultState.cut = builder.pipeline.variants.derive(
          item.beforeRound,
          retextEdit(isCapped ? "result-cap" : "result-budget", texts),
        );
        builder.reproject(item);
      }
      if (!markOf) continue;
      const recorded = marks.get(key) ?? marks.get(shortKey) ?? null;
      const wanted = markOf(recorded, item.mark, item.source.variant.facts);
      // A short result can be cleared, but never trimmed.
      const isTooShort =
        wanted === SOFT && wanted !== recorded && !builder.pipeline.trimEditFor(item.beforeRound.facts);
      const mark = isTooShort ? null : wanted;
      if (sameMark(item.mark, mark)) continue;
      changes.set(builder, item, mark);
      firstCorrected = Math.min(firstCorrected, position);
    }
    builder.retrimFrom = Math.min(builder.retrimFrom, firstCorrected);
    builder.clears.retreatTo(firstCorrected);
    return firstCorrected !== Infinity;
  }

  private keyOfRecord(key: string): string {
    let known = this.keysOfRecords.get(key);
    if (known === undefined) {
      const [, id = "", timestamp = 0] = KEY.exec(key) ?? [];
      this.keysOfRecords.set(key, (known = reduced(id, timestamp)));
    }
    return known;
  }

  /** OpenAI's Responses API has ids of two parts with a bar between them, and a key may hold the first alone. */
  private keysOfResult(facts: Facts): [whole: string, short: string] {
    let known = this.keysOfResults.get(facts);
    if (known === undefined) {
      const { toolCallId, timestamp } = facts;
      const whole = reduced(toolCallId, timestamp);
      const bar = toolCallId.indexOf("|");
      this.keysOfResults.set(facts, (known = [whole, bar < 0 ? whole : reduced(toolCallId.slice(0, bar), timestamp)]));
    }
    return known;
  }
}
