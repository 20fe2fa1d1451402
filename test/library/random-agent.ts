// Conversations that every format can express, and options to prune them by.
import fc from "fast-check";
import { answers, says, text } from "./sdk-shapes";

const IMAGE = { type: "image", data: "AAAA", mimeType: "image/png" };
export const START = Date.UTC(2026, 9, 1);

const step = fc.record({
  results: fc.array(
    fc.record({
      sizes: fc.array(fc.constantFrom(30, 900, 4500, 9000, 9000, 40_000), { minLength: 1, maxLength: 3 }),
      image: fc.constantFrom(null, null, null, 0, 1),
      tool: fc.constantFrom("read", "read", "exec"),
      filler: fc.constantFrom("a line\n", "a line\n", "一行字\n"),
    }),
    { maxLength: 3 },
  ),
  pause: fc.constantFrom(2000, 2000, 2000, 200_000, 400_000, 4_000_000),
  thinks: fc.boolean(),
  steers: fc.constantFrom(false, false, false, true),
  shows: fc.constantFrom(false, false, true),
  mishap: fc.constantFrom(...Array(8).fill(null), "fails", "drops-turn", "edits", "forgets-thinking"),
});

export const anyPlan = fc.record({
  steps: fc.array(step, { minLength: 6, maxLength: 18, size: "max" }),
  repeatsIds: fc.boolean(),
  hasSystem: fc.boolean(),
});

export const anyOptions = fc
  .record({
    window: fc.constantFrom(12_000, 30_000, 60_000),
    release: fc.constantFrom("2026.9.6", "2026.9.6", "2026.9.2", "2026.7.35", "2026.3.2"),
    extra: fc.constantFrom(
      {},
      {},
      {},
      { tools: { deny: ["exec"] } },
      { hardClear: { placeholder: "[gone]" }, ttl: "1m" },
      { historyLimit: 2 },
      { pruning: { strategy: "count", maxHistoryMessages: 9 } },
      { pruning: { strategy: "token", maxHistoryTokens: 6000 } },
      { toolResultTrimming: { maxResultLength: 2000, maxImagePayload: 1 } },
    ),
  })
  .map(({ extra, ...options }) => ({ ...options, settings: { mode: "cache-ttl", ...extra } }));

/** Each request, with what the model replies and what the host then adds. */
export function requestsOf({ steps, repeatsIds, hasSystem }, { thinking = true } = {}) {
  const opening = [...(hasSystem ? [{ ...says("system", "Be brief."), isPlain: true }] : []), says("user", "Start.")];
  let now = START;
  const requests = steps.map(({ results, pause, thinks, steers, shows, mishap }, number) => {
    const idOf = (place) => (repeatsIds ? `call_${place}` : `call_${number}_${place}`);
    const content = [
      ...(thinks && thinking ? [{ type: "thinking", thinking: "Hm. ".repeat(50), thinkingSignature: "sig" }] : []),
      ...(results.length === 0 || shows ? [text(`Reply ${number}.`)] : []),
      ...results.map(({ tool }, place) => ({ type: "toolCall", id: idOf(place), name: tool, arguments: { number } })),
    ];
    const added = results.map(({ sizes, image, tool, filler }, place) => {
      const blocks = sizes.map((size) => text(`${number % 3} `.padEnd(size, filler)));
      if (image !== null) blocks.splice(image, 0, IMAGE);
      return { ...answers(idOf(place), ""), toolName: tool, content: blocks, isPlain: blocks.length === 1 && !shows };
    });
    if (results.length === 0 || steers) {
      added.push({ role: "user", content: [text(`Ask ${number}.`), ...(shows ? [IMAGE] : [])] });
    }
    return { now: (now += pause), reply: { role: "assistant", content }, added, mishap };
  });
  return { opening, requests };
}
