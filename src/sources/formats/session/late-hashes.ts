import { has, resultKey, Trait } from "../../../transcript/facts";
import type { Entry, LateHash } from "../../../transcript/model";
import { stringOf } from "../../../util/json";
import type { StoredMarker } from "./markers";

/** Cleanup replaces an image once this many newer turns exist. */
const TURNS_UNTIL_CLEANUP = 3;

/** Collects the hashes that markers first give to results with media after cleanup could have changed their text. */
export class LateHashes {
  readonly found: LateHash[] = [];
  private readonly withMedia = new Map<string, { entry: Entry; turn: number; hash: string }>();
  private turn = 0;

  add(entry: Entry, marker: StoredMarker | null): void {
    const { facts } = entry;
    if (facts?.role === "user") this.turn++;
    if (facts?.role === "toolResult" && (facts.images > 0 || has(facts, Trait.mediaReference))) {
      this.withMedia.set(resultKey(facts), { entry, turn: this.turn, hash: "" });
    }
    const state = marker?.state;
    if (!state || state.kind === "damaged" || this.withMedia.size === 0) return;
    for (const { key, sourceHash } of state.kind === "delta" ? state.sent.set : state.sent) {
      const result = this.withMedia.get(stringOf(key));
      if (!result || result.hash === sourceHash) continue;
      result.hash = stringOf(sourceHash);
      if (this.turn - result.turn >= TURNS_UNTIL_CLEANUP) this.found.push({ entry: result.entry, hash: result.hash });
    }
  }
}
