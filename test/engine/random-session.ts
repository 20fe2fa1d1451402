import fc from "fast-check";
import { RELEASES } from "../../src/engine/releases/releases";
import { digits, image, linesOf, MODEL, reply, scenarioOf, text, user } from "./support";

const oneOf = (...weighted) => fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const often = (usual, ...rare) => oneOf([rare.length * 3, fc.constant(usual)], [rare.length, fc.constantFrom(...rare)]);

const FILLS = {
  digits,
  lines: (length) => "a line of a log, nothing more\n".repeat(length / 30 + 1).slice(0, length),
  error: (length) => `${"step ok\n".repeat(length / 8)}fatal error`,
  wide: (length) => "漢字😀 and more\n".repeat(length / 14 + 1),
  media: (length) => `see [media attached: /a.png (image/png)] ${digits(length)}`,
};

const length = oneOf(
  [2, fc.integer({ min: 0, max: 120 })],
  [3, fc.integer({ min: 500, max: 6000 })],
  [1, fc.integer({ min: 6000, max: 18_000 })],
);
const textBlock = fc
  .tuple(often("lines", "digits", "error", "wide", "media"), length)
  .map(([fill, size]) => text(FILLS[fill](size)));
const content = oneOf(
  [8, fc.tuple(textBlock)],
  [1, fc.tuple(textBlock, textBlock)],
  [1, fc.tuple(textBlock, fc.constant(image))],
);
const thinking = often(
  [],
  [{ type: "thinking", thinking: "hm", thinkingSignature: "sig" }],
  [{ type: "thinking", thinking: "unsigned" }],
);
const pause = often(0, 200_000, 400_000, 400_000);

const toolStep = fc.record({
  thinking,
  pause: often(0, 0, 400_000),
  calls: fc.array(fc.record({ name: often("read", "exec", "web_fetch"), content }), { minLength: 1, maxLength: 3 }),
});

const turn = (oddities) =>
  fc.record({
    pause,
    prompt: often("go on", [text("look"), image], "[Image: source: /b.png]", digits(9000)),
    steps: fc.array(toolStep, { maxLength: 3 }),
    thinking,
    oddity: often(null, null, ...oddities),
    back: fc.nat(12),
  });

const HEARTBEATS = ["heartbeat", "silent-heartbeat", "report"];
const LAST_WORDS = { heartbeat: "HEARTBEAT_OK", "silent-heartbeat": "NO_REPLY", silent: "NO_REPLY" };
const LINEAR = [...HEARTBEATS, "silent", "stub", "aborted-call", "unanswered", "mirror", "steering", "blank", "photo"];
export const linearSession = fc.array(turn(LINEAR), { minLength: 1, maxLength: 12, size: "max" }).map(linesOfTurns);
export const anySession = fc
  .array(turn([...LINEAR, "compaction", "compaction", "mid-compaction", "reset", "branch", "other-model"]), {
    minLength: 1,
    maxLength: 12,
    size: "max",
  })
  .map(linesOfTurns);

export const compactingSession = fc
  .array(turn([...LINEAR, ...Array(30).fill("compaction"), "mid-compaction", "reset", "branch", "other-model"]), {
    minLength: 8,
    maxLength: 40,
    size: "max",
  })
  .map(linesOfTurns);

function linesOfTurns(turns) {
  const steps = [];
  const entries = () => steps.filter((step) => typeof step !== "number").length;
  let calls = 0;
  for (const { pause, prompt, steps: toolSteps, thinking, oddity, back } of turns) {
    const earlier = () => `e${Math.max(1, entries() - back)}`;
    const boundary = (type) => ({
      type,
      summary: "earlier work".repeat(1 + 40 * back),
      reason: "new",
      // Some keep from one place, so that they keep all that an earlier one kept.
      firstKeptEntryId: back % 2 ? "e1" : earlier(),
      tokensBefore: 1,
    });
    const model = oddity === "other-model" ? { ...MODEL, model: "claude-3-5-haiku" } : MODEL;
    const answer = (blocks, stopReason) => steps.push({ ...reply(), ...model, content: blocks, stopReason });
    if (entries() > 0 && (oddity === "compaction" || oddity === "reset")) steps.push(boundary(oddity));
    if (entries() > 0 && oddity === "branch") steps.push({ type: "label", targetId: "e1", parentId: earlier() });
    if (oddity === "blank") steps.push(user(" "));
    const attached = oddity === "photo" ? { MediaTypes: ["image/png", "audio/ogg"] } : {};
    steps.push(pause, { ...user(HEARTBEATS.includes(oddity) ? "[OpenClaw heartbeat poll]" : prompt), ...attached });
    toolSteps.forEach((step, index) => {
      const made = step.calls.map((call) => ({ ...call, id: `c${calls++}` }));
      const blocks = [
        ...step.thinking,
        ...made.map(({ id, name }) => ({ type: "toolCall", id, name, arguments: { id } })),
      ];
      const isLast = index === toolSteps.length - 1;
      answer(blocks, isLast && oddity === "aborted-call" ? "aborted" : "toolUse");
      for (const { id, name, content } of made.slice(isLast && oddity === "unanswered" ? 1 : 0)) {
        steps.push({ role: "toolResult", toolCallId: id, toolName: name, content });
      }
      if (index === 0 && oddity === "steering") steps.push(user("also this"));
      if (index === 0 && oddity === "mid-compaction") steps.push(boundary("compaction"));
      steps.push(step.pause);
    });
    if (oddity === "stub") answer([], "error");
    else answer([...thinking, text(LAST_WORDS[oddity] ?? `done ${entries()}`)], "stop");
    if (oddity === "mirror") steps.push({ ...reply(), provider: "openclaw", model: "delivery-mirror" });
  }
  return linesOf(steps);
}

/** One release for each distinct set of rules. */
const distinctReleases = [...new Map(RELEASES.map(({ version, rules }) => [JSON.stringify(rules), version])).values()];

export const anyCase = fc.record({
  release: fc.constantFrom(...distinctReleases, "2026.6.35", "2026.7.35", "2026.9.2", "2026.9.6", "2026.9.6"),
  window: fc.constantFrom(3000, 9000, 20_000, 40_000),
  settings: fc.record({
    mode: often("cache-ttl", "cache-ttl", "off"),
    ttlMs: often(300_000, 1500),
    tools: often({ allow: [], deny: [] }, { allow: ["read", "web_*"], deny: [] }, { allow: [], deny: ["EX*"] }),
    hardClear: often(
      { enabled: true, placeholder: "[cleared]" },
      { enabled: false, placeholder: "x" },
      { enabled: true, placeholder: digits(700) },
    ),
    keepLastAssistants: often(3, 0, 1),
    minPrunableToolChars: fc.constantFrom(0, 5000, 50_000),
    softTrim: often(
      { maxChars: 4000, headChars: 1500, tailChars: 1500 },
      { maxChars: 300, headChars: 0, tailChars: 101 },
    ),
    historyLimit: often(0, 0, 2, 5),
    toolResultMaxChars: often(null, 300, 2500),
  }),
});

export const scenarioOfCase = ({ release, window, settings }) => scenarioOf(release, window, settings);
