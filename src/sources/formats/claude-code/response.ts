/** Claude Code stores each block of a response in a line of its own, which repeats the id and the usage so far. */

import type { Entry, Request, Usage } from "../../../transcript/model";
import type { Reply } from "../reply";
import type { ClaudeCodeRecord } from "./record";

/** A response as far as its lines have been read. */
export interface Response {
  entry: Entry;
  /** Null if the response repeats an earlier one. */
  request: Request | null;
  requestId: string;
  stopReason: string;
  usage: Usage | null;
  /** How many entries the conversation had after its latest line. */
  entriesSeen: number;
}

/**
 * Whether a line with a response's id is a part of it. A relay can give every response the same id, but results also
 * fall between the lines of one response, when it calls several tools.
 */
export function continues(response: Response, line: ClaudeCodeRecord, reply: Reply, isAfterInput: boolean): boolean {
  if (response.requestId && line.requestId && response.requestId !== line.requestId) return false;
  if (!isAfterInput) return true;
  const [before, now] = [response.usage, reply.usage];
  if (before?.promptTokens && now?.promptTokens && before.promptTokens !== now.promptTokens) {
    // Only the closing line corrects a size that was provisional.
    return before.output === 0 && !response.stopReason && now.output > 0;
  }
  // A response that has stopped to call tools goes on with nothing but further calls.
  return line.requestId !== "" || !response.stopReason || line.parts[0].calls.length > 0;
}

/** The first lines may hold a provisional size with no cache split, so the latest counts stand. */
export function takeUsage(response: Response, { usage, stopReason }: Reply): void {
  const known = response.usage;
  if (!usage) return;
  const isFinal = usage.promptTokens > 0 && (stopReason !== "" || response.stopReason === "");
  const counts = isFinal || !known ? usage : known;
  response.usage = {
    ...counts,
    output: Math.max(usage.output, known?.output ?? 0),
    cost: usage.cost ?? known?.cost ?? null,
  };
  const premiums = usage.premiums ?? known?.premiums;
  if (premiums) response.usage.premiums = premiums;
}
