import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { createPruner, UsageError } from "../../src/index";
import { call, digits, image, reply, result, START, text, user } from "../engine/support";
import { deepFreeze } from "./support";

const MINUTE = 60_000;
const ON = { mode: "cache-ttl", ttl: "5m" };
const toolTurn = (id, content = digits(9000)) => [user(), call(id), result(id, content), reply()];
const lengths = ({ messages }) =>
  messages.filter(({ role }) => role === "toolResult").map(({ content }) => content[0].text.length);

/** A pruner whose last run ended at START, and the history of its next request. */
function rested(options, history = [...toolTurn(1), ...toolTurn(2), ...toolTurn(3), user()]) {
  const pruner = createPruner({ window: 20_000, settings: ON, ...options });
  pruner.prune(deepFreeze(history.slice(0, -2)), { now: START });
  pruner.requestSucceeded();
  pruner.endRun({ now: START });
  return { pruner, history: deepFreeze(history) };
}

describe("the live pruner", () => {
  it("hands back the caller's own messages within the ttl", () => {
    const { pruner, history } = rested();
    const { messages, verdict } = pruner.prune(history, { now: START + 4 * MINUTE });
    assert.equal(verdict, "within-ttl");
    assert.deepEqual(
      messages.map((message) => history.indexOf(message)),
      [...history.keys()],
    );
  });

  for (const [release, lasts] of [
    ["2026.9.6", true],
    ["2026.7.35", false],
  ]) {
    it(`trims after a pause, ${lasts ? "for good" : "for one request"}, in ${release}`, () => {
      const { pruner, history } = rested({ release });
      const now = START + 6 * MINUTE;
      const [trimmed, ...others] = lengths(pruner.prune(history, { now }));
      assert.ok(trimmed > 3000 && trimmed < 3200);
      assert.deepEqual(others, [trimmed, 9000]);
      pruner.requestSucceeded();
      const next = pruner.prune([...history, call(4), result(4, "ok")], { now: now + 1000 });
      assert.equal(lengths(next)[0], lasts ? trimmed : 9000);
    });
  }

  it("leaves clearing to the server with an API key", () => {
    const settings = { ...ON, tools: { deny: ["mem*"] } };
    const { pruner, history } = rested({ route: "api-key", tools: ["memory"], settings });
    const pruned = pruner.prune(history, { now: START + 6 * MINUTE });
    assert.deepEqual(lengths(pruned), [9000, 9000, 9000]);
    assert.deepEqual(pruned.contextManagement.edits[0].exclude_tools, ["memory"]);
    assert.match(pruned.betas.join(), /context-management/);
  });

  it("passes a host's own kinds of message through", () => {
    const note = { role: "notification", text: "hello" };
    const { messages } = createPruner({ window: 20_000 }).prune([user(), reply(), note, user()]);
    assert.equal(messages[2], note);
  });

  it("notices a replaced message and a shortened history", () => {
    const { pruner, history } = rested();
    assert.deepEqual(lengths(pruner.prune(history.with(2, result(1, "short")), { now: START })), [5, 9000, 9000]);
    assert.deepEqual(pruner.prune(history.slice(8), { now: START }).messages, history.slice(8));
  });

  it("restores results that share a call id and have no timestamp", () => {
    const { pruner, history } = rested({}, [...toolTurn(1), ...toolTurn(1), ...toolTurn(1), user()]);
    const now = START + 6 * MINUTE;
    const before = pruner.prune(history, { now });
    assert.equal(before.round.trimmed, 2);
    const restored = createPruner({ window: 20_000, settings: ON, state: pruner.save() });
    assert.deepEqual(restored.prune(history, { now }).messages, before.messages);
  });

  it("goes on sending the cut that the budget made of a result just trimmed, also once restored", () => {
    const options = { window: 200_000, settings: { ...ON, tools: { allow: ["read"] } } };
    const others = [2, 3, 4, 5, 6, 7, 8].flatMap((id) => [call(id, "exec"), result(id, digits(60_000), "exec")]);
    const history = [...toolTurn(1), user(), ...others, reply(), user()];
    // The clock has run out, and no result has been sent before.
    const pruner = createPruner({ ...options, state: { ...rested().pruner.save(), results: [] } });
    const now = START + 6 * MINUTE;
    const first = pruner.prune(history, { now });
    assert.deepEqual([first.round.trimmed, ...lengths(first).slice(0, 2)], [1, 69, 39_931]);
    for (const next of [createPruner({ ...options, state: pruner.save() }), pruner])
      assert.deepEqual(next.prune(history, { now }).messages, first.messages);
  });

  it("restores a capped result with its image, which the state does not hold", () => {
    const history = [user(), call(1), result(1, [image, text(digits(40_000))])];
    const pruner = createPruner({ window: 20_000 });
    const { messages } = pruner.prune(history);
    assert.ok(messages[2].content[1].text.length <= 16_000);
    assert.ok(!JSON.stringify(pruner.save()).includes(image.data));
    assert.deepEqual(createPruner({ window: 20_000, state: pruner.save() }).prune(history).messages, messages);
  });

  it("names what is wrong with a call", () => {
    const pruner = createPruner({ window: 1000 });
    const calls = {
      window: () => createPruner({}),
      ttl: () => createPruner({ window: 1000, settings: { ttl: "soon" } }),
      keepLastAssistants: () => createPruner({ window: 1000, settings: { keepLastAssistants: 1 } }),
      state: () => createPruner({ window: 1000, state: { ...pruner.save(), version: 99 } }),
      history: () => pruner.prune([null]),
      now: () => pruner.prune([], { now: new Date() }),
    };
    for (const [key, wrong] of Object.entries(calls))
      assert.throws(wrong, (error) => error instanceof UsageError && error.key === key);
  });
});

describe("the live pruner's history strategies", () => {
  /** Turns of two messages and 1,000 tokens, a minute apart and ending at START, then a prompt of one token. */
  const chat = (turns) => [
    ...Array.from({ length: turns }, (_, turn) => {
      const timestamp = START - (turns - turn) * MINUTE;
      return [
        { ...user(digits(2000)), timestamp },
        { ...reply(text(digits(2000))), timestamp },
      ];
    }).flat(),
    { ...user("next"), timestamp: START },
  ];
  const prune = (pruning, history = chat(10), window = 200_000) =>
    createPruner({ window, settings: { pruning }, session: "s1" }).prune(deepFreeze(history), { now: START });
  const keptTurns = (...args) => (prune(...args).messages.length - 1) / 2;

  it("drops the oldest turns first", () => {
    const history = chat(10);
    assert.deepEqual(prune({ strategy: "token", maxHistoryTokens: 3500 }, history).messages, history.slice(14));
  });

  it("lets the strictest limit win, and logs which it was", () => {
    const loose = { strategy: "hybrid", maxHistoryTokens: 8500, maxHistoryAge: 420, maxHistoryMessages: 13 };
    const strict = {
      token: { maxHistoryTokens: 2500 },
      time: { maxHistoryAge: 120 },
      count: { maxHistoryMessages: 5 },
    };
    assert.equal(keptTurns(loose), 6);
    for (const [name, limit] of Object.entries(strict)) {
      assert.equal(keptTurns({ ...loose, ...limit }), 2);
      assert.match(prune({ ...loose, ...limit }).log, new RegExp(`hybrid \\(${name} limit hit\\)`));
    }
  });

  it("heeds only its own limit unless it is hybrid", () => {
    assert.equal(keptTurns({ strategy: "count", maxHistoryMessages: 9, maxHistoryTokens: 100 }), 4);
  });

  it("leaves history the window, less the system prompt, the reserve and the turn's results", () => {
    const pruning = { strategy: "token", systemPromptTokens: 2000, reserveForResponse: 3000 };
    assert.equal(keptTurns(pruning, chat(10), 10_001), 5);
    assert.equal(keptTurns(pruning, chat(10), 10_000), 4);
    const busy = prune(pruning, [...chat(10), call(1), result(1, digits(8000))], 10_100);
    assert.equal(busy.messages.length, 3 * 2 + 3);
  });

  it("keeps the current turn whatever the limit", () => {
    const history = [...chat(3), call(1), result(1, digits(8000))];
    assert.deepEqual(
      prune({ strategy: "hybrid", maxHistoryTokens: 1, maxHistoryMessages: 1 }, history).messages,
      history.slice(6),
    );
  });

  it("does not take a message without a time for an old one", () => {
    const untimed = chat(3).map((message) => ({ ...message, timestamp: undefined }));
    const lastHour = { strategy: "time", maxHistoryAge: 3600 };
    assert.equal(keptTurns(lastHour, untimed), 3);
    assert.equal(keptTurns(lastHour, [...untimed.slice(0, 2), ...chat(2)]), 3);
    assert.equal(keptTurns({ ...lastHour, maxHistoryAge: 90 }, [...untimed.slice(0, 2), ...chat(2)]), 1);
  });

  it("never drops the host's instructions", () => {
    const history = [{ role: "system", content: "Be brief." }, ...chat(3)];
    assert.deepEqual(prune({ strategy: "count", maxHistoryMessages: 1 }, history).messages, [
      history[0],
      history.at(-1),
    ]);
  });

  it("has three presets, which keys beside them change", () => {
    const presets = ["conservative", "balanced", "aggressive"];
    assert.deepEqual(
      presets.map((preset) => keptTurns({ preset }, chat(120))),
      [99, 39, 14],
    );
    assert.equal(keptTurns({ preset: "aggressive", maxHistoryMessages: 100 }, chat(120)), 19);
  });

  it("logs what it dropped, and nothing otherwise", () => {
    assert.equal(prune({ strategy: "count", maxHistoryMessages: 21 }).log, null);
    assert.deepEqual(prune({ strategy: "count", maxHistoryMessages: 7 }).log.split("\n"), [
      "[PRUNE] Session s1",
      "  - Before: 21 messages, ~10K tokens",
      "  - Removed: 14 messages (oldest first)",
      "  - After: 7 messages, ~3K tokens",
      "  - Strategy: count (count limit hit)",
    ]);
  });
});
