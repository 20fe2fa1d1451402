import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, jsonSchema, stepCountIs, streamText, wrapLanguageModel } from "ai";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import OpenAI from "openai";
import { createPruner, openSession, pruningMiddleware, withPruning } from "../../src/index";
import { ROOT } from "../cli/support";
import { anthropicEvents, startMock } from "./mock-server";
import { START } from "./random-agent";
import { calls, log, RESPONSES, says } from "./sdk-shapes";

const PAUSES = [0, 1, 1, 10, 1].map((minutes) => minutes * 60_000);
const MARK = { type: "ephemeral" };

/** Every turn is a request that calls a tool, and one that answers. */
function replyTo(request) {
  const { content } = request % 2 ? says("assistant", `Answer ${request}.`) : calls(`call_${request}`);
  return {
    role: "assistant",
    content: [{ type: "thinking", thinking: "Hm.", thinkingSignature: `sig${request}` }, ...content],
  };
}

const ANSWERS = {
  anthropic({ stream }, request) {
    const stop_reason = request % 2 ? "end_turn" : "tool_use";
    const message = { id: `msg_${request}`, type: "message", stop_reason, ...RESPONSES.anthropic(replyTo(request)) };
    return stream ? anthropicEvents(message) : message;
  },
  "openai-chat": (_, request) => ({ id: `chat_${request}`, ...RESPONSES["openai-chat"](replyTo(request)) }),
  "openai-responses"(_, request) {
    const response = RESPONSES["openai-responses"](replyTo(request));
    const output = response.output.map((item, place) => ({ id: `item_${request}_${place}`, ...item }));
    return { ...response, id: `resp_${request}`, created_at: 1, output };
  },
};

/** The bytes of each request that an agent makes. It is given the pruner's options, or null to do without. */
async function bodiesOf(protocol, agent, options) {
  const { close, bodies, ...address } = await startMock(ANSWERS[protocol]);
  let now = START;
  try {
    const turn = agent(address, options && { window: 20_000, now: () => now, ...options });
    for (const [number, pause] of PAUSES.entries()) {
      now += pause;
      await turn(number);
    }
  } finally {
    close();
  }
  return bodies;
}

const inJson = (text) => JSON.stringify(text).slice(1, -1);
const trimmed = (text) =>
  `${text.slice(0, 1500)}\n...\n${text.slice(-1500)}\n\n[Tool result trimmed: kept first 1500 chars and last 1500 chars of 9000 chars.]`;

/** After the pause the first two logs are trimmed, and stay so. Not another byte differs from what is sent without pruning. */
async function assertOnlyPruned(protocol, agent, options = {}) {
  const plain = await bodiesOf(protocol, agent, null);
  const expected = plain.map((body, request) =>
    request < 6
      ? body
      : [log(0), log(1)].reduce((sent, text) => sent.replace(inJson(text), inJson(trimmed(text))), body),
  );
  assert.deepEqual([plain.length, expected[6] === plain[6]], [10, false]);
  assert.deepEqual(await bodiesOf(protocol, agent, options), expected);
  return expected;
}

const wrapped = (call, format, options) => (options ? withPruning(call, { format, ...options }) : call);

describe("inside the real SDKs, nothing is sent otherwise but what was pruned", () => {
  for (const streams of [false, true]) {
    it(`Anthropic's Messages${streams ? ", streamed" : ""}, with a cache mark that moves`, async () => {
      const bodies = await assertOnlyPruned("anthropic", (address, options) => {
        const { messages: api } = new Anthropic({ ...address, authToken: null });
        const send = (params) => (streams ? api.stream(params).finalMessage() : api.create(params));
        const ask = wrapped((messages) => send({ model: "claude", max_tokens: 99, messages }), "anthropic", options);
        const history = [];
        let marked = {};
        async function add(...content) {
          delete marked.cache_control;
          marked = Object.assign(content.at(-1), { cache_control: MARK });
          history.push({ role: "user", content });
          history.push({ role: "assistant", content: (await ask(history)).content });
        }
        return async (number) => {
          await add({ type: "text", text: "Read it." });
          const content = [{ type: "text", text: log(number), cache_control: { ...MARK, ttl: "1h" } }];
          await add({ type: "tool_result", tool_use_id: history.at(-1).content[1].id, content, is_error: false });
        };
      });
      assert.match(bodies.at(-1), /"signature":"sig0"/);
    });
  }

  it("OpenAI's Chat Completions", () =>
    assertOnlyPruned("openai-chat", (address, options) => {
      const { completions } = new OpenAI(address).chat;
      const ask = wrapped((messages) => completions.create({ model: "gpt", messages }), "openai-chat", options);
      const history = [{ role: "developer", content: "Be brief." }];
      const add = async (message) => history.push(message) && history.push((await ask(history)).choices[0].message);
      return async (number) => {
        await add({ role: "user", name: "ada", content: "Read it." });
        await add({ role: "tool", tool_call_id: history.at(-1).tool_calls[0].id, content: log(number) });
      };
    }));

  it("OpenAI's Responses", () =>
    assertOnlyPruned("openai-responses", (address, options) => {
      const { responses } = new OpenAI(address);
      const ask = wrapped((input) => responses.create({ model: "gpt", input }), "openai-responses", options);
      const history = [];
      const add = async (item) => history.push(item) && history.push(...(await ask(history)).output);
      return async (number) => {
        await add({ role: "user", content: "Read it." });
        await add({ type: "function_call_output", call_id: history.at(-1).call_id, output: log(number) });
      };
    }));

  const MODELS = {
    anthropic: (address) => createAnthropic(address)("claude-sonnet-4-5"),
    "openai-chat": (address) => createOpenAI(address).chat("gpt-4.1"),
    "openai-responses": (address) => createOpenAI(address).responses("gpt-5"),
  };

  function aiAgent(model, run, more = {}) {
    const messages = [];
    return async (number) => {
      messages.push({ role: "user", content: "Read it." });
      const tools = { read: { inputSchema: jsonSchema({ type: "object" }), execute: () => log(number) } };
      const result = await run({
        model,
        system: `It is turn ${number}.`,
        messages,
        tools,
        stopWhen: stepCountIs(2),
        ...more,
      });
      messages.push(...(await result.response).messages);
    };
  }

  const withMiddleware = (protocol, run) => (address, options) => {
    const model = MODELS[protocol](address);
    return aiAgent(options ? wrapLanguageModel({ model, middleware: pruningMiddleware(options) }) : model, run);
  };

  for (const protocol of ["openai-chat", "openai-responses"]) {
    it(`the AI SDK's middleware, to ${protocol}`, () =>
      assertOnlyPruned(protocol, withMiddleware(protocol, generateText)));
  }

  for (const [name, run] of Object.entries({ generateText, streamText })) {
    it(`the AI SDK's middleware under ${name}, with a record that the command line reports on`, async () => {
      const record = mkdtempSync(join(tmpdir(), "prunescope-sdk-"));
      try {
        await assertOnlyPruned("anthropic", withMiddleware("anthropic", run), { record });
        const [file, ...others] = readdirSync(record).map((each) => join(record, each));
        const printed = execFileSync(process.execPath, [join(ROOT, "dist/cli.js"), "report", file, "--json"]);
        const { totals, requests } = JSON.parse(printed.toString());
        assert.deepEqual([others, totals.rounds, requests.length, requests[9].tokens.cacheRead], [[], 1, 10, 600]);
        assert.ok(totals.cost > 0);
        const session = await openSession(file);
        const [, , call, result] = session.context(7).messages;
        session.close();
        assert.deepEqual([call.content[0].thinkingSignature, result.content[0].text], ["sig0", trimmed(log(0))]);
      } finally {
        rmSync(record, { recursive: true });
      }
    });
  }

  it("the AI SDK's own messages, pruned in prepareStep", () =>
    assertOnlyPruned("anthropic", (address, options) => {
      const pruner = createPruner({ format: "ai-sdk", window: 20_000, settings: { mode: "cache-ttl" } });
      const pruning = options && {
        prepareStep: ({ messages }) => ({ messages: pruner.prune(messages, { now: options.now() }).messages }),
        onStepFinish: () => pruner.requestSucceeded(),
        onFinish: () => pruner.endRun({ now: options.now() }),
      };
      return aiAgent(MODELS.anthropic(address), generateText, pruning ?? {});
    }));
});
