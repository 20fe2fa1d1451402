import { createAdvisor } from "../../src/analysis/advice/advice";
import { resolve } from "../../src/config/assumptions/resolve";
import { wordAdvice } from "../../src/wording/advice";
import { BY_OPENCLAW, inspect, MINUTE } from "../analysis/support";
import { digits, linesOf, reply, transcriptOf, user } from "../engine/support";

/** From "provider model api". */
export function modelOf(names) {
  const [provider, id, api = "openai-completions"] = names.split(" ");
  return { provider, id, api };
}

/**
 * A chat whose prompt starts at 40,000 tokens and grows by 250 a turn, with a pause in minutes before each later turn.
 * Prices are multiples of `rate`; without `write` the provider bills no writes. `edit` can change each usage.
 */
export async function chat(names, pauses, options = {}) {
  const { lasts = 5, write = 0, rate = 2e-6, release = "2026.9.6", assume = {}, config = null } = options;
  const { provider, id, api } = modelOf(names);
  const steps = [BY_OPENCLAW];
  for (const [turn, pause] of [Infinity, ...pauses].entries()) {
    const prompt = 40_000 + 250 * turn;
    const cacheRead = pause <= lasts ? prompt - 250 : 0;
    const cacheWrite = write ? prompt - cacheRead - 3 : 0;
    const input = prompt - cacheRead - cacheWrite;
    const cost = { input: input * rate, cacheRead: cacheRead * rate * 0.1, cacheWrite: cacheWrite * rate * write };
    const usage = { input, output: 0, cacheRead, cacheWrite, cost };
    if (turn > 0) steps.push(pause * MINUTE);
    steps.push(user(digits(options.chars ?? 750)));
    steps.push({ ...reply(), provider, model: id, api, usage: options.edit ? options.edit(usage) : usage });
  }
  const transcript = await transcriptOf(linesOf(steps));
  const opened = await inspect(transcript, { release, ...assume }, config);
  const advisor = createAdvisor();
  return {
    ...opened,
    resolution: resolve({ transcript, config, assume: { release, ...assume }, set: null }).asRan,
    advice() {
      Array.from(advisor.add(opened.asRan, opened.today));
      return wordAdvice(advisor.advice());
    },
  };
}

export const times = (count, minutes) => Array(count).fill(minutes);
