import { apiOf, cacheOf, cacheTerms, HOUR_MS, type CacheTerms } from "../../providers";
import type { Request, Transcript } from "../../transcript/model";
import type { Setup } from "../types";
import type { Pings } from "./types";

const MIN_PROMPT_TOKENS = 50_000;
const LEAD_MS = { least: 60_000, most: 120_000 };
const PINGS = { least: 1, most: 24, unpriced: 3 };
const LONGEST_PINGED_MS = 12 * 60 * 60_000;

const UNATTENDED_SESSION = /(^|:)(cron|subagent):/;

/** The pings that OpenClaw would send in the pause before a request, or null. No transcript records them. */
export function pingsBefore(request: Request, transcript: Transcript, setup: Setup): Pings | null {
  const { rules, settings } = setup;
  if (!rules.keepWarm || !settings.keepWarm || request.index === 0) return null;
  const reply = transcript.requests[request.index - 1];
  if (request.startedAt - reply.startedAt < LEAD_MS.least) return null;
  const terms = cacheTerms(reply.model, setup, settings);
  const { lifetimeMs } = terms;
  const intervalMs = lifetimeMs - Math.min(LEAD_MS.most, Math.max(LEAD_MS.least, lifetimeMs / 10));
  const pauseMs = Math.min(request.startedAt - reply.startedAt, LONGEST_PINGED_MS);
  if (lifetimeMs === 0 || lifetimeMs > HOUR_MS || pauseMs < intervalMs) return null;
  if (!isWorthKeeping(reply, transcript, lifetimeMs)) return null;
  const count = Math.min(Math.floor(pauseMs / intervalMs), mostPings(reply, terms));
  return { count, lastAt: reply.startedAt + count * intervalMs, lifetimeMs };
}

/** Pings stop at a restart or a failure. A request that they would have kept warm shows it by missing the cache. */
export function missedDespite({ lastAt, lifetimeMs }: Pings, request: Request, { requests }: Transcript): boolean {
  const reply = requests[request.index - 1];
  const reliedOnPings = request.startedAt - reply.startedAt > lifetimeMs && request.startedAt - lastAt <= lifetimeMs;
  return reliedOnPings && request.usage !== null && request.usage.cacheRead < reply.usage!.promptTokens / 2;
}

/** OpenClaw pings only after a large prompt that a person has just had answered. */
function isWorthKeeping(reply: Request, { requests, info }: Transcript, lifetimeMs: number): boolean {
  if (reply.stopReason !== "stop" || reply.heartbeat || (reply.usage?.promptTokens ?? 0) < MIN_PROMPT_TOKENS)
    return false;
  if (!apiOf(reply.model).isPinged || UNATTENDED_SESSION.test(info.sessionKey ?? "")) return false;
  let first = reply.index;
  while (first > 0 && requests[first - 1].turn === reply.turn) first--;
  return reply.startedAt - requests[first].startedAt <= lifetimeMs;
}

/** Together the pings of one pause may cost half of what writing the prompt again would add. */
function mostPings({ usage, model }: Request, { writesLong }: CacheTerms): number {
  const { cost, input, cacheRead } = usage!;
  if (!cost) return PINGS.unpriced;
  const usual = cacheOf(model);
  const recordedRead = cost.cacheRead / cacheRead / (cost.input / input);
  const read = recordedRead > 0 && recordedRead < 1 ? Number(recordedRead.toFixed(4)) : usual.readPrice;
  const write = writesLong ? usual.longWritePrice : usual.writePrice;
  return Math.min(PINGS.most, Math.max(PINGS.least, Math.floor((write - read) / (2 * read))));
}
