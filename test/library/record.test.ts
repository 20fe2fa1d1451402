import fc from "fast-check";
import { after, describe, it } from "mocha";
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSession, withPruning } from "../../src/index";
import { anyOptions, anyPlan, requestsOf, START } from "./random-agent";
import { FORMATS, RESPONSES, says, SHAPES, turns } from "./sdk-shapes";

const root = mkdtempSync(join(tmpdir(), "prunescope-record-"));
let folders = 0;
const newFolder = () => join(root, String(folders++));
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** What the host does to its history after a request, besides adding to it. */
const MISHAPS = {
  "drops-turn": (history) => {
    const users = history.flatMap(({ role }, index) => (role === "user" ? index : []));
    return users.length > 2 ? history.toSpliced(users[0], users[1] - users[0]) : history;
  },
  edits: (history) => {
    const at = history.findIndex(({ role }) => role === "toolResult");
    return at < 0 ? history : history.with(at, { ...history[at], content: says("user", "Redacted.").content });
  },
};

/** Runs an agent through the wrapper, and returns what each model call was sent. */
async function runAgent(format, { opening, requests }, options) {
  const shape = SHAPES[format] ?? structuredClone;
  const sent = [];
  let now;
  const ask = withPruning(
    (messages, reply) => {
      sent.push(messages);
      now += 700;
      if (!reply) throw new Error("Overloaded.");
      return RESPONSES[format](reply);
    },
    { ...options, format, now: () => now, conversation: () => "one" },
  );
  let history = [...opening];
  for (const { now: due, reply, added, mishap } of requests) {
    now = due;
    if (mishap === "fails") await assert.rejects(ask(shape(history), null), /Overloaded/);
    await ask(shape(history), reply);
    const content = reply.content.filter(({ type }) => type !== "thinking" || mishap !== "forgets-thinking");
    history = [...(MISHAPS[mishap]?.(history) ?? history), { ...reply, content }, ...added];
  }
  return sent;
}

/** The record holds no instructions, and does not tell a string from one block of text. */
function comparable(messages) {
  const plain = (key, value) => {
    if (key === "output" && value.value) return value.value;
    const isOneText = Array.isArray(value) && value.length === 1 && /^(input_)?text$/.test(value[0].type);
    return isOneText ? value[0].text : value;
  };
  const once = (value) => JSON.parse(JSON.stringify(value, plain));
  return once(once(messages.filter(({ role }) => role !== "system" && role !== "custom")));
}

const essence = (messages) => messages.map(({ role, toolCallId, content }) => ({ role, toolCallId, content }));

function assertReplays(session, format, sent, preview?) {
  assert.equal(session.requests, sent.length);
  sent.forEach((messages, index) => {
    const replayed = session.context(index + 1, preview).messages;
    const [actual, expected] = SHAPES[format]
      ? [SHAPES[format](replayed), messages]
      : [replayed, messages].map(essence);
    assert.deepEqual(comparable(actual), comparable(expected), `request ${index + 1}`);
  });
}

describe("an agent's record", () => {
  after(() => rmSync(root, { recursive: true }));

  for (const format of ["openclaw", ...FORMATS]) {
    it(`replays to what was sent in the ${format} format, and previews to what would have been`, async () => {
      let rounds = 0;
      const property = fc.asyncProperty(anyPlan, anyOptions, fc.nat(3), async (plan, options, earlier) => {
        const conversation = requestsOf(plan, { thinking: format !== "openai-chat" });
        // The agent may have had a history before its first call.
        conversation.opening.push(
          ...conversation.requests.splice(0, earlier).flatMap(({ reply, added }) => [reply, ...added]),
        );
        const record = newFolder();
        const sent = await runAgent(format, conversation, { ...options, record });
        const session = await openSession(filesIn(record)[0]);
        assertReplays(session, format, sent);
        const otherwise = await runAgent(format, conversation, {
          ...options,
          settings: { ...options.settings, ttl: "1h" },
        });
        assertReplays(session, format, otherwise, { set: { ttl: "1h" } });
        rounds += (await session.report()).totals.rounds;
        session.close();
      });
      await fc.assert(property, { seed: 23, numRuns: 25 });
      assert.ok(rounds > 10);
    });
  }

  const talk = {
    opening: [...turns("a", 4), says("user", "And?")],
    requests: [0, 600_000].map((pause) => ({
      now: START + pause,
      reply: says("assistant", `Fine after ${pause}.`),
      added: [says("user", "Sure?")],
    })),
  };

  async function reportOn(format, options, preview?) {
    const record = newFolder();
    const sent = await runAgent(format, talk, { window: 20_000, ...options, record });
    const session = await openSession(filesIn(record)[0]);
    if (!preview) assertReplays(session, format, sent);
    return { sent, record, report: await session.report(preview).finally(session.close) };
  }

  for (const format of FORMATS) {
    it(`holds the usage and the conditions of calls in the ${format} format`, async () => {
      const { report } = await reportOn(format, { settings: { ttl: "2m" } });
      const [{ window, settings, standing }, ...later] = report.conditions;
      assert.deepEqual([window, settings.ttl, standing, later], [20_000, "2m", "recorded", []]);
      assert.equal(report.totals.rounds, 1);
      const { input, cacheRead, output } = report.requests[1].tokens;
      assert.deepEqual([input, cacheRead, output], [400, 600, 20]);
    });
  }

  it("previews pruning for an agent that ran without", async () => {
    const off = { settings: { mode: "off" } };
    assert.equal((await reportOn("openai-chat", off)).report.totals.rounds, 0);
    for (const set of [{ mode: "cache-ttl" }, { ttl: "1m" }]) {
      assert.equal((await reportOn("openai-chat", off, { set })).report.totals.rounds, 1);
    }
  });

  it("replays an agent with pruning off as sending large results whole, and previews their cuts", async () => {
    const off = { window: 2000, settings: { mode: "off" } };
    const { sent, record } = await reportOn("anthropic", off);
    assert.deepEqual(sent[0], SHAPES.anthropic(talk.opening));
    const session = await openSession(filesIn(record)[0]);
    const isCut = (preview) => session.context(1, preview).messages.some(({ state }) => state === "truncated");
    assert.deepEqual([isCut({}), isCut({ set: { mode: "cache-ttl" } })], [false, true]);
    session.close();
  });

  it("advises an agent on its own settings, not on OpenClaw's", async () => {
    const record = newFolder();
    let now = START;
    const reply = (messages) => ({
      ...RESPONSES.anthropic(says("assistant", "Fine.")),
      usage: { input_tokens: 3, cache_creation_input_tokens: JSON.stringify(messages).length >> 2, output_tokens: 5 },
    });
    const ask = withPruning(reply, {
      format: "anthropic",
      window: 60_000,
      settings: { mode: "off" },
      record,
      now: () => now,
    });
    const history = [...turns("a", 12), says("user", "And?")];
    for (let day = 0; day < 5; day++, now += 86_400_000) {
      await ask(SHAPES.anthropic(history));
      history.push(says("assistant", "Fine."), says("user", "Sure?"));
    }
    const session = await openSession(filesIn(record)[0]);
    const { advice, snippet } = await session.advise().finally(session.close);
    assert.match(advice.sentence, /would have saved .* settings that your agent gives the library/);
    assert.doesNotMatch(advice.sentence, /openclaw|nothing to set/i);
    assert.equal(snippet, "");
  });

  it("replays a limit on the age of messages", async () => {
    const { sent } = await reportOn("anthropic", { settings: { pruning: { strategy: "time", maxHistoryAge: 60 } } });
    assert.deepEqual(
      sent.map(({ length }) => length),
      [17, 1],
    );
  });

  it("holds every call, even where all have the same time, id and usage", async () => {
    const record = newFolder();
    const reply = says("assistant", "Same.");
    const ask = withPruning(() => ({ ...RESPONSES.anthropic(reply), id: "msg" }), {
      format: "anthropic",
      window: 20_000,
      record,
      now: () => START,
    });
    const history = [];
    for (const words of ["One.", "Two.", "Three."]) {
      await ask([...history, says("user", words)]);
      history.push(says("user", words), reply);
    }
    const session = await openSession(filesIn(record)[0]);
    session.close();
    assert.equal(session.requests, 3);
  });

  it("can be read by its owner alone", async function () {
    if (process.platform === "win32") this.skip();
    const { record } = await reportOn("anthropic", {});
    assert.deepEqual(
      [record, ...filesIn(record)].map((path) => statSync(path).mode & 0o777),
      [0o700, 0o600],
    );
  });

  const BREAKAGES = {
    "cannot be made": [(record) => writeFileSync(record, ""), () => {}],
    "is deleted during a call": [() => {}, (record) => filesIn(record).forEach((file) => rmSync(file))],
  };
  for (const [what, [before, during]] of Object.entries(BREAKAGES)) {
    it(`gives a warning and still the reply if it ${what}`, async () => {
      const record = newFolder();
      const response = RESPONSES.anthropic(says("assistant", "Hello."));
      before(record);
      const ask = withPruning(() => (during(record), response), { format: "anthropic", window: 20_000, record });
      const listeners = process.listeners("warning");
      process.removeAllListeners("warning");
      try {
        const [[warning], given] = await Promise.all([once(process, "warning"), ask([says("user", "Hi.")])]);
        assert.deepEqual([warning.code, warning.message.includes(record)], ["PRUNESCOPE_RECORD", true]);
        assert.equal(given, response);
      } finally {
        for (const listener of listeners) process.on("warning", listener);
      }
    });
  }
});
