// What tells one model call from another, wherever it was copied to.
import type { Request, SessionInfo, Usage } from "./model";

/** Providers' own ids are long and random. Relays and local servers may hand out a fixed word or a small number. */
export const looksUnique = (responseId: string): boolean => responseId.length >= 20 && /\d/.test(responseId);

export const usageKey = (usage: Usage | null): string =>
  usage ? `${usage.input} ${usage.output} ${usage.cacheRead} ${usage.cacheWrite}` : "";

export type Identity = readonly (string | number)[];

/** The same in a fork, a rewind or an archive as in the session that made the request. */
export function identityOf(request: Request, format: SessionInfo["format"]): Identity {
  const { responseId, usage, model, entry } = request;
  // Claude Code can store a copy under another time, and without the lines that complete its output.
  if (format === "claude-code" && looksUnique(responseId)) return [responseId, usage?.promptTokens ?? ""];
  const time = format === "claude-code" ? request.endedAt : request.startedAt;
  if (!usage) return [responseId, time, model.id, entry.id];
  const { input, output, cacheRead, cacheWrite } = usage;
  return [responseId, time, model.id, input, output, cacheRead, cacheWrite, time ? "" : entry.id];
}
