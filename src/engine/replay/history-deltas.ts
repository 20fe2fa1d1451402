import type { Snapshot, Transcript } from "../../transcript/model";
import type { Variant, VariantCache } from "../prompt/variant";
import { AncestorWalker, type Rewind } from "./ancestor-walker";
import { Lanes } from "./lanes";
import { hasFailed } from "./runs";

/** How the stored history changes from each request to the next. No setting affects it, so previews share it. */
export interface HistoryDeltas {
  /** Messages in the order in which they join the history. Those a compaction keeps come again after its summary. */
  readonly messages: Variant[];
  /** By request: where its new messages end, and what is taken back before they are added. */
  readonly ends: Int32Array;
  readonly rewinds: (Rewind | null)[];
  /** The lane whose history that changes. A request in another lane than the last always has a rewind. */
  readonly lanes: Int32Array;
  /** The newest snapshot among its ancestors. */
  readonly snapshots: (Snapshot | null)[];
  readonly startedAt: Float64Array;
  readonly failed: Uint8Array;
}

export function findHistoryDeltas(
  transcript: Transcript,
  variants: VariantCache,
  adoptsOrphans: boolean,
): HistoryDeltas {
  const { requests } = transcript;
  const deltas: HistoryDeltas = {
    messages: [],
    ends: new Int32Array(requests.length),
    rewinds: new Array(requests.length).fill(null),
    lanes: new Int32Array(requests.length),
    snapshots: new Array(requests.length).fill(null),
    startedAt: new Float64Array(requests.length),
    failed: new Uint8Array(requests.length),
  };
  const lanes = new Lanes(
    transcript.entries,
    (depths) => new AncestorWalker(transcript, adoptsOrphans, variants, deltas.messages, depths),
  );
  for (const request of requests) {
    const { index } = request;
    deltas.rewinds[index] = lanes.moveTo(request);
    deltas.lanes[index] = lanes.current;
    deltas.ends[index] = deltas.messages.length;
    deltas.snapshots[index] = lanes.walker.snapshot;
    deltas.startedAt[index] = request.startedAt;
    deltas.failed[index] = hasFailed(request) ? 1 : 0;
  }
  return deltas;
}
