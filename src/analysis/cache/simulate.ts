import type { Replay } from "../../engine";
import { writeCost } from "../cost/prices";
import type { Columns, Prices } from "../model";
import { cachedBy } from "./misses";
import { editAt, fixedPrefix, hasExpired, readableAfter } from "./rules";
import { preambleCauseAt, thinkingChange, upgradeAt } from "./run-changes";
import { clearsAnew } from "./server-side";

/** What a well-behaved cache lets a request read. */
export function simulateRead(replay: Replay, columns: Columns, request: number): number {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  if (before < 0 || hasExpired(columns, request) || requests[request].model !== requests[before].model) return 0;
  const cached = Math.min(cachedBy(columns, before), columns.prompt[request]);
  const change = upgradeAt(replay, columns, request) ?? preambleCauseAt(replay, columns, request);
  const isSuffix = change?.cause === "system-prompt" && change.isSuffix;
  if (change && change.cause !== "heartbeat" && !isSuffix) return 0;
  if (isSuffix || thinkingChange(replay, columns, request) || clearsAnew(replay, columns, request)) {
    return Math.min(cached, fixedPrefix(columns, request));
  }
  const edit = editAt(replay, columns, request);
  return edit ? Math.min(cached, readableAfter(edit, replay, columns, request)) : cached;
}

/** Splits a prompt into the read, `plainInput` tokens that bypass the cache, and a write of the rest. */
export function splitPrompt(columns: Columns, request: number, tokens: number, read: number, plainInput: number): void {
  const isTooShort = tokens < columns.minCachedTokens[request];
  const cacheRead = isTooShort ? 0 : Math.min(read, tokens);
  const input = isTooShort ? tokens : Math.min(plainInput, tokens - cacheRead);
  const cacheWrite = tokens - cacheRead - input;
  columns.cacheRead[request] = cacheRead;
  columns.input[request] = input;
  columns.cacheWrite[request] = cacheWrite;
  columns.cacheWrite1h[request] = columns.writesLong[request] * cacheWrite;
}

/** The prompt's price at the model's rates, or NaN. */
export function promptPrice(columns: Columns, prices: Prices, request: number): number {
  const rates = prices.ratesAt(request, columns.prompt[request]);
  if (!rates) return NaN;
  const writes = writeCost(rates, columns.cacheWrite[request], columns.cacheWrite1h[request]);
  return columns.input[request] * rates.input + columns.cacheRead[request] * rates.cacheRead + writes;
}

export function outputPrice(columns: Columns, prices: Prices, request: number): number {
  return columns.output[request] * (prices.ratesAt(request, columns.prompt[request])?.output ?? NaN);
}
