import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { pruningMiddleware, withPruning } from "../../src/index";
import { START } from "./random-agent";
import { countTrimmed, FORMATS, RESPONSES, says, SHAPES, turns } from "./sdk-shapes";

const PAUSE = 600_000;
const opening = (name) => [...turns(name, 4), says("user", "And?")];

/** One wrapped model. `chat` starts a conversation, whose `ask` tells how many results were sent trimmed. */
function wrappedModel(format, options = {}) {
  const clock = { now: START };
  const call = withPruning(
    async (messages, { reply, sent }) => {
      sent.push(countTrimmed(messages));
      await setImmediate();
      if (!reply) throw new Error("Overloaded.");
      return RESPONSES[format](reply);
    },
    { format, window: 20_000, now: () => clock.now, conversation: (_, { name }) => name, ...options },
  );
  const chat = (history, name?) => ({
    history,
    async ask(words, extra = []) {
      const [reply, sent] = [words && says("assistant", words), []];
      const response = call((SHAPES[format] ?? structuredClone)([...this.history, ...extra]), { reply, sent, name });
      await (reply ? response : assert.rejects(response, /Overloaded/));
      if (reply) this.history = [...this.history, reply, says("user", "Go on.")];
      return sent[0];
    },
  });
  return { chat, wait: () => (clock.now += PAUSE) };
}

for (const format of ["openclaw", ...FORMATS]) {
  describe(`conversations in the ${format} format through one wrapped model`, () => {
    it("each have their own clock, when they are interleaved and share their call ids", async () => {
      const { chat, wait } = wrappedModel(format);
      const [idle, busy] = ["a", "b"].map((name) => chat([...turns(name, 4, String), says("user", "And?")]));
      await idle.ask("Fine.");
      wait();
      assert.deepEqual(
        [await busy.ask("Fine."), await idle.ask("Fine."), await busy.ask("Fine."), await idle.ask("Fine.")],
        [0, 3, 0, 3],
      );
    });

    it("stay apart when they begin alike", async () => {
      const { chat, wait } = wrappedModel(format);
      const [first, second] = [chat(opening("a")), chat(opening("a"))];
      await first.ask("Yes.");
      wait();
      assert.deepEqual([await second.ask("No."), await first.ask("Yes."), await second.ask("No.")], [0, 3, 0]);
      assert.equal(await chat(opening("a")).ask("Maybe."), 0);
    });

    it("stay apart when they run at once", async () => {
      const { chat, wait } = wrappedModel(format);
      const chats = [chat(opening("a")), chat(opening("a")), chat(opening("b"))];
      const askAll = (some) => Promise.all(some.map((each) => each.ask(`I am ${chats.indexOf(each)}.`)));
      await askAll(chats);
      wait();
      assert.deepEqual(await askAll(chats.toReversed()), [3, 3, 3]);
      const fork = chat([...chats[1].history.slice(0, -3), says("user", "Something else.")]);
      assert.deepEqual(await askAll([fork, ...chats]), [0, 3, 3, 3]);
    });
  });
}

describe("a conversation through a wrapped model", () => {
  async function prunedOnce(options?) {
    const model = wrappedModel("anthropic", options);
    const main = model.chat(opening("a"));
    await main.ask("One.");
    model.wait();
    assert.equal(await main.ask("Two."), 3);
    return { ...model, main };
  }

  it("is followed through a retry", async () => {
    const { main } = await prunedOnce();
    assert.deepEqual([await main.ask(null), await main.ask("Three.")], [3, 3]);
  });

  it("is followed when its oldest turn is dropped, and when a message is edited", async () => {
    const { main } = await prunedOnce();
    main.history = main.history.slice(4);
    assert.equal(await main.ask("Three."), 2);
    main.history = main.history.with(3, says("assistant", "Redacted."));
    assert.equal(await main.ask("Four."), 2);
  });

  it("is followed when every call ends in a reminder that is not kept", async () => {
    const { chat, wait } = wrappedModel("openai-chat");
    const main = chat(opening("a"));
    await main.ask("One.", [says("user", "It is noon.")]);
    wait();
    assert.equal(await main.ask("Two.", [says("user", "It is later.")]), 3);
  });

  it("is followed by its name wherever it goes, and never taken for one that reads the same", async () => {
    const { chat, wait } = wrappedModel("anthropic");
    const [first, second] = [chat(opening("a"), "first"), chat(opening("a"), "second")];
    await first.ask("Same.");
    wait();
    await second.ask("Same.");
    assert.deepEqual(
      [await chat(first.history).ask("Same."), await first.ask("Same."), await second.ask("Same.")],
      [0, 3, 0],
    );
    assert.equal(await chat(opening("a"), "first").ask("Again."), 3);
  });

  it("is forgotten once more than maxConversations have come after it", async () => {
    const { chat, main } = await prunedOnce({ maxConversations: 3 });
    for (const name of "bc") await chat(opening(name)).ask("Fine.");
    assert.equal(await main.ask("Three."), 3);
    for (const name of "def") await chat(opening(name)).ask("Fine.");
    assert.equal(await main.ask("Four."), 0);
  });

  it("outlasts any number of calls that have no tool results", async () => {
    const { chat, main } = await prunedOnce({ maxConversations: 4 });
    for (let number = 0; number < 20; number++) await chat([says("user", `Title ${number}?`)]).ask("Fine.");
    assert.equal(await main.ask("Three."), 3);
  });

  it("keeps its clock when the responses cannot be read, and tells why pruning ran or not", async () => {
    let now = START;
    const verdicts = [];
    const onPrune = ({ verdict }) => verdicts.push(verdict);
    const ask = withPruning(countTrimmed, { format: "anthropic", window: 20_000, now: () => now, onPrune });
    const history = opening("a");
    for (const pause of [0, 1000, PAUSE]) {
      now += pause;
      await ask(SHAPES.anthropic(history));
      history.push(says("assistant", "Fine."), says("user", "Go on."));
    }
    assert.deepEqual(verdicts, ["no-clock", "within-ttl", "pruned"]);
  });
});

describe("a stream through the middleware", () => {
  const params = { prompt: SHAPES["ai-sdk"](opening("a")) };
  async function readerOf(source, middleware = pruningMiddleware({ window: 20_000 })) {
    const model = { provider: "mock", modelId: "m", doStream: async () => ({ stream: new ReadableStream(source) }) };
    return (await middleware.wrapStream({ params, model })).stream.getReader();
  }

  it("passes on each part as it comes, and a cancellation", async () => {
    const part = { type: "text-delta", id: "0", delta: "Hi" };
    const reasons = [];
    const reader = await readerOf({
      start: (stream) => stream.enqueue(part),
      cancel: (reason) => void reasons.push(reason),
    });
    assert.equal((await reader.read()).value, part);
    await reader.cancel("Enough.");
    assert.deepEqual(reasons, ["Enough."]);
  });

  it("passes on an error, and takes the same prompt after it for a retry", async () => {
    const verdicts = [];
    const middleware = pruningMiddleware({ window: 20_000, onPrune: ({ verdict }) => verdicts.push(verdict) });
    const broken = { pull: (stream) => stream.error(new Error("Lost.")) };
    for (let attempt = 0; attempt < 2; attempt++)
      await assert.rejects((await readerOf(broken, middleware)).read(), /Lost/);
    assert.deepEqual(verdicts, ["no-clock", "within-ttl"]);
  });
});
