import type { Facts } from "../../transcript/facts";
import type { Request } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import type { Analysis } from "../model";
import { sentTokens, toTokens } from "./calibration";

/** Estimated tokens. Together they make the request's prompt. */
export interface Kinds {
  /** System prompt, tool definitions and whatever else the transcript does not hold. */
  overhead: number;
  user: number;
  assistant: number;
  results: number;
  images: number;
  /** Summaries and injected messages. */
  other: number;
}

export interface ToolShare {
  tool: string;
  results: number;
  storedTokens: number;
  /** As the client sent them, before any clearing by the server. */
  sentTokens: number;
}

interface ToolSize {
  results: number;
  stored: number;
  sent: number;
}

export interface ToolTotal {
  tool: string;
  calls: number;
  storedChars: number;
  storedTokens: number;
  /** Of all tool results' tokens, from 0 to 1. */
  share: number;
  /** What the first shortening or clearing of each result took from it. */
  removedTokens: number;
}

/** Estimated tokens of some of a request's content, scaled so that all of it adds up to the request's prompt. */
export function estimatedTokens({ replay, columns }: Analysis, request: number, chars: number, images: number): number {
  const history = columns.prompt[request] + columns.serverCleared[request] - columns.overhead[request];
  const estimate = sentTokens(columns, request, replay.outcomes);
  return Math.round(toTokens(columns, request, chars, images) * (estimate > 0 ? history / estimate : 1));
}

/** Takes constant time. */
export function kindsAt(analysis: Analysis, request: number): Kinds {
  const { replay, columns } = analysis;
  const { userChars, assistantChars, resultChars, otherChars, sentImages } = replay.outcomes;
  const user = estimatedTokens(analysis, request, userChars[request], 0);
  const assistant = estimatedTokens(analysis, request, assistantChars[request], 0);
  const results = Math.max(
    0,
    estimatedTokens(analysis, request, resultChars[request], 0) - columns.serverCleared[request],
  );
  const images = estimatedTokens(analysis, request, 0, sentImages[request]);
  const other = estimatedTokens(analysis, request, otherChars[request], 0);
  const overhead = Math.max(0, columns.prompt[request] - user - assistant - results - images - other);
  return { overhead, user, assistant, results, images, other };
}

/** The tool results of one request, largest first. Walks its history. */
export function toolsAt(analysis: Analysis, request: number): ToolShare[] {
  return [...toolSizesAt(analysis, request)]
    .map(([tool, { results, stored, sent }]) => ({
      tool,
      results,
      storedTokens: estimatedTokens(analysis, request, stored, 0),
      sentTokens: estimatedTokens(analysis, request, sent, 0),
    }))
    .sort((a, b) => b.sentTokens - a.sentTokens);
}

/** Sizes in characters, in which an image counts for as many as its tokens would hold. */
export function toolSizesAt({ replay, columns }: Analysis, request: number): Map<string, ToolSize> {
  const history = replay.historyAt(replay.transcript.requests[request]);
  const sizes = new Map<string, ToolSize>();
  const imageChars = columns.imageTokens[request] * columns.charsPerToken[request];
  for (let position = 0; position < history.length; position++) {
    const { role, toolName, storedChars, storedImages, sentChars, sentImages } = history.at(position);
    if (role !== "toolResult") continue;
    let size = sizes.get(toolName);
    if (!size) sizes.set(toolName, (size = { results: 0, stored: 0, sent: 0 }));
    size.results++;
    size.stored += storedChars + storedImages * imageChars;
    size.sent += sentChars + sentImages * imageChars;
  }
  return sizes;
}

const totalIn = (totals: Map<string, ToolTotal>, tool: string): ToolTotal =>
  totals.get(tool) ??
  totals.set(tool, { tool, calls: 0, storedChars: 0, storedTokens: 0, share: 0, removedTokens: 0 }).get(tool)!;

/** What no preview changes. A result that the transcript stores twice counts once. */
const storedTotals = remembered(({ replay, columns }: Analysis) => {
  const { entries, requests } = replay.transcript;
  const totals = new Map<string, ToolTotal>();
  let request = 0;
  let allTokens = 0;
  for (const { index, facts } of entries) {
    while (request + 1 < requests.length && requests[request + 1].entry.index <= index) request++;
    if (facts?.role !== "toolResult" || requests.length === 0 || isCopy(facts, requests[request])) continue;
    const total = totalIn(totals, facts.toolName);
    const tokens = toTokens(columns, request, facts.textLength, facts.images);
    total.calls++;
    total.storedChars += facts.textLength;
    total.storedTokens += tokens;
    allTokens += tokens;
  }
  return { totals, allTokens };
});

/** Every tool of the session, largest first. */
export const toolTotals = remembered((analysis: Analysis): readonly ToolTotal[] => {
  const { replay, columns, asRan } = analysis;
  const { totals, allTokens } = structuredClone(storedTotals(asRan ?? analysis));
  for (const { entry, request, sentChars } of replay.firstChanges()) {
    const { toolName, textLength, images } = entry.facts!;
    totalIn(totals, toolName).removedTokens += Math.max(0, toTokens(columns, request, textLength - sentChars, images));
  }
  return [...totals.values()]
    .map((total) => ({
      ...total,
      storedTokens: Math.round(total.storedTokens),
      removedTokens: Math.round(total.removedTokens),
      share: total.storedTokens / (allTokens || 1),
    }))
    .sort((a, b) => b.storedTokens - a.storedTokens);
});

/** A copy keeps its original's timestamp, which lies before the latest request stored ahead of it. */
const isCopy = (result: Facts, latest: Request): boolean =>
  result.timestamp > 0 &&
  result.timestamp < latest.startedAt &&
  !latest.entry.facts?.calls.some(({ id }) => id === result.toolCallId);
