// What pruning or a further compaction takes from the agent, and what fetching it again would cost.
import type { Pruning } from "../../engine";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";
import { premiumAt } from "../cache/misses";
import { startsAfresh } from "../cache/rules";
import { UNBILLED, type Analysis } from "../model";
import type { Preview } from "../preview";
import { laterUses, type Use } from "./later-uses";

const NO_TOOL_LOSS = {
  /** Results that were trimmed or cleared, and the tokens that this took from them. */
  results: 0,
  tokens: 0,
  /** What those tokens would have cost in the requests that followed. */
  worth: 0,
  /** Files, and other results, that were needed afterwards in any of the three ways. */
  neededLater: 0,
  /** How many later requests needed one in each way. */
  readAgain: 0,
  edited: 0,
  quoted: 0,
  rereadCost: 0,
  /** Results that lie past the part of the transcript that was searched. */
  unsearched: 0,
};
export type ToolLoss = typeof NO_TOOL_LOSS;
export type Losses = ReadonlyMap<string, ToolLoss>;

/** The reply that asks for a result again. */
const CALL_TOKENS = 100;

export function addLosses(a: Losses, b: Losses, sign = 1): Losses {
  if (b.size === 0) return a;
  const sum = new Map(a);
  for (const [tool, loss] of b) {
    const own = { ...(a.get(tool) ?? NO_TOOL_LOSS) };
    for (const name of Object.keys(own) as (keyof ToolLoss)[]) own[name] += sign * loss[name];
    sum.set(tool, own);
  }
  return sum;
}

const prunedAsRan = remembered(
  ({ replay }: Analysis) => new Map(replay.prunings.toReversed().map(({ entry, request }) => [entry.id, request])),
);

/** By tool. What was pruned in the first `inherited` requests counts with another session. */
export function lossesOf(preview: Preview, inherited: number): Losses {
  const { replay, columns } = preview;
  const losses = new Map<string, ToolLoss>();
  if (replay.prunings.length + preview.addedCompactions.length === 0) return losses;
  const ahead = lookAhead(preview);
  const searchEnd = laterUses(replay.transcript).end;
  const charsLeft = new Map<number, number>();
  /** By a file's uses, or by the entry of a result without a file: the requests that are counted already. */
  const counted = new Map<Use[] | number, Set<string>>();
  for (const pruning of [...replay.prunings, ...summarised(preview, ahead)].sort((a, b) => a.request - b.request)) {
    const { entry, request, sentChars } = pruning;
    const { toolName, textLength } = entry.facts!;
    const before = charsLeft.get(entry.index);
    charsLeft.set(entry.index, sentChars);
    if (request < inherited) continue;
    const loss = losses.get(toolName) ?? { ...NO_TOOL_LOSS };
    losses.set(toolName, loss);
    const tokens = Math.max(0, (before ?? textLength) - sentChars) / columns.charsPerToken[request];
    loss.tokens += Math.round(tokens);
    loss.worth += tokens * ahead.untilAfresh[request];
    if (before === undefined) loss.results++;
    if (request >= searchEnd) {
      if (before === undefined) loss.unsearched++;
      continue;
    }

    const { subject, uses } = usesAfter(pruning, preview, ahead.afreshAt[request]);
    if (uses.length === 0) continue;
    const seen = counted.get(subject) ?? new Set();
    counted.set(subject, seen);
    if (seen.size === 0) loss.neededLater++;
    const [first] = uses;
    // A re-read in the record is pruning's doing only if pruning really ran, and then the record holds them all.
    const ranPruned = (prunedAsRan(preview.asRan).get(entry.id) ?? Infinity) <= first.request;
    if (ranPruned === (first.kind === "readAgain") && !seen.has(`${first.kind} ${first.request}`))
      loss.rereadCost += rereadCost(preview, first.request, textLength, ahead.untilRound[first.request]);
    for (const { kind, request: at } of uses) if (seen.size < seen.add(`${kind} ${at}`).size) loss[kind]++;
  }
  // The results that were not searched are taken to be needed as often as the others.
  for (const loss of losses.values())
    if (loss.results > loss.unsearched) loss.rereadCost *= loss.results / (loss.results - loss.unsearched);
  return losses;
}

/** The results that the preview's own compactions replace: all but those among the latest tokens, which are kept. */
function summarised({ replay, asRan, addedCompactions }: Preview, { afreshAt }: Ahead): Pruning[] {
  const { entries, requests } = replay.transcript;
  const { unpruned } = asRan.columns;
  const found: Pruning[] = [];
  let next = 0;
  for (const request of addedCompactions) {
    const { keepRecentTokens } = replay.conditionsAt(request).settings.compaction;
    for (; next < request; next++) {
      if (afreshAt[next] <= request) continue;
      if (unpruned[request] - unpruned[next + 1] < keepRecentTokens) break;
      for (const entry of entries.slice(requests[next].entry.index, requests[next + 1].entry.index))
        if (entry.facts?.role === "toolResult") found.push({ entry, request, state: "dropped", sentChars: 0 });
    }
  }
  return found;
}

/** The uses that came while the result was pruned, and before a compaction would have taken it anyway. */
function usesAfter(
  { entry, request, state }: Pruning,
  { replay: { transcript, outcomes, conditionsAt } }: Analysis,
  end: number,
): { subject: Use[] | number; uses: Use[] } {
  const { ofSubject, quotes } = laterUses(transcript);
  if (!ofSubject.has(entry.index) && !quotes.has(entry.index)) return { subject: entry.index, uses: [] };
  const { headChars, tailChars } = conditionsAt(request).settings.softTrim;
  const isCut = ({ offset }: Use): boolean =>
    state !== "soft-trimmed" || (offset! >= headChars && offset! < entry.facts!.textLength - tailChars);
  const within = (all: Use[] = []): Use[] =>
    all.slice(...[request, end].map((bound) => firstIndex(all.length, (place) => all[place].request >= bound)));
  const uses = [...within(ofSubject.get(entry.index)), ...within(quotes.get(entry.index)).filter(isCut)]
    // Before pruning came to last, most requests after a round had the full text again.
    .filter((use) => state === "dropped" || outcomes.softTrimmed[use.request] + outcomes.hardCleared[use.request] > 0)
    .sort((a, b) => a.request - b.request);
  return { subject: ofSubject.get(entry.index) ?? entry.index, uses };
}

/** One more request on a warm cache, and the result written to the cache and carried from then on. */
function rereadCost({ columns, prices }: Analysis, request: number, chars: number, carried: number): number {
  const rates = prices.ratesAt(request, columns.prompt[request]);
  if (!rates) return 0;
  const asking = columns.prompt[request] * rates.cacheRead + CALL_TOKENS * rates.output;
  const writing = columns.miss[request] < 0 ? premiumAt(columns, prices, request)! : 0;
  return asking + (chars / columns.charsPerToken[request]) * (writing + carried);
}

/** By request: where the history next starts afresh, and what one token costs until then or until the next round. */
interface Ahead {
  afreshAt: Int32Array;
  untilAfresh: Float64Array;
  untilRound: Float64Array;
}

function lookAhead({ replay: { outcomes }, columns, prices, addedCompactions }: Preview): Ahead {
  const compacted = new Set(addedCompactions);
  const { length } = outcomes;
  const afreshAt = new Int32Array(length);
  const [untilAfresh, untilRound] = [new Float64Array(length), new Float64Array(length)];
  for (let i = length - 1; i >= 0; i--) {
    const read = prices.ratesAt(i, columns.prompt[i])?.cacheRead ?? 0;
    const premium = columns.miss[i] < 0 ? 0 : (premiumAt(columns, prices, i) ?? 0);
    const price = columns.basis[i] === UNBILLED ? 0 : read + premium;
    const isLast = i === length - 1 || startsAfresh(outcomes.divergence[i + 1]);
    afreshAt[i] = isLast ? i + 1 : afreshAt[i + 1];
    untilAfresh[i] = price + (isLast ? 0 : untilAfresh[i + 1]);
    untilRound[i] = price + (isLast || outcomes.round[i + 1] || compacted.has(i + 1) ? 0 : untilRound[i + 1]);
  }
  return { afreshAt, untilAfresh, untilRound };
}
