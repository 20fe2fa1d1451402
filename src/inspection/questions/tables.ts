import { compactionDelay } from "../../analysis/compaction/delay";
import { compactionDetails } from "../../analysis/compaction/details";
import { forecastAt } from "../../analysis/compaction/forecast";
import { recordedCompactions } from "../../analysis/compaction/recorded";
import { kindsAt, toolsAt, toolTotals } from "../../analysis/cost/composition";
import { figuresAt } from "../../analysis/cost/figures";
import { overheadAt } from "../../analysis/cost/overhead";
import type { Analysis } from "../../analysis/model";
import { stretchAt } from "../../past/guesses";
import type { Request } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { describeCompaction, describeLostIdentifiers, describeRefill } from "../../wording/compaction";
import { pruningLabel } from "../../wording/conversation";
import { describeForecast, describeLimits } from "../../wording/forecast";
import { missLabel } from "../../wording/miss";
import { overheadLabel } from "../../wording/preamble";
import { Event, type CompactionDetail, type Compactions, type Composition, type RequestRow } from "../answers";
import { rowShowing } from "../conversation/flow";
import type { AnswerTo, ParamsOf } from "../protocol";
import type { View } from "../view";
import type { QuestionContext } from "./context";
import { eventsOf } from "./timeline";

const MOST_TOOLS = 50;
const LONGEST_SUMMARY = 50_000;

const sortedBy = remembered((_: Analysis) => new WeakMap<object, Map<string, readonly Request[]>>());

export function requests(
  { view, branchRequests }: QuestionContext,
  { order, offset, count }: ParamsOf<"requests">,
): AnswerTo<"requests"> {
  const { analysis } = view.shown;
  const byBranch = sortedBy(analysis);
  const orders =
    byBranch.get(branchRequests) ??
    byBranch.set(branchRequests, new Map([["first", branchRequests.requests]])).get(branchRequests)!;
  const values = order === "dearest" ? analysis.columns.cost : analysis.columns.prompt;
  if (!orders.has(order))
    orders.set(
      order,
      branchRequests.requests.toSorted((a, b) => (values[b.index] || 0) - (values[a.index] || 0)),
    );
  const page = orders.get(order)!.slice(offset, offset + count);
  return { total: branchRequests.requests.length, offset, rows: page.map((request) => requestRow(view, request)) };
}

function requestRow({ shown: { analysis }, past }: View, { index, startedAt, heartbeat }: Request): RequestRow {
  const round = analysis.replay.outcomes.round[index];
  const { basis, pauseMs, estimatedPromptTokens, tokens, cost, miss } = figuresAt(analysis, index);
  const bits = eventsOf(analysis)[index];
  const events = [
    round && pruningLabel(round, stretchAt(past.standings(), index), analysis.asRan !== null),
    bits & Event.compaction && t("Compaction or reset"),
    miss && t("Cache miss: {0}", missLabel(miss.cause)),
    heartbeat && t("Heartbeat"),
    bits & Event.failed && t("Failed"),
  ];
  return {
    request: index,
    startedAt,
    pauseMs,
    promptTokens: estimatedPromptTokens,
    basis,
    cacheRead: tokens?.cacheRead ?? null,
    cacheWrite: tokens?.cacheWrite ?? null,
    cost: cost?.total ?? null,
    events: events.filter((event) => typeof event === "string"),
  };
}

export function composition(
  { view, branchRequests }: QuestionContext,
  params: ParamsOf<"composition">,
): Composition | null {
  const { analysis } = view.shown;
  const request = branchRequests.find(params.request);
  if (!request) return null;
  const overhead = overheadAt(analysis, request.index);
  return {
    kinds: kindsAt(analysis, request.index),
    tools: toolsAt(analysis, request.index).slice(0, MOST_TOOLS),
    overhead: overhead && {
      of: overhead.of,
      parts: overhead.parts.map((part) => ({ label: overheadLabel(part), chars: part.chars, tokens: part.tokens })),
    },
    session: toolTotals(analysis).slice(0, MOST_TOOLS),
    misses: analysis.missGroups.map(({ cause, worstRequest, ...group }) => ({
      ...group,
      label: missLabel(cause),
      request: worstRequest,
    })),
    hitRate: analysis.totals.hitRate,
    tokens: analysis.totals.tokens,
  };
}

export function compactions({ view, branchRequests }: QuestionContext, params: ParamsOf<"compactions">): Compactions {
  const { analysis } = view.shown;
  const request = branchRequests.find(params.request);
  const recorded = recordedCompactions(analysis);
  const forecast = request && forecastAt(analysis, request.index);
  const delay = request && compactionDelay(analysis, request.index);
  return {
    forecast: forecast ? [describeLimits(forecast.limits), ...describeForecast(forecast, delay)] : [],
    total: recorded.length,
    recorded: recorded.slice(params.offset, params.offset + params.count).map((compaction) => ({
      entry: compaction.entry.index,
      number: compaction.number,
      request: compaction.requestAfter,
      sentences: describeCompaction(compaction),
    })),
  };
}

export function compaction({ view }: QuestionContext, params: ParamsOf<"compaction">): CompactionDetail | null {
  const { analysis } = view.asRan;
  const found = recordedCompactions(analysis).find(({ entry }) => entry.index === params.entry);
  if (!found) return null;
  const details = compactionDetails(analysis, found);
  return {
    summary: maskCredentials(details.summary).slice(0, LONGEST_SUMMARY),
    sentences: [...(details.refill ? describeRefill(details.refill) : []), ...describeLostIdentifiers(details)],
    lost: details.lost.map(({ text, entry }) => ({ text, entry: rowShowing(analysis.replay.transcript, entry, text) })),
  };
}
