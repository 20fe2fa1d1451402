import {
  isBoundary,
  type Clock,
  type Marker,
  type Model,
  type Request,
  type Snapshot,
  type Transcript,
} from "../../transcript/model";
import type { Rules } from "../releases/rules";

/** One agent invocation: a user turn, heartbeat or retry with its whole tool loop. */
export interface Run {
  /** Indexes of its first and last request. */
  first: number;
  last: number;
  model: Model;
  /** When its last request ended. */
  endedAt: number;
  /** A compaction lies between it and the next run. */
  compacted: boolean;
  /** It stopped at a tool call that got no result, as when the Gateway dies or is still at work. */
  unfinished: boolean;
  /** It began with a user message, where a retry begins with none. */
  prompted: boolean;
  /** The transcript's markers that belong to it or follow it before the next run. */
  clocks: Clock[];
  /** It left a clock marker of its own. */
  marked: boolean;
  closingSnapshot: Snapshot | null;
}

export interface Runs {
  /** Markers that precede every run. */
  openingClocks: Clock[];
  runs: Run[];
}

/** Groups requests into runs. With `byMarkers`, the transcript's clock markers end runs too, and are handed out. */
export function findRuns(transcript: Transcript, markerAt: Rules["markerAt"], byMarkers: boolean): Runs {
  const { entries, requests } = transcript;
  const found: Runs = { openingClocks: [], runs: [] };
  let run: Run | undefined;
  let next = 0;

  for (let index = 0; index <= requests.length; index++) {
    const request: Request | undefined = requests[index];
    const end = request?.entry.index ?? entries.length;
    const clocks: Marker[] = [];
    let compacted = false;
    let prompted = false;
    let answered = false;
    for (; next < end; next++) {
      const { event, facts } = entries[next];
      if (event?.type === "compaction") compacted ||= !event.onServer;
      else if (event?.type === "marker" && event.clock) clocks.push(event);
      else if (facts?.role === "user") prompted = true;
      else if (facts?.role === "toolResult") answered = true;
    }
    // A run's marker can be stored ahead of its request: always in the oldest releases, and later if that failed.
    const lastTime = clocks.at(-1)?.clock!.timestamp;
    const isOwn = request && lastTime !== undefined && (markerAt === "run-start" || isMarkedEarly(request, lastTime));
    const own = isOwn ? clocks.pop() : undefined;
    for (const { clock, snapshot } of clocks) {
      (run?.clocks ?? found.openingClocks).push(clock!);
      if (run && markerAt === "run-end") mark(run, snapshot);
    }
    if (run) {
      run.compacted = compacted;
      run.unfinished = requests[index - 1].stopReason === "toolUse" && !(answered && request);
    }
    if (!request) break;

    const endedByMarker = byMarkers && (markerAt === "run-start" ? own !== undefined : clocks.length > 0);
    if (run && !endedByMarker && continues(transcript, requests[index - 1], request)) {
      run.last = index;
      run.endedAt = request.endedAt;
    } else {
      run = {
        first: index,
        last: index,
        model: request.model,
        endedAt: request.endedAt,
        compacted: false,
        unfinished: false,
        prompted,
        clocks: [],
        marked: false,
        closingSnapshot: null,
      };
      found.runs.push(run);
    }
    if (own) {
      run.clocks.push(own.clock!);
      mark(run, own.snapshot);
    }
  }
  return found;
}

function mark(run: Run, snapshot: Snapshot | null): void {
  run.marked = true;
  run.closingSnapshot = snapshot;
}

const isMarkedEarly = (request: Request, markedAt: number): boolean =>
  hasFailed(request) && markedAt >= request.startedAt;

export const hasFailed = ({ stopReason }: Pick<Request, "stopReason">): boolean =>
  stopReason === "error" || stopReason === "aborted";

/** Whether a request is the next step of the previous one's tool loop. */
function continues({ entries }: Transcript, previous: Request, request: Request): boolean {
  if (previous.stopReason !== "toolUse") return false;
  let answered = false;
  let index = request.entry.parent;
  for (; index > previous.entry.index; index = entries[index].parent) {
    const { event, facts } = entries[index];
    if (isBoundary(event) && !event.onServer) return false;
    answered ||= facts?.role === "toolResult";
  }
  return answered && index === previous.entry.index;
}
