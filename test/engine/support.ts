import { findRelease } from "../../src/engine/releases/releases";
import { replay } from "../../src/engine/replay/replay";
import { DEFAULT_SETTINGS } from "../../src/engine/settings";
import { readTranscript } from "../../src/sources/open";

export const transcriptOf = (lines) =>
  readTranscript(Buffer.from(lines.map((line) => JSON.stringify(line) + "\n").join("")));

export const START = Date.UTC(2026, 9, 1);
export const HOUR = 3_600_000;
export const MODEL = { api: "anthropic-messages", provider: "anthropic", model: "claude-sonnet-4-6" };

export const text = (value) => ({ type: "text", text: value });
export const image = { type: "image", data: "AAAA", mimeType: "image/png" };
export const digits = (length) => "0123456789".repeat(Math.ceil(length / 10)).slice(0, length);
export const user = (content = "u") => ({ role: "user", content });
export const reply = (...content) => ({
  role: "assistant",
  content: content.length ? content : [text("a")],
  ...MODEL,
  stopReason: "stop",
});
export const call = (id, name = "read") => ({
  ...reply({ type: "toolCall", id: `c${id}`, name, arguments: {} }),
  stopReason: "toolUse",
});
export const result = (id, content, toolName = "read") => ({
  role: "toolResult",
  toolCallId: `c${id}`,
  toolName,
  content: typeof content === "string" ? [text(content)] : content,
});

export const pairs = (contents) => contents.flatMap((content, i) => [call(i + 1), result(i + 1, content)]);
/** The results, two more turns, and a request after the clock has expired. */
export const history = (...contents) => [
  user(),
  ...pairs(contents),
  reply(),
  user(),
  reply(),
  user(),
  reply(),
  HOUR,
  user(),
  reply(),
];

/** Session lines from messages one second apart. A number is a pause in milliseconds; other objects are entries. */
export function linesOf(steps) {
  const lines = [{ type: "session", version: 3, id: "s", timestamp: new Date(START).toISOString() }];
  let now = START;
  for (const step of steps) {
    now += typeof step === "number" ? step : 1000;
    if (typeof step === "number") continue;
    const link = {
      id: `e${lines.length}`,
      parentId: lines.length > 1 ? `e${lines.length - 1}` : null,
      timestamp: new Date(now).toISOString(),
    };
    lines.push(step.role ? { type: "message", ...link, message: { timestamp: now, ...step } } : { ...link, ...step });
  }
  return lines;
}

export function scenarioOf(release, window, settings = {}, more = {}) {
  return {
    view: "preview",
    release,
    rules: findRelease(release).rules,
    route: "oauth",
    settings: { ...DEFAULT_SETTINGS, mode: "cache-ttl", ...settings },
    windowOf: () => window,
    ...more,
  };
}

/** Replays steps that end in a reply, and returns what its request carried. */
export async function lastRequest(steps, scenario) {
  const transcript = await transcriptOf(linesOf(steps));
  const replayed = replay(transcript, scenario);
  const sent = replayed.historyAt(transcript.requests.at(-1));
  const messages = sent.messages();
  const results = messages.filter(({ role }) => role === "toolResult");
  const texts = results.map(({ content }) => content.flatMap((block) => block.text ?? []).join(""));
  return {
    replayed,
    history: sent,
    outcome: replayed.outcomes.at(transcript.requests.length - 1),
    messages,
    results,
    texts,
    lengths: texts.map((t) => t.length),
  };
}
