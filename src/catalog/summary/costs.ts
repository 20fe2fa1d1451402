// What a session paid, from its recorded usage. None of it needs a replay.
import { chargeBills, requestBills, type Bill } from "../../analysis/cost/bills";
import { isBilled, promptCost } from "../../analysis/cost/prices";
import type { Prices, Rates } from "../../analysis/model";
import type { SessionSummary } from "../../overview/summary";
import { digestOf } from "../../sources/digest";
import { isPlausibleTime } from "../../sources/formats/checked-times";
import { identityOf } from "../../transcript/identity";
import { whoRan, type Transcript, type Usage } from "../../transcript/model";
import { memoryKeyOf } from "../choices";
import { mayHoldCopies } from "../family";
import { callKey, digestCalls, packCalls } from "./calls";
import { higher, type Slots } from "./slots";

export interface Costed {
  summary: SessionSummary;
  /** By request index, with the charges numbered on from the last request. */
  bills: (Bill | null)[];
  isOwn(call: number): boolean;
}

/** `copies`: the calls that other sessions made. */
export function summariseCosts(
  transcript: Transcript,
  prices: Prices,
  slots: Slots,
  copies: ReadonlySet<string>,
): Costed {
  const { info, requests, charges, entries } = transcript;
  const digests = digestCalls([
    ...requests.map((request) => identityOf(request, info.format)),
    ...charges.map(({ identity }) => [identity]),
  ]);
  const isOwn = (call: number): boolean => copies.size === 0 || !copies.has(callKey(digests, call));
  const bills = [...requestBills(transcript, prices), ...chargeBills(transcript, prices)];
  let cost: number | null = null;
  let [writes, metered] = [0, 0];
  [...requests, ...charges].forEach((call, place) => {
    if (!isOwn(place)) return;
    const slot = slots.of(call);
    const bill = bills[place];
    const isRequest = place < requests.length;
    if (isRequest) slot.requests++;
    if (call.usage) metered++;
    else if (isBilled(requests[place])) slot.unmetered = (slot.unmetered ?? 0) + 1;
    if (call.usage && !bill) slot.unpriced = (slot.unpriced ?? 0) + 1;
    if (isRequest) slot.top = higher(slot.top, place, bill?.total ?? 0);
    if (!bill) return;
    cost = (cost ?? 0) + bill.total;
    writes += bill.writes;
    slot.cost = (slot.cost ?? 0) + bill.total;
    addByToken(slot.byToken, bill, call.usage!, prices.ratesAt(place, call.usage!.promptTokens));
  });
  const times = requests.map(({ startedAt }) => startedAt);
  const summary: SessionSummary = {
    id: info.id,
    createdAt: info.createdAt,
    updatedAt: entries.findLast(({ storedAt }) => isPlausibleTime(storedAt))?.storedAt ?? 0,
    origin: info.origin,
    key: info.sessionKey === null ? null : digestOf(info.sessionKey),
    spawnedBy: info.spawnedBy === null ? null : digestOf(info.spawnedBy),
    mayHoldCopies: mayHoldCopies(transcript),
    hasResponseIds: requests.some(({ responseId }) => responseId),
    calls: packCalls(digests),
    choiceKey: digestOf(memoryKeyOf(transcript)),
    hasTitle: info.title !== null,
    ranBy: whoRan(info),
    span: [times.reduce((a, b) => Math.min(a, b), times[0] ?? 0), times.reduce((a, b) => Math.max(a, b), 0)],
    cost: metered === 0 && bills.some((bill, place) => bill && !isOwn(place)) ? 0 : cost,
    writes,
    models: slots.models,
    slots: slots.all,
    analysis: null,
  };
  return { summary, bills, isOwn };
}

/** A total that was recorded without its parts is shared out as the rates would share it. */
function addByToken(sums: number[], { total, writes }: Bill, usage: Usage, rates: Rates | null): void {
  let { input = 0, output = 0, cacheRead = 0 } = usage.cost ?? {};
  if (rates && input + output + cacheRead + (usage.cost?.cacheWrite ?? 0) === 0) {
    const scale = total / (promptCost(rates, usage) + usage.output * rates.output || 1);
    input = scale * usage.input * rates.input;
    output = scale * usage.output * rates.output;
    cacheRead = scale * usage.cacheRead * rates.cacheRead;
  }
  sums[0] += input;
  sums[1] += output;
  sums[2] += cacheRead;
  sums[3] += writes;
  sums[4] += total - (input + output + cacheRead + writes);
}
