// The overview's answers, shared by the terminal and the page.
import type { MissCause } from "../analysis/model";
import { dayOf, startOfDay } from "../overview/periods";
import type { TokenKind, Trigger } from "../overview/summary";
import {
  NONE,
  type DifferencePart,
  type Focus,
  type Grouping,
  type Lead,
  type Overview,
  type Period,
  type SessionRow,
} from "../overview/types";
import { formatCount, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";
import type { WordedOption } from "./advice-options";
import { wordFinding } from "./findings";
import { missLabel } from "./miss";

/** A sentence, with the sessions and the request behind it. */
export interface Linked {
  text: string;
  focus?: Focus;
  lead?: Lead | null;
}

/** `figure` and `label` stand together on the page, and `sentence` says the same for the terminal. */
export interface Answer {
  id: "cost" | "misses" | "pruning";
  figure: string;
  label: string;
  sentence: string;
  details: Linked[];
  focus: Focus;
  lead: Lead | null;
}

/** A reason is named if it is this share of the largest, and no more than so many are. */
const NAMED_REASONS = { share: 0.15, most: 3 };
const CENT = 0.005;

/** An answer that means nothing here, or is not known yet, is left out. */
export const answersOf = (overview: Overview): Answer[] =>
  [withBasis(costAnswer(overview), overview), missAnswer(overview), pruningAnswer(overview)].filter(
    (answer) => answer !== null,
  );

function withBasis(answer: Answer, { isAtApiPrices }: Overview): Answer {
  const text = t("Work that ran on a subscription, or is assumed to have, is counted at API prices.");
  return isAtApiPrices ? { ...answer, details: [...answer.details, { text }] } : answer;
}

function costAnswer({ totals, previous, difference, sessions: [top] }: Overview): Answer {
  const { cost, sessions, requests } = totals;
  const figure = cost === null ? "–" : formatMoney(cost);
  const sentence =
    sessions === 0
      ? t("No session was active.")
      : cost === null
        ? t("No request has a known cost.")
        : requests === 0
          ? t("The sessions cost {0}.", figure)
          : sessions === 1
            ? t("One session cost {0}. Requests: {1}.", figure, formatCount(requests))
            : t("{0} sessions cost {1}, for {2} requests.", formatCount(sessions), figure, formatCount(requests));
  const lead = top ? { member: top.member, request: top.request } : null;
  const answer: Answer = { id: "cost", figure, label: "", sentence, details: [], focus: {}, lead };
  const before = previous?.totals.cost ?? null;
  if (!previous || cost === null) return answer;
  if (before === null || previous.totals.sessions === 0) {
    const text =
      before === null ? t("The period before has no known cost.") : t("No session was active in the period before.");
    return { ...answer, details: [{ text }] };
  }
  const [rise, size] = [cost - before, formatMoney(Math.abs(cost - before))];
  if (Math.abs(rise) < CENT) return { ...answer, details: [{ text: t("That is the same as in the period before.") }] };
  const text =
    rise > 0
      ? t("That is {0} more than the {1} of the period before.", size, formatMoney(before))
      : t("That is {0} less than the {1} of the period before.", size, formatMoney(before));
  const reasons = difference
    .filter(({ amount }) => Math.abs(amount) >= Math.max(CENT, NAMED_REASONS.share * Math.abs(difference[0].amount)))
    .slice(0, NAMED_REASONS.most);
  return {
    ...answer,
    label: `${rise > 0 ? "▲" : "▼"} ${size}`,
    details: [{ text }, ...reasons.map(describeDifference)],
  };
}

export function describeDifference(part: DifferencePart): Linked {
  const { agent, amount, lead } = part;
  const change = amount > 0 ? t("{0} more spent", formatMoney(amount)) : t("{0} less spent", formatMoney(-amount));
  const text =
    agent === NONE ? t("{0}: {1}", change, reasonFor(part)) : t("{0} for {1}: {2}", change, agent, reasonFor(part));
  return { text, lead, focus: { group: { by: "agent", key: agent } } };
}

function reasonFor(part: DifferencePart): string {
  const isMore = part.amount > 0;
  switch (part.kind) {
    case "new":
      return t("it cost nothing before.");
    case "ended":
      return t("it cost nothing in this period.");
    case "model":
      return t("work moved from {0} to {1}, first used in this period on {2}.", part.from, part.to, dayOf(part.since));
    case "prices":
      return isMore ? t("more of the work ran at higher prices.") : t("more of the work ran at lower prices.");
    case "unpriced":
      return isMore
        ? t("more of the earlier requests have no known cost, so this may be no real rise.")
        : t("more of the requests have no known cost, so this may be no real saving.");
    case "requests":
      return t(
        "the requests of {0} went from {1} to {2}.",
        triggerName(part.trigger),
        formatCount(part.before),
        formatCount(part.now),
      );
    case "misses":
      return isMore
        ? t("more went on cache misses ({0}).", groupLabel("cause", part.cause))
        : t("less went on cache misses ({0}).", groupLabel("cause", part.cause));
    case "size":
      return isMore
        ? t("each request used more tokens, or fewer came from the cache.")
        : t("each request used fewer tokens, or more came from the cache.");
  }
}

function missAnswer({ totals: { cost, missCost, misses }, causes: [top] }: Overview): Answer | null {
  if (!cost || !missCost || !top) return null;
  const [figure, share] = [formatMoney(missCost), formatPercent(missCost / cost)];
  const focus: Focus = { group: { by: "cause", key: top.key } };
  const text =
    top.key === "unexplained"
      ? t("The largest part, {0}, has no cause that the records show.", formatMoney(top.cost ?? 0))
      : t("The most expensive cause, at {0}: {1}.", formatMoney(top.cost ?? 0), groupLabel("cause", top.key));
  return {
    id: "misses",
    figure,
    label: t("on cache misses, {0} of the cost", share),
    sentence:
      misses === 1
        ? t("Of that, {0} ({1}) went on one cache miss.", figure, share)
        : t("Of that, {0} ({1}) went on {2} cache misses.", figure, share, formatCount(misses!)),
    details: [{ text, focus, lead: top.lead }],
    focus,
    lead: top.lead,
  };
}

function pruningAnswer({ pruning, totals }: Overview): Answer | null {
  if (!pruning || totals.requests === 0) return null;
  const { sessions, saved, readAgain, rereadCost, unknownSessions, lead } = pruning;
  const focus: Focus = { group: { by: "pruning" } };
  const unknown =
    unknownSessions > 0
      ? [{ text: t("Sessions whose record cannot tell whether it ran: {0}.", formatCount(unknownSessions)) }]
      : [];
  if (sessions === 0 && saved === 0) {
    const [label, sentence] =
      unknownSessions > 0
        ? [t("no pruning is known"), t("No pruning is known to have run.")]
        : [t("pruning did not run"), t("Pruning did not run.")];
    return { id: "pruning", figure: "–", label, sentence, details: unknown, focus, lead };
  }
  const figure = totals.cost === null ? "–" : formatMoney(Math.abs(saved));
  const [label, sentence] =
    totals.cost === null
      ? [t("pruning ran"), t("Pruning ran.")]
      : saved >= 0
        ? [t("saved by pruning, by estimate"), t("Pruning saved an estimated {0}.", figure)]
        : [t("lost by pruning, by estimate"), t("Pruning cost an estimated {0} more than it saved.", figure)];
  const details: Linked[] = [];
  if (sessions > 0)
    details.push({
      text: sessions === 1 ? t("It ran in one session.") : t("It ran in {0} sessions.", formatCount(sessions)),
      focus,
      lead,
    });
  if (readAgain > 0)
    details.push({
      text: t(
        "Pruned results that were read again: {0}, for about {1}.",
        formatCount(readAgain),
        formatMoney(rereadCost),
      ),
      focus,
    });
  return { id: "pruning", figure, label, sentence, details: [...details, ...unknown], focus, lead };
}

/** What the figures leave out. */
export function caveatsOf({ totals, underpriced, undatedRequests }: Overview): string[] {
  const { unpricedRequests: unpriced, unmeteredRequests: unmetered } = totals;
  return [
    unpriced > 0 &&
      t(
        "Requests with no known price are not in the cost: {0}. Give their model a cost in openclaw.json.",
        formatCount(unpriced),
      ),
    unmetered > 0 && t("Requests that recorded no usage are not in the cost: {0}.", formatCount(unmetered)),
    undatedRequests > 0 && t("Requests that recorded no time are in no period: {0}.", formatCount(undatedRequests)),
    underpriced >= CENT &&
      t(
        "The record prices one-hour cache writes as five-minute ones, so the real bill is about {0} higher.",
        formatMoney(underpriced),
      ),
  ].filter((sentence) => sentence !== false);
}

export function describePeriod({ since, until }: Partial<Period>): string {
  const moment = (time: number): string => `${dayOf(time)} ${new Date(time).toTimeString().slice(0, 5)}`;
  const from = since === undefined ? null : since === startOfDay(since) ? dayOf(since) : moment(since);
  const to = until === undefined ? null : until === startOfDay(until) ? dayOf(until - 1) : moment(until);
  if (from === null) return to === null ? t("All time") : t("Up to {0}", to);
  return to === null ? t("Since {0}", from) : from === to ? from : t("{0} to {1}", from, to);
}

/** An option in few words: its saving, then what it costs the model, added up over the tools. */
export function briefly({ sentences, loses: { tools } }: WordedOption): string[] {
  if (tools.length < 2 || tools[0].saving === null) return sentences;
  const total = (name: "results" | "neededLater"): string =>
    formatCount(tools.reduce((sum, tool) => sum + tool[name], 0));
  return [
    sentences[0],
    t(
      "Tool results that would be shortened: {0}. Files or results among them that were needed later: {1}.",
      total("results"),
      total("neededLater"),
    ),
  ];
}

/** Which sessions the advice weighs. */
export function describeCoverage({ sessions, reachingOutside }: { sessions: number; reachingOutside: number }): string {
  const covered = t("Sessions weighed: {0}, under today's settings.", formatCount(sessions));
  return reachingOutside === 0
    ? covered
    : `${covered} ${t("Each is weighed whole, and {0} of them also ran outside this period.", formatCount(reachingOutside))}`;
}

export const describeFindingIn = ({ finding }: SessionRow, isOpenClaws: boolean): string =>
  finding ? wordFinding(finding, false, isOpenClaws).sentence : "";

export function describeProgress(stage: "costs" | "analysis" | "changes", done: number, total: number): string {
  const counts = [formatCount(done), formatCount(total)];
  if (stage === "costs") return t("Reading sessions: {0} of {1}", ...counts);
  return stage === "analysis"
    ? t("Weighing sessions: {0} of {1}", ...counts)
    : t("Replaying the work since each change: {0} of {1}", ...counts);
}

export function groupingLabel(by: Grouping): string {
  const labels: Record<Grouping, string> = {
    day: t("Day"),
    agent: t("Agent"),
    model: t("Model"),
    trigger: t("Started by"),
    cause: t("Cause of miss"),
    token: t("Kind of token"),
  };
  return labels[by];
}

export function groupLabel(by: Grouping, key: string): string {
  if (key === NONE) return by === "cause" ? t("Not a miss") : by === "agent" ? t("No agent") : t("Not recorded");
  if (by === "cause") return missLabel(key as MissCause);
  return by === "trigger" ? triggerName(key as Trigger) : by === "token" ? tokenLabel(key as TokenKind) : key;
}

const triggerName = (trigger: Trigger): string =>
  ({ chat: t("chats"), cron: t("cron jobs"), heartbeat: t("heartbeats"), subagent: t("subagents") })[trigger];

const tokenLabel = (kind: TokenKind): string =>
  ({
    input: t("Input"),
    output: t("Output"),
    cacheRead: t("Cache reads"),
    cacheWrite: t("Cache writes"),
    other: t("Not broken down"),
  })[kind];
