import type { Replay, RequestOutcome } from "../../engine";
import { blocksOf } from "../../transcript/message";
import type { Entry, Request, Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import type { Analysis } from "../model";
import type { ResultChange } from "./content";
import type { Finding } from "./types";

/** Arguments are not kept in memory, so each finding reads at most this much of the transcript to compare them. */
const MAX_READS = 300;
const MAX_READ_BYTES = 1_000_000;
const MIN_LOOP_CALLS = 4;
/** Running a command again is ordinary; fetching the same thing again is what lost content causes. */
export const FETCHING_TOOL = /read|fetch|view|get|open|search|grep/i;

/** A tool result with the request that called for it. */
interface AnsweredCall {
  request: Request;
  result: Entry;
}

export function repeatFindings({ replay }: Analysis, changes: readonly ResultChange[]): Finding[] {
  return [...readAgain(replay, changes), ...callLoop(replay.transcript)];
}

/** Results follow their request in storage, so one walk pairs them. */
function forEachCall({ entries, requests }: Transcript, visit: (request: Request, result: Entry) => void): void {
  for (const request of requests) {
    const end = requests[request.index + 1]?.entry.index ?? entries.length;
    for (let index = request.entry.index + 1; index < end; index++) {
      if (entries[index].facts?.role === "toolResult") visit(request, entries[index]);
    }
  }
}

class CallReader {
  isExhausted = false;
  private reads = 0;
  private bytes = 0;

  constructor(private readonly transcript: Transcript) {}

  /** The call's tool and arguments as one string; null once the reading allowance is spent. */
  callOf({ request: { entry }, result }: AnsweredCall): string | null {
    this.isExhausted ||= this.reads++ >= MAX_READS || this.bytes > MAX_READ_BYTES;
    if (this.isExhausted) return null;
    this.bytes += entry.bytes;
    for (const block of blocksOf(this.transcript.messageOf(entry))) {
      if (block.type === "toolCall" && block.id === result.facts!.toolCallId) {
        return `${block.name} ${JSON.stringify(block.arguments)}`;
      }
    }
    return null;
  }
}

/** Before pruning came to last, most requests after a round had the full text again. */
const isPrunedView = ({ softTrimmed, hardCleared }: RequestOutcome): boolean => softTrimmed + hardCleared > 0;

function readAgain({ transcript, outcomes }: Replay, changes: readonly ResultChange[]): Finding[] {
  const prunedAt = new Int32Array(transcript.entries.length).fill(-1);
  const tools = new Map<string, boolean>();
  const lengths = new Set<number>();
  for (const { entry, request, state } of changes) {
    const { toolName, textLength } = entry.facts!;
    if (!tools.has(toolName)) tools.set(toolName, FETCHING_TOOL.test(toolName));
    if (!tools.get(toolName) || (state !== "hard-cleared" && state !== "soft-trimmed")) continue;
    prunedAt[entry.index] = request;
    lengths.add(textLength);
  }
  if (lengths.size === 0) return [];

  const calls: AnsweredCall[] = [];
  forEachCall(transcript, (request, result) => {
    if (tools.get(result.facts!.toolName)) calls.push({ request, result });
  });
  const isSample = calls.length > MAX_READS;
  const reader = new CallReader(transcript);
  /** For each call, the request at which its latest result was pruned, or -1. */
  const lostAt = new Map<string, number>();
  const repeats: AnsweredCall[] = [];
  for (const answered of isSample ? likelyRepeats(calls, lengths, prunedAt) : calls) {
    const call = reader.callOf(answered);
    if (reader.isExhausted) break;
    if (call === null) continue;
    const lost = lostAt.get(call) ?? -1;
    if (lost >= 0 && lost <= answered.request.index && isPrunedView(outcomes.at(answered.request.index)))
      repeats.push(answered);
    lostAt.set(call, prunedAt[answered.result.index]);
  }
  if (repeats.length === 0) return [];
  const [{ request, result }] = repeats;
  return [
    {
      kind: "read-again",
      count: repeats.length,
      isLowerBound: isSample || reader.isExhausted,
      tool: result.facts!.toolName,
      severity: "medium",
      request: request.index,
      dollars: null,
    },
  ];
}

/** Pairs of a pruned result and a later one of exactly its length, which is what an unchanged file gives. */
function likelyRepeats(calls: readonly AnsweredCall[], lengths: Set<number>, prunedAt: Int32Array): AnsweredCall[] {
  const latestPruned = new Map<number, AnsweredCall>();
  const likely = new Set<AnsweredCall>();
  for (const answered of calls) {
    const { textLength } = answered.result.facts!;
    if (!lengths.has(textLength)) continue;
    const earlier = latestPruned.get(textLength);
    if (earlier && prunedAt[earlier.result.index] <= answered.request.index) likely.add(earlier).add(answered);
    if (prunedAt[answered.result.index] >= 0) latestPruned.set(textLength, answered);
    if (likely.size >= MAX_READS) break;
  }
  return [...likely].sort((a, b) => a.result.index - b.result.index);
}

/** The longest series of requests in one turn that each make the same single call and get as much back. */
const callLoop = remembered((transcript: Transcript): readonly Finding[] => {
  const candidates: AnsweredCall[][] = [];
  let series: AnsweredCall[] = [];
  forEachCall(transcript, (request, result) => {
    if (series.length === 0 || !looksAlike(series[series.length - 1], request, result)) series = [];
    if (series.push({ request, result }) === MIN_LOOP_CALLS) candidates.push(series);
  });
  const reader = new CallReader(transcript);
  let longest = { start: 0, count: 0, tool: "" };
  for (const calls of candidates.sort((a, b) => b.length - a.length)) {
    if (calls.length <= longest.count || reader.isExhausted) break;
    let previous: string | null = null;
    let count = 0;
    for (const answered of calls) {
      const call = reader.callOf(answered);
      count = call !== null && call === previous ? count + 1 : 1;
      previous = call;
      if (count > longest.count)
        longest = { start: answered.request.index - count + 1, count, tool: answered.result.facts!.toolName };
    }
  }
  if (longest.count < MIN_LOOP_CALLS) return [];
  const { start, count, tool } = longest;
  return [
    {
      kind: "call-loop",
      count,
      isLowerBound: reader.isExhausted,
      tool,
      severity: "medium",
      request: start,
      dollars: null,
    },
  ];
});

function looksAlike(earlier: AnsweredCall, request: Request, result: Entry): boolean {
  return (
    request.index === earlier.request.index + 1 &&
    request.turn === earlier.request.turn &&
    request.entry.facts!.callLength === earlier.request.entry.facts!.callLength &&
    result.facts!.textLength === earlier.result.facts!.textLength &&
    result.facts!.toolName === earlier.result.facts!.toolName
  );
}
