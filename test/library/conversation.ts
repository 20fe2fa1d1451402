// The conversation behind test/fixtures/pruner-states. A change here needs that fixture to be made again.
import { createHash } from "node:crypto";

const SECOND = 1000;
const PAUSE = 600 * SECOND;
const text = (value) => ({ type: "text", text: value });
const image = { type: "image", data: "AAAA", mimeType: "image/png" };
const log = (lines) => text(Array.from({ length: lines }, (_, line) => `line ${line} of a log\n`).join(""));
const logs = (count, lines) => Array.from({ length: count }, () => [log(lines)]);

/** Each turn is the pause before it, then the content of each result of its tool loop. */
const TURNS = [
  [0, [log(1500), image], [text("a screenshot"), image], [log(300)]],
  [0, ...logs(2, 400)],
  [PAUSE, [log(20)]],
  [0, ...logs(22, 200)],
  [PAUSE, ...logs(2, 1000)],
  [0, [log(10)]],
  [PAUSE, [log(10)]],
];

/** What a host does with its pruner, in order. A step with a history is a request; any other ends a run. */
export const STEPS = [];
const history = [];
let now = Date.UTC(2026, 9, 1);
const add = (role, content, fields) => history.push({ role, content, timestamp: (now += SECOND), ...fields });
for (const [pause, ...results] of TURNS) {
  now += pause;
  add("user", history.length === 0 ? [text("look"), image] : "go on");
  for (const content of results) {
    const id = `c${history.length}`;
    const name = content[0].text === "a screenshot" ? "camera" : "read";
    STEPS.push({ history: [...history], now });
    add("assistant", [{ type: "toolCall", id, name, arguments: {} }], { stopReason: "toolUse" });
    add("toolResult", content, { toolCallId: id, toolName: name });
  }
  STEPS.push({ history: [...history], now });
  add("assistant", [text("done")], { stopReason: "stop" });
  STEPS.push({ now });
}

/** Takes a pruner through steps, and returns a hash of what each request sent. */
export function play(pruner, steps) {
  return steps.flatMap(({ history, now }) => {
    if (!history) return pruner.endRun({ now }) ?? [];
    const { messages } = pruner.prune(history, { now });
    pruner.requestSucceeded();
    const sent = JSON.stringify(messages, ["role", "toolCallId", "content", "type", "text", "data"]);
    return createHash("sha256").update(sent).digest("hex").slice(0, 8);
  });
}
