import type { Facts } from "../../transcript/facts";
import type { Snapshot } from "../../transcript/model";
import { retextEdit } from "../edits/replace";
import { sameProjection, SOFT, type Projection } from "../history/memory";
import { DEFAULT_PLACEHOLDER } from "../settings";
import type { Draft } from "./draft";
import type { ProjectionChanges } from "./round";

/** Providers get call ids reduced to letters and digits, sometimes with a suffix, and keys can hold that form. */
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
  projectionOf: ((recorded: Projection | null, replayed: Projection | null, facts: Facts) => Projection | null) | null;
}

/** Makes a draft's projections and cuts those that a transcript recorded. */
export class SnapshotAdopter {
  private readonly keysOfRecords = new Map<string, string>();
  private readonly keysOfResults = new Map<Facts, [whole: string, short: string]>();

  /** Returns whether any projection had to change. */
  adopt(
    { snapshot, takesCuts, projectionOf }: Guidance,
    draft: Draft,
    results: readonly number[],
    changes: ProjectionChanges,
  ): boolean {
    const projections = new Map<string, Projection>();
    for (const { key, mode, placeholder = DEFAULT_PLACEHOLDER } of snapshot.pruned) {
      projections.set(this.keyOfRecord(key), mode === "soft" ? SOFT : { mode, placeholder });
    }
    const cuts = new Map(snapshot.cut.map(({ key, texts }) => [this.keyOfRecord(key), texts]));
    let firstCorrected = Infinity;
    for (const position of results) {
      const cell = draft.cells[position];
      const [key, shortKey] = this.keysOfResult(cell.slot.form.facts);
      const texts = cuts.get(key) ?? cuts.get(shortKey);
      const memory = cell.slot.memory!;
      if (takesCuts && texts && memory.cut?.facts.textLength !== texts.join("").length) {
        const isCapped = cell.incoming.facts.textLength > draft.pipeline.resultCap;
        memory.cut = draft.pipeline.forms.derive(
          cell.incoming,
          retextEdit(isCapped ? "result-cap" : "result-budget", texts),
        );
        draft.reproject(cell);
      }
      if (!projectionOf) continue;
      const recorded = projections.get(key) ?? projections.get(shortKey) ?? null;
      const wanted = projectionOf(recorded, cell.projection, cell.slot.form.facts);
      // A short result can be cleared, but never trimmed.
      const isTooShort = wanted === SOFT && wanted !== recorded && !draft.pipeline.trimEditFor(cell.incoming.facts);
      const projection = isTooShort ? null : wanted;
      if (sameProjection(cell.projection, projection)) continue;
      changes.set(draft, cell, projection);
      firstCorrected = Math.min(firstCorrected, position);
    }
    draft.retrimFrom = Math.min(draft.retrimFrom, firstCorrected);
    draft.clears.retreatTo(firstCorrected);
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
