import { setTimeout } from "node:timers/promises";
import { call, digits, linesOf, reply, result, START, user } from "../engine/support";
import { jsonl } from "../support/sessions";

export const DAY = 86_400_000;
export const RATES = { "claude-sonnet-4-5": 3e-6, "claude-opus-4-5": 5e-6 };

/** Turns of one long tool result each, billed as Anthropic would with a five-minute cache. */
export function work(
  id,
  { start = 0, turns = 4, model = "claude-sonnet-4-5", pause = 60_000, prompt = "u", priced = true } = {},
) {
  const steps: unknown[] = [start];
  let cached = 0;
  const billed = (message, tokens, isWarm) => {
    const cacheRead = isWarm ? cached : 0;
    const counts = { input: 3, output: 10, cacheRead, cacheWrite: tokens - cacheRead };
    const rate = RATES[model];
    const cost = {
      input: 3 * rate,
      output: 50 * rate,
      cacheRead: 0.1 * rate * cacheRead,
      cacheWrite: 1.25 * rate * counts.cacheWrite,
    };
    cached = tokens;
    const total = Object.values(cost).reduce((a, b) => a + b);
    const usage = priced && rate ? { ...counts, cost: { ...cost, total } } : counts;
    return { ...message, model, usage, responseId: `${id}-${steps.length}-${tokens}` };
  };
  for (let turn = 0; turn < turns; turn++) {
    steps.push(
      pause,
      user(prompt),
      billed(call(turn), 2000 + turn * 2000, pause < 300_000),
      result(turn, digits(8000)),
    );
    steps.push(billed(reply(), cached + 1990, true));
  }
  const [header, ...entries] = linesOf(steps);
  return [{ ...header, id, timestamp: new Date(START + start).toISOString() }, ...entries];
}

export const costOf = (lines) => lines.reduce((sum, { message }) => sum + (message?.usage?.cost?.total ?? 0), 0);

/** The files of an agent's sessions, each under its key in the index. */
export function agentFiles(agent, byKey: Record<string, ReturnType<typeof work>>, entries = {}) {
  const sessions = Object.entries(byKey);
  const index = sessions.map(([key, [{ id }]]) => [`agent:${agent}:${key}`, { sessionId: id, ...entries[key] }]);
  return Object.fromEntries([
    ...sessions.map(([, lines]) => [`agents/${agent}/sessions/${lines[0].id}.jsonl`, jsonl(lines)]),
    [`agents/${agent}/sessions/sessions.json`, JSON.stringify(Object.fromEntries(index))],
  ]);
}

/** A file that has only just been written is never taken from the cache. */
export const settled = () => setTimeout(30);
