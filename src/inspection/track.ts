import { firstIndex } from "../engine/history/search";
import { requestsOnBranch } from "../transcript/branches";
import type { Request, Transcript } from "../transcript/model";

/** The requests being stepped through: all of a transcript's, or those of one branch. */
export class Track {
  readonly requests: readonly Request[];
  private times: Float64Array | null = null;

  constructor(transcript: Transcript, branch: number | null) {
    const isLeaf = branch !== null && branch in transcript.entries;
    this.requests = isLeaf
      ? requestsOnBranch(transcript, branch).sort((a, b) => a.index - b.index)
      : transcript.requests;
  }

  /** The place of a request, or of the next one on the track. Null means the last. -1 on an empty track. */
  positionOf(request: number | null): number {
    const { requests } = this;
    return Math.min(
      requests.length - 1,
      firstIndex(requests.length, (i) => requests[i].index >= (request ?? Infinity)),
    );
  }

  find(request: number | null): Request | undefined {
    return this.requests[this.positionOf(request)];
  }

  /** Start times, held from running backwards so that they can be an axis. */
  get startTimes(): Float64Array {
    let latest = this.requests.find(({ startedAt }) => startedAt > 0)?.startedAt ?? 0;
    return (this.times ??= Float64Array.from(this.requests, ({ startedAt }) => (latest = Math.max(latest, startedAt))));
  }
}
