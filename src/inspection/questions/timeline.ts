import { startsAfresh } from "../../analysis/cache/rules";
import { ESTIMATED, UNBILLED, type Analysis } from "../../analysis/model";
import { canPrune } from "../../analysis/pruning";
import { hasFailed, type RequestOutcome } from "../../engine";
import { stretchAt } from "../../past/guesses";
import type { Change, Stretch } from "../../past/types";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";
import { describeChanges } from "../../wording/past";
import { Event, LANES, type Lane, type Timeline } from "../answers";
import type { ParamsOf } from "../protocol";
import type { QuestionContext } from "./context";

/** A pause is marked from here on, or from the ttl if that is shorter and in force. */
const NOTABLE_PAUSE_MS = 300_000;

export function laneCounts(outcome: RequestOutcome): Record<Lane, number> {
  return {
    "soft-trimmed": outcome.softTrimmed,
    "hard-cleared": outcome.hardCleared,
    "image-replaced": outcome.imageReplaced,
    truncated: outcome.truncated,
    dropped: outcome.dropped,
    protected: canPrune(outcome.verdict) ? outcome.protectedResults : 0,
  };
}

/** `Event` bits by request. */
export const eventsOf = remembered(({ replay, columns, misses }: Analysis): Uint8Array => {
  const { outcomes, transcript } = replay;
  const events = new Uint8Array(outcomes.length);
  for (let request = 0; request < outcomes.length; request++) {
    const ttlMs = canPrune(outcomes.verdict[request]) && replay.conditionsAt(request).settings.ttlMs;
    const notable = Math.min(NOTABLE_PAUSE_MS, ttlMs || Infinity);
    if (outcomes.round[request]) events[request] |= Event.round;
    if (startsAfresh(outcomes.divergence[request])) events[request] |= Event.compaction;
    if (columns.pauseMs[request] >= notable) events[request] |= Event.pause;
    if (hasFailed(transcript.requests[request])) events[request] |= Event.failed;
  }
  for (const request of misses) events[request] |= Event.miss;
  return events;
});

const importance = (events: number): number =>
  events & Event.round ? 3 : events & Event.compaction ? 2 : events & Event.miss ? 1 : 0;

const emptyColumns = <Name extends string>(names: readonly Name[]): Record<Name, number[]> =>
  Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;

export function timeline(
  { view, branchRequests }: QuestionContext,
  { axis, range, columns: most }: ParamsOf<"timeline">,
): Timeline {
  const { analysis } = view.shown;
  const { columns, replay } = analysis;
  const { requests } = branchRequests;
  const times = axis === "clock" ? branchRequests.startTimes : null;
  const startOf = (position: number): number => (times ? times[position] : position);
  const endOf = (position: number): number =>
    times ? Math.max(times[position] + 1, requests[position].endedAt) : position + 1;
  const extent: [number, number] = requests.length > 0 ? [startOf(0), endOf(requests.length - 1)] : [0, 1];
  const [from, to] = range ?? extent;
  const result: Timeline = {
    axis,
    range: [from, to],
    lastRequest: replay.outcomes.length - 1,
    consecutive: requests.length === replay.outcomes.length,
    extent,
    previewing: view.shown !== view.asRan,
    priced: analysis.totals.cost !== null,
    changes: [],
    lanes: emptyColumns(LANES),
    ...emptyColumns([
      "from",
      "to",
      "request",
      "requests",
      "startedAt",
      "unpruned",
      "asRan",
      "prompt",
      "cost",
      "events",
      "pauseMs",
    ]),
  };

  const events = eventsOf(analysis);
  const indexAt = (position: number): number => (result.consecutive ? position : requests[position].index);
  const columnWidth = (to - from) / most;
  const costOf = (request: number): number =>
    columns.basis[request] === UNBILLED
      ? 0
      : result.priced
        ? columns.cost[request] || 0
        : columns.input[request] + columns.cacheWrite[request];
  let stretch: Stretch | undefined;
  let position = Math.max(0, firstIndex(requests.length, (i) => startOf(i) >= from) - 1);
  while (position < requests.length && startOf(position) <= to) {
    const first = position;
    const columnEnd = from + (Math.floor((startOf(first) - from) / columnWidth) + 1) * columnWidth;
    let shown = indexAt(first);
    let [allEvents, cost, pauseMs] = [0, 0, 0];
    const changes = new Set<Change>();
    do {
      const index = indexAt(position);
      if (!stretch || index >= stretch.until || index < stretch.from) {
        stretch = stretchAt(view.past.standings(), index);
        if (position > 0 && indexAt(position - 1) < stretch.from)
          for (const change of stretch.changes) changes.add(change);
      }
      if (stretch.standing === "unknown") allEvents |= Event.unknown;
      if (columns.basis[index] === ESTIMATED) allEvents |= Event.estimated;
      if (importance(events[index]) >= importance(events[shown])) shown = index;
      allEvents |= events[index];
      cost = Math.max(cost, costOf(index));
      pauseMs = Math.max(pauseMs, columns.pauseMs[index] || 0);
    } while (++position < requests.length && startOf(position) < columnEnd);

    const outcome = replay.outcomes.at(shown);
    const counts = laneCounts(outcome);
    for (const lane of LANES) result.lanes[lane].push(counts[lane]);
    result.from.push(startOf(first));
    result.to.push(endOf(position - 1));
    result.request.push(shown);
    result.requests.push(position - first);
    result.startedAt.push(replay.transcript.requests[shown].startedAt);
    result.unpruned.push(columns.unpruned[shown]);
    result.asRan.push(view.asRan.analysis.columns.prompt[shown]);
    result.prompt.push(columns.prompt[shown]);
    result.cost.push(Math.round(cost * 1e5) / 1e5);
    result.events.push(allEvents);
    result.pauseMs.push((outcome.round && outcome.idleMs) || pauseMs);
    result.changes.push(changes.size > 0 ? describeChanges({ ...stretch, changes: [...changes] }) : "");
  }
  return result;
}
