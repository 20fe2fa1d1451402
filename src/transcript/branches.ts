import type { Request, Transcript } from "./model";

export interface Branch {
  /** The index of its last entry. */
  leaf: number;
  active: boolean;
  /** The number of requests on the path from the root to the leaf, copies included. */
  requests: number;
  updatedAt: number;
}

/** The active branch, then the others from the last written to the first. A fork without a message is no branch. */
export function listBranches(transcript: Transcript): Branch[] {
  const { entries, tip } = transcript;
  const counts = new Int32Array(entries.length);
  for (const request of transcript.requests) counts[request.entry.index] = 1;
  for (const index of transcript.copies.keys()) counts[index] = 1;

  for (const { index, parent } of entries) if (parent >= 0) counts[index] += counts[parent];

  const isOnActive = new Uint8Array(entries.length);
  for (let index = tip; index >= 0; index = entries[index].parent) isOnActive[index] = 1;

  const branchAt = (leaf: number): Branch => ({
    leaf,
    active: leaf === tip,
    requests: counts[leaf],
    updatedAt: entries[leaf].storedAt,
  });
  const branches = tip < 0 ? [] : [branchAt(tip)];
  const continued = new Uint8Array(entries.length);
  for (let index = entries.length - 1; index >= 0; index--) {
    const { facts, parent } = entries[index];
    if (facts && !continued[index] && !isOnActive[index]) branches.push(branchAt(index));
    if (parent >= 0 && (facts || continued[index])) continued[parent] = 1;
  }
  return branches;
}

/** The requests on the path to a leaf, oldest first. A copy stands for the request that it repeats. */
export function requestsOnBranch(transcript: Transcript, leaf: number): Request[] {
  const { entries, requests, copies } = transcript;
  const found = new Set<Request>();
  let next = requests.length - 1;
  for (let index = leaf; index >= 0; index = entries[index].parent) {
    while (next >= 0 && requests[next].entry.index > index) next--;
    const request = next >= 0 && requests[next].entry.index === index ? requests[next] : copies.get(index);
    if (request) found.add(request);
  }
  return [...found].reverse();
}
