import type { Replay, ServerSide } from "../../engine";
import { RECORDED, type Analysis, type Columns } from "../model";

export interface ServerSideEstimate {
  /** "clears-unrecorded": the rule calls for clearing, and the recorded prompt shows no such drop. */
  kind: "clears" | "clears-unrecorded" | "below-trigger" | "below-minimum";
  /** What the model does not see of this request, earlier clearing included. */
  results: number;
  tokens: number;
  /** What OpenClaw would log; null when nothing is cleared. */
  logLine: string | null;
  promptTokens: number;
  server: ServerSide;
}

/** A recorded prompt this far below the trigger is too small to have set it off, whatever the estimate's error. */
const TRIGGER_SLACK = 0.8;

/**
 * Anthropic's documented rule, taking it that everything clearable goes at once and stays cleared, and that the
 * server acts again when the rest has grown past the trigger. `held` is what it had cleared before, in tokens.
 */
export function clearedByRule(server: ServerSide, charsPerToken: number, held: number, uncleared: number): number {
  const clearable = Math.round(server.clearableChars / charsPerToken);
  const acts = uncleared - held > server.triggerTokens && clearable - held >= server.clearAtLeastTokens;
  return acts ? clearable : Math.min(held, clearable);
}

/** A recorded prompt is already after the clearing, so its shortfall shows how much went. */
export function clearedOnRecord(
  server: ServerSide,
  charsPerToken: number,
  held: number,
  uncleared: number,
  recorded: number,
): number {
  const shortfall = Math.min(uncleared - recorded, server.clearableChars / charsPerToken);
  const begins = uncleared > server.triggerTokens * TRIGGER_SLACK && isClearing(server, shortfall);
  return held > 0 || begins ? Math.max(0, Math.round(shortfall)) : 0;
}

const isClearing = (server: ServerSide, tokens: number): boolean => tokens >= server.clearAtLeastTokens / 2;

/** Whether the server cleared more since the previous billed request, which breaks the cached prefix. */
export function clearsAnew({ outcomes }: Replay, { serverCleared, previous }: Columns, request: number): boolean {
  if (serverCleared[request] === 0) return false;
  return isClearing(outcomes.serverSide[request]!, serverCleared[request] - serverCleared[previous[request]]);
}

/** Whether a preview only lets the server clear the same or less, so that the record still shows when it acts. */
export function narrowsClearing(preview: Replay, asRan: Replay): boolean {
  return preview.outcomes.serverSide.every((serverSide, i) => {
    if (!serverSide) return true;
    const original = asRan.outcomes.serverSide[i];
    return original?.triggerTokens === serverSide.triggerTokens && serverSide.clearableChars <= original.clearableChars;
  });
}

/** What Anthropic's server clears from a request. Null on other routes. */
export function serverSideEstimate({ replay, columns }: Analysis, request: number): ServerSideEstimate | null {
  const server = replay.outcomes.serverSide[request];
  if (!server) return null;
  const ratio = columns.charsPerToken[request];
  const prompt = columns.prompt[request];
  const cleared = columns.serverCleared[request];
  const tokens = cleared || clearedByRule(server, ratio, 0, prompt);
  if (tokens === 0) {
    const kind = prompt <= server.triggerTokens ? "below-trigger" : "below-minimum";
    return { kind, results: 0, tokens, logLine: null, promptTokens: prompt, server };
  }

  const results = Math.max(
    1,
    Math.round(server.clearableResults * Math.min(1, (tokens * ratio) / server.clearableChars)),
  );
  return {
    kind: cleared === 0 && columns.basis[request] === RECORDED ? "clears-unrecorded" : "clears",
    results,
    tokens,
    logLine: `[anthropic] server-side context edit: cleared ${results} tool results (${tokens} input tokens)`,
    promptTokens: prompt,
    server,
  };
}
