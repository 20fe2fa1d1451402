import { apiOf } from "../../providers";
import type { Cost, Premium, Usage } from "../../transcript/model";
import { amountOf, isObject, objectOf, objectsOf, stringOf, type JsonObject } from "../../util/json";

/** A further model call that the provider made, and billed, while it answered one request. */
export interface InnerCall {
  kind: "advisor" | "summary" | "iteration";
  /** Empty for the request's own model. */
  model: string;
  usage: Usage;
}

/** Reads the counts under OpenClaw's names or Anthropic's. */
export function usageOf(usage: unknown, api: string): Usage | null {
  // Later releases say when the counts are provisional or missing.
  if (!isObject(usage) || objectOf(usage.usageReport).state === "unavailable") return null;
  const statedInput = amountOf(usage.input ?? usage.input_tokens) ?? 0;
  const output = amountOf(usage.output ?? usage.output_tokens) ?? 0;
  const cacheRead = amountOf(usage.cacheRead ?? usage.cache_read_input_tokens) ?? 0;
  const cacheWrite = amountOf(usage.cacheWrite ?? usage.cache_creation_input_tokens) ?? 0;
  const cached = cacheRead + cacheWrite;
  if (statedInput + output + cached === 0) return null;
  const overlaps =
    cached > 0 &&
    cached <= statedInput &&
    amountOf(usage.totalTokens ?? usage.total_tokens) === statedInput + output &&
    apiOf({ api }).cachedTokens === "inside-input";
  const input = overlaps ? statedInput - cached : statedInput;
  const longWrite = amountOf(usage.cacheWrite1h ?? objectOf(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  const read: Usage = {
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWrite1h: Math.min(longWrite, cacheWrite),
    promptTokens: contextTokensOf(usage) || input + cached,
    cost: costOf(usage.cost, overlaps ? input / statedInput : 1),
  };
  if (overlaps) read.overlapped = true;
  if (usage.speed === "fast" || usage.inference_geo === "us") read.premiums = premiumsOf(usage);
  return read;
}

/** The size of the last prompt, where the counts add up several. Otherwise 0. */
export const contextTokensOf = (usage: unknown): number =>
  amountOf(objectOf(objectOf(usage).contextUsage).promptTokens) ?? 0;

function premiumsOf({ speed, inference_geo: region }: JsonObject): Premium[] {
  const premiums: Premium[] = speed === "fast" ? ["fast"] : [];
  return region === "us" ? [...premiums, "us-only"] : premiums;
}

/** `inputShare` is the part of the stated input that was not cached, and so was billed at the input's rate. */
export function costOf(stored: unknown, inputShare = 1): Cost | null {
  const cost = objectOf(stored);
  const statedInput = amountOf(cost.input) ?? 0;
  const output = amountOf(cost.output) ?? 0;
  const cacheRead = amountOf(cost.cacheRead) ?? 0;
  const cacheWrite = amountOf(cost.cacheWrite) ?? 0;
  // A router may give one number, which is what it billed.
  const stated = amountOf(cost.total ?? stored) || statedInput + output + cacheRead + cacheWrite;
  if (stated === 0 || cost.status === "unavailable") return null;
  const input = statedInput * inputShare;
  const total = cost.totalOrigin === "provider-billed" ? stated : Math.max(0, stated - (statedInput - input));
  const known: Cost = { input, output, cacheRead, cacheWrite, total };
  if (cost.status === "partial") known.isLowerBound = true;
  return known;
}

const KINDS = new Map<unknown, InnerCall["kind"]>([
  ["advisor_message", "advisor"],
  ["compaction", "summary"],
]);

/**
 * Anthropic can sample several times for one response. The response's own counts then add up some of the iterations
 * and leave out the others, so the first of the answering model stands for the request, and the rest are inner calls.
 */
export function splitIterations(stored: unknown, api: string): { own: Usage | null; inner: InnerCall[] } | null {
  const { iterations: listed, cost, speed, inference_geo } = objectOf(stored);
  // A recorded cost covers every iteration already.
  if (!Array.isArray(listed) || costOf(cost)) return null;
  const iterations = objectsOf(listed);
  const fallback = iterations.findLastIndex(({ type }) => type === "fallback_message");
  const first = fallback >= 0 ? fallback : iterations.findIndex(({ type }) => !KINDS.has(type));
  const usageAt = (iteration: JsonObject): Usage | null =>
    usageOf({ speed: iteration.type === "advisor_message" ? undefined : speed, inference_geo, ...iteration }, api);
  const inner = iterations.flatMap((iteration, place): InnerCall[] => {
    const usage = usageAt(iteration);
    const kind = KINDS.get(iteration.type) ?? "iteration";
    // A model that declines before it writes anything is not paid.
    const isFree = place < fallback && kind === "iteration" && !usage?.output;
    return usage && place !== first && !isFree ? [{ kind, model: stringOf(iteration.model), usage }] : [];
  });
  const whole = usageOf(stored, api);
  const isSum = whole === null || inner.some(({ kind }) => kind === "iteration");
  return { own: isSum && first >= 0 ? usageAt(iterations[first]) : whole, inner };
}
