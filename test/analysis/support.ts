import { analyse } from "../../src/analysis/analyse";
import { missAt } from "../../src/analysis/cache/misses";
import { loadPrices } from "../../src/analysis/cost/prices";
import { findings } from "../../src/analysis/findings";
import { analysePreview } from "../../src/analysis/preview";
import { resolve } from "../../src/config/assumptions/resolve";
import { replay } from "../../src/engine/replay/replay";
import { todayOf } from "../../src/inspection/today";
import { wordFinding } from "../../src/wording/findings";
import { digits, linesOf, MODEL, reply, result, transcriptOf, user } from "../engine/support";

export const MINUTE = 60_000;
export const OVERHEAD = 5000;
export const CHARS_PER_TOKEN = 3;
export const RATES = { input: 3e-6, output: 15e-6, cacheRead: 0.3e-6, cacheWrite: 3.75e-6 };

export const BY_OPENCLAW = { type: "custom", customType: "model-snapshot", data: {} };

export function usageOf({ input = 0, output = 10, cacheRead = 0, cacheWrite = 0 }) {
  const tokens = { input, output, cacheRead, cacheWrite };
  const cost = Object.fromEntries(Object.entries(tokens).map(([part, count]) => [part, count * RATES[part]]));
  return { ...tokens, cost: { ...cost, total: cost.input + cost.output + cost.cacheRead + cost.cacheWrite } };
}

/** Writes a session that was never pruned, billed by a provider with a well-behaved five-minute cache. */
export class Session {
  steps = [];
  chars = 0;
  cached = 0;
  calls = 0;

  /** `bill` receives the usual token counts and may return others, or null for no usage. */
  answer(message = reply(), bill = (counts) => counts) {
    const prompt = OVERHEAD + Math.round(this.chars / CHARS_PER_TOKEN);
    const counts = bill({ cacheRead: this.cached, cacheWrite: prompt - this.cached, prompt });
    this.steps.push({ ...message, ...(counts && { usage: usageOf(counts) }) });
    this.cached = prompt;
    for (const block of message.content) this.chars += (block.text ?? JSON.stringify(block.arguments)).length;
    return this;
  }

  say() {
    this.steps.push(user("abc"));
    this.chars += 3;
    return this;
  }

  fetch(length, { path = `file-${this.calls}`, tool = "read", bill = undefined } = {}) {
    const id = ++this.calls;
    const call = { type: "toolCall", id: `c${id}`, name: tool, arguments: { path } };
    this.answer({ ...reply(call), stopReason: "toolUse" }, bill);
    this.steps.push(result(id, digits(length), tool));
    this.chars += length;
    return this;
  }

  /** Turns of two requests, each of which reads one file. */
  turns(count, length = 30_000) {
    for (let turn = 0; turn < count; turn++) this.say().fetch(length).answer();
    return this;
  }

  pause(ms) {
    this.steps.push(ms);
    if (ms > 5 * MINUTE) this.cached = 0;
    return this;
  }

  /** The next request reads only this much from the cache. */
  loseCache(kept = 0) {
    this.cached = kept;
    return this;
  }

  add(step) {
    this.steps.push(step);
    return this;
  }

  async open(assume = {}) {
    return inspect(await transcriptOf(linesOf(this.steps)), { release: "2026.9.6", window: 200_000, ...assume });
  }
}

export async function inspect(transcript, assume, config = null) {
  const views = (set) => resolve({ transcript, config, assume, set });
  const asRan = analyse(replay(transcript, views(null).asRan.scenario), await loadPrices(transcript));
  const scenarioFor = (set) => views(set).preview.scenario;
  const today = todayOf({ transcript, config, assume });
  return {
    transcript,
    asRan,
    today,
    previewToday: (set) => analysePreview(replay(transcript, today.scenarioFor(set), asRan.replay), asRan),
    preview: (set) => analysePreview(replay(transcript, scenarioFor(set), asRan.replay), asRan),
  };
}

export const wordedFindings = (analysis) =>
  findings(analysis, { isConfiguredOn: false, warnings: () => [] }).map((found) =>
    wordFinding(found, analysis.asRan !== null),
  );

export const causesOf = (analysis) => analysis.misses.map((request) => [request, missAt(analysis, request).cause]);

export const otherModel = (model, provider = MODEL.provider, api = MODEL.api) => ({ ...reply(), model, provider, api });

export const isClose = (actual, expected, tolerance = 1e-9) => Math.abs(actual - expected) <= tolerance;
