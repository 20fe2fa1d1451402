// The expected requests of 2026.7.35 and 2026.9.6 on Anthropic's API are those that real Gateways sent.
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay } from "../../src/engine/replay/replay";
import { MISSING_RESULT_TEXT } from "../../src/transcript/facts";
import { call, lastRequest, linesOf, reply, result, scenarioOf, text, transcriptOf, user } from "./support";

const MARKER = "[OpenClaw heartbeat poll]";
const turn = (prompt, words, ...steps) => [user(prompt), ...steps, reply(text(words))];
const chat = (n) => turn(`u${n}`, `a${n}`);
const beat = (words, ...steps) => turn(MARKER, words, ...steps);
const onModel = (steps, model) => steps.map((step) => (step.role === "assistant" ? { ...step, ...model } : step));

/** Each request as words: one for each message, with "+" between merged ones, and then why it diverges. */
async function requestsOf(steps, release = "2026.9.6") {
  const transcript = await transcriptOf(linesOf(steps));
  const replayed = replay(transcript, scenarioOf(release, 200_000));
  const wordOf = ({ content }) => content.map((block) => (block.text ?? block.type).replace(MARKER, "H")).join("+");
  return transcript.requests.map((request) => {
    const words = replayed.historyAt(request).messages().map(wordOf).join(" ");
    const { divergence } = replayed.outcomes.at(request.index);
    return divergence ? `${words} (${divergence.cause} after ${divergence.sharedMessages})` : words;
  });
}

const lastOf = async (steps, release) => (await requestsOf(steps, release)).at(-1).replace(/ \(.*/, "");

describe("heartbeats", () => {
  for (const release of ["2026.7.35", "2026.9.6"]) {
    describe(release, () => {
      const afterFirstTurn = async (...turns) => (await requestsOf([chat(1), ...turns].flat(), release)).slice(1);

      it("drops a turn that ends in HEARTBEAT_OK", async () => {
        assert.deepEqual(await afterFirstTurn(beat("HEARTBEAT_OK"), chat(2), chat(3)), [
          "u1 a1 H",
          "u1 a1 u2 (heartbeat-dropped after 2)",
          "u1 a1 u2 a2 u3",
        ]);
      });

      it("drops a tool loop that ends in NO_REPLY", async () => {
        assert.deepEqual(await afterFirstTurn(beat("NO_REPLY", call(1), result(1, "r")), chat(2), chat(3)), [
          "u1 a1 H",
          "u1 a1 H toolCall r",
          "u1 a1 u2 (heartbeat-dropped after 2)",
          "u1 a1 u2 a2 u3",
        ]);
      });

      it("keeps a report behind its marker", async () => {
        assert.deepEqual(await afterFirstTurn(beat("report"), chat(2)), ["u1 a1 H", "u1 a1 H report u2"]);
      });

      it("brings the marker of a bare NO_REPLY back in the second turn after it", async () => {
        assert.deepEqual(await afterFirstTurn(beat("NO_REPLY"), chat(2), chat(3), chat(4)), [
          "u1 a1 H",
          "u1 a1 u2 (heartbeat-dropped after 2)",
          "u1 a1 H+u2 a2 u3 (heartbeat-merged after 2)",
          "u1 a1 H+u2 a2 u3 a3 u4",
        ]);
      });

      it("piles up the markers of bare NO_REPLYs in a row", async () => {
        assert.deepEqual(await afterFirstTurn(beat("NO_REPLY"), beat("NO_REPLY"), chat(2), chat(3)), [
          "u1 a1 H",
          "u1 a1 H (heartbeat-dropped after 2)",
          "u1 a1 H+H u2 (heartbeat-merged after 2)",
          "u1 a1 H+H+u2 a2 u3 (heartbeat-merged after 4)",
        ]);
      });

      it("keeps a HEARTBEAT_OK whose marker was merged", async () => {
        const steps = [...beat("NO_REPLY"), ...beat("HEARTBEAT_OK"), ...chat(1)];
        assert.equal(await lastOf(steps, release), "H+H HEARTBEAT_OK u1");
      });
    });
  }

  const silentBeat = [...beat("NO_REPLY"), ...chat(1), ...chat(2)];

  it("follows each release's handling of a bare NO_REPLY", async () => {
    assert.equal(await lastOf(silentBeat, "2026.4.5"), "H NO_REPLY u1 a1 u2");
    assert.equal(await lastOf(silentBeat, "2026.5.12"), "u1 a1 u2");
    assert.equal(await lastOf(silentBeat, "2026.5.18"), "H+u1 a1 u2");
  });

  it("counts a NO_REPLY after thinking as bare from 2026.8.1", async () => {
    const thinking = { type: "thinking", thinking: "hm", thinkingSignature: "s" };
    const steps = [user(MARKER), reply(thinking, text("NO_REPLY")), ...chat(1), ...chat(2)];
    assert.equal(await lastOf(steps, "2026.7.35"), "u1 a1 u2");
    assert.equal(await lastOf(steps, "2026.8.1"), "H+u1 a1 u2");
  });

  it("drops the marker cleanly on a model whose user messages are not merged", async () => {
    for (const model of [
      { provider: "openai", api: "openai-responses", model: "gpt-5" },
      { provider: "google", api: "google-generative-ai", model: "gemini-2.5-pro" },
      { provider: "openrouter", api: "openai-completions", model: "anthropic/claude-sonnet-4.5" },
      { model: "claude-opus-5-5" },
    ]) {
      assert.equal(await lastOf(onModel(silentBeat, model), "2026.9.6"), "u1 a1 u2", model.model);
    }
  });

  it("keeps a turn whose heartbeat tool notified the user, and drops one whose tool did not", async () => {
    const responding = (notify, words) => {
      const content = [{ type: "toolCall", id: "c1", name: "heartbeat_respond", arguments: { notify } }];
      return [...beat(words, { ...call(1), content }, result(1, "r")), ...chat(1)];
    };
    assert.equal(await lastOf(responding(true, "NO_REPLY"), "2026.9.6"), "H toolCall r u1");
    assert.equal(await lastOf(responding(false, "All quiet."), "2026.9.6"), "u1");
  });
});

describe("a user message whose reply is left out", () => {
  it("is merged into the next one a turn later, when it is a chat command", async () => {
    const answer = { ...reply(text("Thinking level set.")), provider: "openclaw", model: "gateway-injected" };
    assert.deepEqual(await requestsOf([user("/think"), answer, ...chat(1), ...chat(2)]), [
      "/think u1",
      "/think+u1 a1 u2 (repair after 1)",
    ]);
  });

  it("is merged likewise when the reply was NO_REPLY", async () => {
    assert.deepEqual(await requestsOf([...turn("u1", "NO_REPLY"), ...chat(2), ...chat(3)]), [
      "u1",
      "u1 u2",
      "u1+u2 a2 u3 (repair after 1)",
    ]);
  });
});

describe("the stand-in for a missing result", () => {
  const sentFor = async (steps, release) => (await lastRequest(steps, scenarioOf(release, 200_000))).results;
  const forked = [user("Ask a helper."), call(1, "sessions_spawn"), ...turn("Count the crates.", "Nine.")];

  it("answers the spawning call in a forked subagent, as an error", async () => {
    const [{ toolCallId, isError, content }] = await sentFor(forked, "2026.9.6");
    assert.deepEqual([toolCallId, isError, content], ["c1", true, [text("No result provided")]]);
  });

  it("is reworded from 2026.9.5, even where it was stored, but not for Chat Completions", async () => {
    const stored = [...forked.toSpliced(2, 0, { ...result(1, MISSING_RESULT_TEXT), isError: true }), ...chat(2)];
    const completions = { provider: "moonshot", api: "openai-completions" };
    for (const steps of [forked, stored]) {
      const textFor = async (release, model) => (await sentFor(onModel(steps, model), release))[0].content[0].text;
      assert.equal(await textFor("2026.9.4", {}), MISSING_RESULT_TEXT);
      assert.equal(await textFor("2026.9.5", {}), "No result provided");
      assert.equal(await textFor("2026.9.5", completions), MISSING_RESULT_TEXT);
    }
  });
});
