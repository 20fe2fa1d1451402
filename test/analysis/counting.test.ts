import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "mocha";
import { adviseSession } from "../../src/catalog/session-advice";
import { Inspection } from "../../src/inspection/inspection";
import { summaryOf } from "../../src/inspection/report/report";
import { readTranscript } from "../../src/sources/open";
import { ClaudeCodeLog, counts, messageId } from "../support/claude-code";
import { assistant, entry, header, jsonl, scratchFolders, START, user } from "../support/sessions";

const MINUTE = 60_000;
const at = (minutes) => ({ timestamp: START + minutes * MINUTE });
const storedAt = (minutes) => ({ timestamp: new Date(START + minutes * MINUTE).toISOString() });
const near = (got, want) => assert.ok(Math.abs(got - want) < 1e-9, `${got} is not ${want}`);
const paid = (total, usage = {}) => ({ input: 100, output: 10, ...usage, cost: { input: total, total } });

describe("counting what was paid for", () => {
  const folderOf = scratchFolders();

  async function open(lines, set = undefined) {
    const text = typeof lines === "string" ? lines : jsonl(lines);
    const inspection = await Inspection.open(join(folderOf({ "s.jsonl": text }), "s.jsonl"));
    const view = await inspection.view({ set });
    const summary = await summaryOf(inspection, view);
    const { advice } = await adviseSession(inspection);
    const { replay } = view.shown.analysis;
    const sent = replay.transcript.requests.map((request) =>
      replay
        .historyAt(request)
        .messages()
        .map(({ content }) => content.map(({ text }) => text).join(""))
        .join(" | "),
    );
    inspection.close();
    return { ...summary, advice, sent, analysis: view.shown.analysis, notices: summary.notices.join(" ") };
  }

  describe("turns that another program ran", () => {
    const sum = { input: 10_000, output: 1000, cacheRead: 900_000 };
    for (const mark of [
      { api: "cli", provider: "claude-cli" },
      { __openclaw: { mirrorOrigin: "codex-app-server" } },
      { __openclaw: { mirrorIdentity: "turn:assistant" } },
      { idempotencyKey: "codex-app-server:thread:turn" },
    ]) {
      it(`bills the sum once, at the lowest tier, for ${JSON.stringify(mark)}`, async () => {
        const { totals, headline, advice, findings } = await open([
          header(),
          user("u", null),
          assistant("call", "u", { ...mark, usage: { input: 0 }, stopReason: "toolUse" }),
          assistant("a", "call", { ...mark, usage: sum, ...at(1) }),
          assistant("copy", "call", { ...mark, usage: sum, ...at(1) }),
        ]);
        near(totals.cost, 0.03 + 0.015 + 0.27);
        assert.deepEqual([totals.requests, totals.misses, totals.peakPromptTokens, findings], [0, 0, 0, []]);
        assert.match(headline.join(" "), /^Another program ran.*\$0\.3/);
        assert.deepEqual([advice.cost, advice.recommendation], [totals.cost, null]);
        assert.match(advice.sentence, /another program/);
      });
    }

    it("keeps them out of the session's own misses and savings, and says which have no usage", async () => {
      const own = (cacheRead, cacheWrite) => paid(0.1, { cacheRead, cacheWrite });
      const lines = [
        header(),
        user("u1", null),
        assistant("a1", "u1", { usage: own(0, 20_000) }),
        user("u2", "a1"),
        assistant("a2", "u2", { api: "cli", usage: paid(2, { ...sum, contextUsage: { promptTokens: 50_000 } }) }),
        user("u3", "a2"),
        assistant("a3", "u3", { api: "cli", usage: undefined }),
        user("u4", "a3"),
        assistant("a4", "u4", { usage: own(20_000, 100), ...at(2) }),
      ];
      const { totals, notices } = await open(lines);
      near(totals.recordedCost, 2.2);
      assert.deepEqual([totals.requests, totals.misses, totals.peakPromptTokens], [2, 0, 50_000]);
      assert.match(notices, /Codex: 2\..*missing from the cost: 1\./);
      near((await open(lines, { mode: "cache-ttl" })).effect.saving.value, 0);
    });
  });

  describe("current pi", () => {
    it("adds summaries, tools' calls and usage of any kind", async () => {
      const result = { role: "toolResult", toolCallId: "t", content: [], usage: paid(0.5) };
      const { totals, advice, notices } = await open([
        header(),
        entry("message", "s", null, { message: { role: "system", content: "", sections: { preamble: "Hi" } } }),
        user("u", "s"),
        assistant("a", "u", { usage: paid(1) }),
        entry("message", "r", "a", { message: result }),
        entry("compaction", "c1", "r", { summary: "One", usage: paid(2) }),
        entry("compaction", "c2", "c1", { summary: "Two", usage: paid(2) }),
        entry("branch_summary", "b", "a", { summary: "", usage: { input: 100_000 } }),
        entry("usage", "x", "b", { kind: "title", provider: "openai", model: "gpt-4o", usage: { input: 100_000 } }),
      ]);
      assert.deepEqual(
        totals.charges.map(({ kind, count }) => `${count} ${kind}`),
        ["1 tool", "3 summary", "1 other"],
      );
      // The summary without a cost has the recorded rate of the session's model, and the title its own list price.
      near(totals.cost, 5.5 + 1000 + 0.25);
      near(advice.cost, totals.cost);
      assert.deepEqual([totals.recordedCost, totals.requests, notices], [5.5, 1, ""]);
    });

    it("counts a pause from the last warming, which is no sign of a longer cache", async () => {
      const lines = [header(), user("u0", null), assistant("a0", "u0", { usage: { cacheWrite: 50_000 } })];
      for (const turn of [1, 2, 3]) {
        const warming = { kind: "cache_warm", provider: "anthropic", model: "claude-sonnet-4-5" };
        const usage = turn < 3 ? { cacheRead: 50_000 } : { cacheWrite: 50_000 };
        lines.push(
          entry("usage", `w${turn}`, `a${turn - 1}`, { ...warming, usage: paid(0.01), ...storedAt(turn * 20 - 2) }),
          user(`u${turn}`, `w${turn}`),
          assistant(`a${turn}`, `u${turn}`, { usage, ...at(turn * 20) }),
        );
      }
      const { analysis, misses, models } = await open(lines);
      assert.deepEqual(new Set(analysis.columns.lifetimeMs), new Set([5 * MINUTE]));
      assert.deepEqual([misses.map(({ cause }) => cause), models.length], [["unexplained"], 1]);
    });

    it("sends each message as the latest edit on its branch left it", async () => {
      const edit = (id, parentId, targetId, content) =>
        entry("context_edit", id, parentId, { targetId, replacement: content && { content } });
      const { sent } = await open([
        header(),
        user("u1", null),
        assistant("a1", "u1"),
        user("u2", "a1"),
        assistant("a2", "u2"),
        user("u3", "a2"),
        edit("e1", "u3", "a1", "Shorter"),
        assistant("a3", "e1"),
        user("u4", "a3"),
        edit("e2", "u4", "a1", [{ type: "text", text: "Shortest" }]),
        edit("e3", "e2", "u2", null),
        edit("e4", "e3", "a2", null),
        assistant("a4", "e4"),
        entry("compaction", "c", "a4", { summary: "Summary", firstKeptEntryId: "a3" }),
        user("u5", "c"),
        assistant("a5", "u5"),
        user("u6", "a5"),
        edit("e5", "u6", "a3", "Kept"),
        assistant("a6", "e5"),
        assistant("other", "u3"),
      ]);
      assert.deepEqual(sent.slice(2), [
        "Prompt u1 | Shorter | Prompt u2 | Reply a2 | Prompt u3",
        "Prompt u1 | Shortest | Prompt u3 | Reply a3 | Prompt u4",
        "Summary | Reply a3 | Prompt u4 | Reply a4 | Prompt u5",
        "Summary | Kept | Prompt u4 | Reply a4 | Prompt u5 | Reply a5 | Prompt u6",
        "Prompt u1 | Reply a1 | Prompt u2 | Reply a2 | Prompt u3",
      ]);
    });
  });

  describe("usage in other shapes", () => {
    const oneReply = (fields) => open([header(), user("u", null), assistant("a", "u", fields)]);
    const cost = { input: 1, output: 0.1, cacheRead: 0.08, total: 1.18 };
    const usage = { input: 1000, output: 50, cacheRead: 800, totalTokens: 1050, cost };

    it("takes cached tokens out of an input that the total shows to hold them", async () => {
      const { totals, notices } = await oneReply({ api: "openai-completions", usage });
      assert.deepEqual([totals.tokens.input, totals.peakPromptTokens], [200, 1000]);
      near(totals.cost, 0.38);
      assert.match(notices, /cached tokens in the input too: 1/);
      const billed = { ...usage, cost: { ...cost, totalOrigin: "provider-billed" } };
      assert.equal((await oneReply({ api: "openai-completions", usage: billed })).totals.cost, 1.18);
    });

    it("leaves counts alone that do not overlap", async () => {
      for (const fields of [{ usage }, { api: "openai-completions", usage: { ...usage, totalTokens: 1850 } }]) {
        assert.equal((await oneReply(fields)).totals.peakPromptTokens, 1800);
      }
    });

    it("reads a cost that is one number, and shares it out by the rates", async () => {
      for (const cost of [0.5, "0.5", { total: 0.5 }]) {
        const { totals } = await oneReply({ usage: { input: 1250, cacheWrite: 1000, cost } });
        assert.deepEqual([totals.recordedCost, totals.cost], [0.5, 0.5]);
        near(totals.cacheWriteShare, 0.5);
      }
    });

    it("tells replies with one id and one usage apart by their times, and still knows a copy", async () => {
      for (const responseId of ["local", "chatcmpl-0123456789abcdef0123"]) {
        const { totals } = await open([
          header(),
          user("u1", null),
          assistant("a1", "u1", { responseId }),
          user("u2", "a1"),
          assistant("a2", "u2", { responseId, ...at(1) }),
          assistant("retry", "u2", { responseId, ...at(2) }),
          assistant("copy", "u2", { responseId, ...at(1) }),
        ]);
        assert.equal(totals.requests, 3);
      }
    });
  });

  describe("Claude Code's responses", () => {
    const log = () => new ClaudeCodeLog().prompt();
    const totalsOf = async ({ lines }) => (await open(lines)).totals;

    it("bills every iteration at its own model's price, and takes none for a larger prompt", async () => {
      const iterations = [
        counts(0, 100, 0, 50_000, { type: "message" }),
        counts(50_000, 2000, 0, 0, { type: "advisor_message", model: "claude-opus-4-6" }),
        counts(0, 100, 50_000, 1000, { type: "message" }),
      ];
      // The response's own counts have been the sum of its model's iterations, and also the first of them.
      for (const whole of [counts(0, 200, 50_000, 51_000), counts(0, 200, 0, 50_000)]) {
        const usage = { ...whole, iterations };
        const session = log()
          .reply("m1", usage)
          .call("m1", usage, "t")
          .result("t")
          .reply("m2", counts(0, 0, 51_000));
        const totals = await totalsOf(session);
        near(totals.cost, (51_000 * 3.75 + 101_000 * 0.3 + 200 * 15 + 50_000 * 5 + 2000 * 25) / 1e6);
        assert.deepEqual([totals.requests, totals.misses, totals.peakPromptTokens], [2, 0, 51_000]);
      }
    });

    it("bills the server's summary, and a model that declined only if it wrote", async () => {
      const costWith = async (first, type) =>
        (
          await totalsOf(
            log().reply("m", counts(1000, 0, 0, 0, { iterations: [first, counts(1000, 0, 0, 0, { type })] })),
          )
        ).cost;
      const declined = { type: "message", model: "claude-opus-4-6" };
      near(await costWith(counts(100_000, 1000, 0, 0, { type: "compaction" }), "message"), 0.318);
      near(await costWith(counts(1000, 0, 0, 0, declined), "fallback_message"), 0.003);
      near(await costWith(counts(1000, 40, 0, 0, declined), "fallback_message"), 0.009);
    });

    for (const [model, date, premium, dollars] of [
      ["claude-opus-4-6", "2026-02-10", { speed: "fast" }, 1.5],
      ["claude-opus-4-7", "2026-05-20", { speed: "fast" }, 3],
      ["claude-opus-4-7", "2026-05-20", { speed: "standard" }, 0.5],
      ["claude-opus-4-8", "2026-07-01", { speed: "fast" }, 1],
      ["claude-opus-4-8", "2026-07-01", { speed: "fast", inference_geo: "us" }, 1.1],
      ["claude-opus-5-5", "2026-11-01", { speed: "fast" }, 0.8],
      ["claude-sonnet-4-6", "2026-07-01", { speed: "fast" }, null],
    ]) {
      it(`prices ${model} with ${JSON.stringify(premium)} on ${date} at ${dollars}`, async () => {
        const session = new ClaudeCodeLog("s", Date.parse(date)).prompt();
        const { cost } = await totalsOf(session.reply("m", counts(100_000, 0, 0, 0, premium), { model }));
        assert.equal(cost && Number(cost.toFixed(6)), dollars);
      });
    }

    it("takes the closing line's counts over provisional ones, even after a result", async () => {
      const session = log()
        .call("m", counts(9000, 0), "t1", { stop_reason: null })
        .result("t1")
        .call("m", counts(500, 70, 8000), "t2");
      const { requests, tokens } = await totalsOf(session);
      assert.deepEqual([requests, tokens], [1, { input: 500, output: 70, cacheRead: 8000, cacheWrite: 0 }]);
    });

    it("parts the responses of a relay that repeats one id, and keeps parallel calls together", async () => {
      for (const id of ["relay", messageId(1)]) {
        const session = log()
          .call(id, counts(1000, 5), "t1")
          .result("t1")
          .call(id, counts(1000, 9), "t2")
          .result("t2")
          .call(id, counts(2000, 5), "t3")
          .result("t3")
          .reply(id, counts(3000, 5))
          .prompt()
          .reply(id, counts(4000, 5));
        const { requests, tokens } = await totalsOf(session);
        assert.deepEqual([requests, tokens.input, tokens.output], [4, 10_000, 24]);
      }
    });

    it("parts responses with one id and one usage, unless the id is a provider's own", async () => {
      const usage = counts(2048, 9);
      const twice = (id) => log().reply(id, usage).prompt().reply(id, usage);
      const byRequestId = log()
        .call("x", usage, "t1", {}, { requestId: "r1" })
        .result("t1")
        .call("x", usage, "t2", {}, { requestId: "r2" });
      const totals = await Promise.all([twice("local"), byRequestId, twice(messageId(1))].map(totalsOf));
      assert.deepEqual(
        totals.map(({ requests }) => requests),
        [2, 2, 1],
      );
    });
  });

  describe("records that share a line", () => {
    const claudeCode = new ClaudeCodeLog().prompt().reply("m1", counts(1, 1)).prompt("é{").reply("m2", counts(2, 1));
    const session = [header(), user("u1", null), assistant("a1", "u1"), user("u2", "a1"), assistant("a2", "u2")];

    for (const [format, records] of Object.entries({ "Claude Code": claudeCode.lines, OpenClaw: session })) {
      const lines = records.map((record) => JSON.stringify(record));

      it(`reads a whole file of ${format} from one line`, async () => {
        const whole = await open(records);
        for (const glue of ["", " ", "\0\0"]) {
          const { totals, sent, notices } = await open(lines.join(glue));
          assert.deepEqual([totals, sent, notices], [whole.totals, whole.sent, ""]);
        }
      });

      it(`finds the records around one of ${format} that is cut off at any point`, async () => {
        const [first, torn, last] = lines.slice(-3);
        for (let length = 1; length < torn.length; length++) {
          const text = [...lines.slice(0, -3), first + torn.slice(0, length) + last].join("\n");
          const { requests, entries, notices } = await readTranscript(Buffer.from(text));
          assert.deepEqual([requests.length, entries.length], [2, 3], `cut at ${length}`);
          assert.match(notices.join(), /^Skipped 1 unreadable line/);
        }
      });
    }
  });
});
