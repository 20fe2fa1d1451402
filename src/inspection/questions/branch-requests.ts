import { Ancestry } from "../../transcript/ancestry";
import { listBranches, requestsOnBranch, type Branch } from "../../transcript/branches";
import type { Request, Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";

const MOST_BRANCHES = 100;

/** The branches that a user can choose from, the active one first. None where there is no choice. */
export const branchChoices = remembered((transcript: Transcript): Branch[] => {
  const branches = listBranches(transcript).filter(({ active, requests }) => active || requests > 0);
  return branches.length > 1 ? branches.slice(0, MOST_BRANCHES) : [];
});

/** A branch is chosen by the entry that was its leaf. Since then it may have grown, or be gone. */
function currentLeaf(transcript: Transcript, chosen: number): number | null {
  const ancestry = new Ancestry(transcript.entries);
  return branchChoices(transcript).find(({ leaf }) => ancestry.leadsTo(chosen, leaf))?.leaf ?? null;
}

/** The requests being stepped through: all of a transcript's, or those of one branch. */
export class BranchRequests {
  readonly leaf: number | null;
  readonly requests: readonly Request[];
  private times: Float64Array | null = null;

  constructor(transcript: Transcript, branch: number | null) {
    this.leaf = branch === null ? null : currentLeaf(transcript, branch);
    this.requests =
      this.leaf === null
        ? transcript.requests
        : requestsOnBranch(transcript, this.leaf).sort((a, b) => a.index - b.index);
  }

  /** The place of a request, or of the next one on the branch. Null means the last. -1 where there is none. */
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
    if (this.times) return this.times;
    let latest = this.requests.find(({ startedAt }) => startedAt > 0)?.startedAt ?? 0;
    return (this.times = Float64Array.from(this.requests, ({ startedAt }) => (latest = Math.max(latest, startedAt))));
  }
}
