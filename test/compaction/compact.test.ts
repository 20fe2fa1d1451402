import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { SAFEGUARD_HEADINGS } from "../../src/library/summary-audit";
import { compact } from "../../src/library/compact";
import { UsageError } from "../../src/util/errors";

const filler = (tokens) => "word".repeat(tokens);
const user = (content) => ({ role: "user", content });
const reply = (text) => ({ role: "assistant", content: [{ type: "text", text }] });
const calls = (...ids) => ({
  role: "assistant",
  content: ids.map((id) => ({ type: "toolCall", id, name: "read", arguments: {} })),
});
const result = (toolCallId, text) => ({ role: "toolResult", toolCallId, content: [{ type: "text", text }] });
const HEADINGS = SAFEGUARD_HEADINGS.join("\n");
const plain = { mode: "default", summarize: () => "So far." };

const history = Object.freeze(
  [user("Why does /srv/app/main.ts fail at 7f3c9a2e?"), reply(filler(500)), user(filler(60)), reply(filler(60))].map(
    Object.freeze,
  ),
);

describe("compact", () => {
  it("replaces the older messages by a summary and keeps the recent ones as they are", async () => {
    const outcome = await compact(history, { ...plain, keepRecentTokens: 100 });
    assert.deepEqual(outcome.messages[0], {
      role: "compactionSummary",
      summary: "So far.",
      tokensBefore: 631,
      timestamp: 0,
    });
    assert.deepEqual(
      outcome.messages.slice(1).map((message) => history.indexOf(message)),
      [2, 3],
    );
    assert.equal(outcome.tokensAfter, 122);
  });

  it("does not ask for a summary when everything is recent", async () => {
    const outcome = await compact(history, { summarize: () => assert.fail() });
    assert.deepEqual(outcome, { compacted: false, reason: "nothing-to-compact", messages: history, attempts: 0 });
  });

  it("moves a cut that falls among results to the next message, or back to their call if there is none", async () => {
    const loop = [user("Go."), calls("a", "b"), result("a", filler(200)), result("b", filler(200))];
    const options = { ...plain, keepRecentTokens: 100 };
    assert.equal((await compact([...loop, reply("Done.")], options)).firstKeptIndex, 4);
    assert.equal((await compact(loop, options)).firstKeptIndex, 1);
  });

  it("never parts a result from its call, even with a user message between them", async () => {
    const step = fc.record({ kind: fc.constantFrom("chat", "tools", "steered"), tokens: fc.nat(80) });
    const property = fc.asyncProperty(fc.array(step), fc.nat(300), async (steps, keepRecentTokens) => {
      const messages = steps.flatMap(({ kind, tokens }, i) => {
        if (kind === "chat") return [user(filler(tokens)), reply("Yes.")];
        const between = kind === "steered" ? [user(filler(tokens))] : [];
        return [calls(`a${i}`, `b${i}`), result(`a${i}`, filler(tokens)), ...between, result(`b${i}`, filler(tokens))];
      });
      const kept = (await compact(messages, { ...plain, keepRecentTokens })).messages;
      const called = kept.flatMap(({ content }) =>
        Array.isArray(content) ? content.flatMap(({ id }) => id ?? []) : [],
      );
      assert.deepEqual(
        kept.flatMap(({ toolCallId }) => toolCallId ?? []),
        called,
      );
      assert.equal(kept.at(-1), messages.at(-1));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it("hands over an earlier summary, and keeps the host's system message", async () => {
    const system = { role: "system", content: "Be brief." };
    const earlier = { role: "compactionSummary", summary: "Earlier." };
    const summarize = ({ previousSummary, messages }) => `${previousSummary} Then ${messages.length} more.`;
    const { messages } = await compact([system, earlier, ...history], { ...plain, keepRecentTokens: 100, summarize });
    assert.deepEqual(
      messages.map((message) => message.summary ?? message),
      [system, "Earlier. Then 2 more.", ...history.slice(2)],
    );
  });

  it("leaves the history whole when summarize throws", async () => {
    const error = new Error("offline");
    const outcome = await compact(history, { keepRecentTokens: 100, summarize: () => Promise.reject(error) });
    assert.deepEqual(outcome, { compacted: false, reason: "summarize-failed", error, messages: history, attempts: 1 });
  });

  it("refuses an empty summary in any mode", async () => {
    const outcome = await compact(history, { ...plain, keepRecentTokens: 100, summarize: () => " \n" });
    assert.deepEqual([outcome.reason, outcome.messages], ["audit-failed", history]);
  });

  it("reads a malformed block as prune does, and hands back the host's own objects", async () => {
    const odd = [user([{ type: "text" }, null]), { role: "assistant", content: [{ type: "toolCall" }] }];
    let given;
    const summarize = ({ messages }) => ((given = messages), HEADINGS);
    const options = { keepRecentTokens: 100, identifierPolicy: "off", summarize };
    assert.equal((await compact([...odd, ...history], options)).compacted, true);
    assert.equal(given[0], odd[0]);
    for (const wrong of [undefined, [null]]) await assert.rejects(compact(wrong, plain), UsageError);
  });

  it("refuses invalid options", async () => {
    for (const wrong of [{ keepRecentTokens: NaN }, { maxRetries: -1 }, { mode: "safe" }, { identifierPolicy: "on" }]) {
      await assert.rejects(compact(history, { ...plain, ...wrong }), UsageError);
    }
  });

  describe("in safeguard mode", () => {
    const answering = async (messages, answers, options = {}) => {
      const requests = [];
      const summarize = (request) => answers[Math.min(requests.push(request), answers.length) - 1];
      return { requests, ...(await compact(messages, { keepRecentTokens: 100, summarize, ...options })) };
    };

    it("retries with the audit's complaints", async () => {
      const outcome = await answering(history, [`${HEADINGS}\n7F3C9A2E`, `${HEADINGS}\n7f3c9a2e /srv/app/main.ts`]);
      assert.deepEqual([outcome.compacted, outcome.attempts], [true, 2]);
      const message = 'The summary left out "/srv/app/main.ts".';
      assert.deepEqual(
        outcome.requests.map(({ complaints }) => complaints),
        [[], [{ kind: "missing-identifier", message }]],
      );
      assert.ok(outcome.requests[1].instructions.includes(message));
    });

    it("gives up after the allowed retries", async () => {
      const outcome = await answering(history, ["Nothing much."], { maxRetries: 2 });
      assert.deepEqual([outcome.reason, outcome.requests.length, outcome.messages], ["audit-failed", 3, history]);
      assert.equal(outcome.complaints.filter(({ kind }) => kind === "missing-heading").length, 5);
    });

    it("asks for no identifiers when that policy is off, but still limits the length", async () => {
      const outcome = await answering(history, [`${HEADINGS}\n${filler(4000)}`, HEADINGS], { identifierPolicy: "off" });
      assert.deepEqual(
        outcome.requests[1].complaints.map(({ kind }) => kind),
        ["too-long"],
      );
      assert.equal(outcome.summary, HEADINGS);
    });

    it("requires the request of a turn that the cut splits, unless it has been answered", async () => {
      const loop = [user("Rename the\nqueue."), calls("a"), result("a", filler(200))];
      const open = await answering(loop, [HEADINGS, `${HEADINGS}\nRename the queue.`]);
      assert.deepEqual([open.compacted, open.requests[1].complaints[0].kind], [true, "missing-ask"]);
      assert.equal((await answering([...loop, reply("Done.")], [HEADINGS])).compacted, true);
    });
  });
});
