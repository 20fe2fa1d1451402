import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { compact, createPruner } from "../../src/index";
import { answers, calls, countTrimmed, FORMATS, log, says, SHAPES, text, turns } from "./sdk-shapes";
import { deepFreeze } from "./support";

const HOUR = 3_600_000;
const MARK = { type: "ephemeral" };
const TRIMMED = /^x [^]*\[Tool result trimmed/;
const CLEARED = "[Old tool result content cleared]";
const IMAGE_GONE = "[image data removed - already processed by model]";

/** A pruner whose next call, an hour on, prunes. */
function rested(format, options = {}) {
  const pruner = createPruner({ format, window: 20_000, settings: { mode: "cache-ttl" }, ...options });
  pruner.prune([], { now: 1 });
  pruner.endRun({ now: 1 });
  return pruner;
}

/** Prunes some old messages, which lie before enough others for them to be trimmed, or even cleared. */
function pruneOld(format, old, { clears = false } = {}) {
  const history = [...SHAPES[format]([says("user", "Go.")]), ...old, ...SHAPES[format](turns("a", clears ? 20 : 3))];
  const pruner = rested(format, { window: clears ? 30_000 : 20_000 });
  const { messages } = pruner.prune(deepFreeze(history), { now: HOUR });
  assert.equal(messages.length, history.length);
  return messages.slice(1, 1 + old.length);
}

describe("Anthropic's messages", () => {
  const [call] = SHAPES.anthropic([calls("one", "two")]);
  const image = { type: "image", source: { type: "url", url: "a.png" }, cache_control: MARK };
  const document = { type: "document", source: { type: "file", file_id: "f" }, cache_control: MARK };
  const result = (content, more?) => ({ type: "tool_result", tool_use_id: "one", content, ...more });

  it("change in one result, beside another and the user's words", () => {
    const long = result(log("x"), { is_error: true, cache_control: MARK, future: 1 });
    const others = [{ type: "tool_result", tool_use_id: "two" }, text("And hurry.")];
    const [sentCall, sent] = pruneOld("anthropic", [call, { role: "user", content: [long, ...others], id: 7 }]);
    assert.match(sent.content[0].content, TRIMMED);
    assert.deepEqual(sent, {
      role: "user",
      content: [{ ...long, content: sent.content[0].content }, ...others],
      id: 7,
    });
    assert.ok(sentCall === call && sent.content[1] === others[0] && sent.content[2] === others[1]);
  });

  it("keep a document and every block's fields through a trim", () => {
    const content = [{ ...text(log("x")), first: 1 }, document, image, { ...text("End."), last: 2 }];
    const [trim, ...rest] = pruneOld("anthropic", [call, { role: "user", content: [result(content)] }])[1].content[0]
      .content;
    assert.match(trim.text, TRIMMED);
    assert.deepEqual([trim, ...rest], [{ ...text(trim.text), first: 1, last: 2, cache_control: MARK }, document]);
  });

  it("lose a document to a hard clear, but not its cache mark", () => {
    const old = [call, { role: "user", content: [result([document, text(log("x"))])] }];
    const [, sent] = pruneOld("anthropic", old, { clears: true });
    assert.deepEqual(sent.content, [result([{ ...text(CLEARED), cache_control: MARK }])]);
  });

  it("lose an old image of the user's, but no document", () => {
    const old = [
      { role: "user", content: [document, image, text("See?")] },
      says("assistant", "Yes."),
      says("user", "So?"),
      says("assistant", "So."),
    ];
    assert.deepEqual(pruneOld("anthropic", old)[0].content, [
      document,
      { ...text(IMAGE_GONE), cache_control: MARK },
      text("See?"),
    ]);
  });

  it("keep what OpenClaw would repair, and the thinking that it would drop for an older model", () => {
    const history = [
      { role: "user", content: "[OpenClaw heartbeat poll]" },
      { role: "assistant", content: "HEARTBEAT_OK" },
      { role: "user", content: "" },
      { role: "user", content: [result("It has no call.")] },
      { role: "assistant", content: [{ type: "thinking", thinking: "Hm.", signature: "" }, text("NO_REPLY")] },
      {
        role: "assistant",
        content: [
          { type: "redacted_thinking", data: "x" },
          { type: "server_tool_use", id: "s", input: {} },
          { type: "web_search_tool_result", tool_use_id: "s", content: [] },
        ],
      },
      { role: "user", content: "Go on." },
      call,
      { role: "user", content: "Never mind." },
      { role: "assistant", content: [] },
    ];
    const model = { provider: "anthropic", id: "claude-3-7-sonnet", api: "anthropic-messages" };
    const { messages } = rested("anthropic", { model }).prune(history, { now: HOUR });
    assert.deepEqual(
      messages.map((message) => history.indexOf(message)),
      [...history.keys()],
    );
  });

  it("follow a change that is made in place, so that no old text or cache mark goes out", () => {
    const history = SHAPES.anthropic(turns("a", 5));
    const [first, second] = [history[2].content[0], history[6].content[0]];
    const pruner = createPruner({ format: "anthropic", window: 20_000, settings: { mode: "cache-ttl" } });
    second.cache_control = MARK;
    pruner.prune(history, { now: 1 });
    pruner.requestSucceeded();
    first.content = "Redacted.";
    const sent = () => pruner.prune(history, { now: HOUR }).messages;
    assert.deepEqual(sent()[2].content, [first]);
    delete second.cache_control;
    const [trim] = sent()[6].content;
    assert.deepEqual([countTrimmed(trim), "cache_control" in trim, sent()[2] === history[2]], [1, false, true]);
  });

  it("are never compacted between a result and the words after it", async () => {
    const history = [says("user", "Go."), call, { role: "user", content: [result("Done."), text("Now this.")] }];
    const { messages } = await compact(history, {
      format: "anthropic",
      mode: "default",
      keepRecentTokens: 1,
      summarize: () => "So.",
    });
    assert.deepEqual(messages.slice(1), history.slice(1));
  });
});

describe("OpenAI's messages", () => {
  it("are pruned for a custom tool and for the older function call", () => {
    const custom = { id: "c", type: "custom", custom: { name: "run", input: "ls" } };
    const sent = pruneOld("openai-chat", [
      { role: "assistant", content: null, tool_calls: [custom] },
      { role: "tool", tool_call_id: "c", content: [{ ...text(log("x")), cache_control: MARK }] },
      { role: "assistant", content: null, function_call: { name: "old", arguments: "{" } },
      { role: "function", name: "old", content: log("x") },
    ]);
    assert.deepEqual([countTrimmed(sent), sent[1].content[0].cache_control, sent[3].name], [2, MARK, "old"]);
  });

  const items = [
    { type: "reasoning", id: "r", summary: [], encrypted_content: "secret" },
    { type: "web_search_call", id: "w", status: "completed" },
    { type: "item_reference", id: "earlier" },
    { type: "custom_tool_call", call_id: "c", name: "run", input: "ls" },
    { type: "computer_call", call_id: "p", action: { type: "screenshot" } },
    {
      type: "custom_tool_call_output",
      call_id: "c",
      id: "o",
      output: [
        { type: "input_text", text: log("x") },
        { type: "input_file", file_id: "f" },
      ],
    },
    { type: "computer_call_output", call_id: "p", output: { type: "computer_screenshot", file_id: "s" } },
  ];

  it("keep every item of a response, and outputs that have a fixed form", () => {
    const sent = pruneOld("openai-responses", items);
    assert.deepEqual(
      sent.map((item) => items.indexOf(item)),
      [0, 1, 2, 3, 4, -1, 6],
    );
    assert.match(sent[5].output[0].text, TRIMMED);
    assert.deepEqual(sent[5], {
      ...items[5],
      output: [{ type: "input_text", text: sent[5].output[0].text }, items[5].output[1]],
    });
  });

  it("are compacted with a reply's reasoning, calls and outputs on one side", async () => {
    const options = { format: "openai-responses", mode: "default", keepRecentTokens: 1, summarize: () => "So." };
    const { messages } = await compact([{ role: "user", content: "Go." }, ...items], options);
    assert.deepEqual(messages.slice(1), items);
  });

  it("count the items of a reply as one, however they arrive", () => {
    const history = SHAPES["openai-responses"]([...turns("a", 3), says("user", "More."), calls("b", "c", "d")]);
    const [stepwise, atOnce] = [rested("openai-responses"), rested("openai-responses")];
    for (const length of [14, 16, 15]) stepwise.prune(history.slice(0, length), { now: 2 });
    const [actual, expected] = [stepwise, atOnce].map((pruner) => pruner.prune(history, { now: HOUR }).messages);
    assert.deepEqual([actual, countTrimmed(expected)], [expected, 2]);
  });
});

describe("the AI SDK's messages", () => {
  const providerOptions = { anthropic: { cacheControl: MARK } };
  const approval = { type: "tool-approval-response", approvalId: "a", approved: true };
  const result = (output) => ({ type: "tool-result", toolCallId: "c", toolName: "read", output, providerOptions });
  function sentAs(output, options?) {
    const old = [
      ...SHAPES["ai-sdk"]([calls("c")]),
      { role: "tool", content: [approval, result(output)], providerOptions },
    ];
    const [, sent] = pruneOld("ai-sdk", old, options);
    assert.deepEqual(sent, { ...old[1], content: [approval, result(sent.content[1].output)] });
    return sent.content[1].output;
  }

  const KINDS = { text: "text", json: "text", "error-text": "error-text", "error-json": "error-text" };
  for (const [type, becomes] of Object.entries(KINDS)) {
    it(`turn a pruned ${type} output into ${becomes}`, () => {
      const output = { type, value: type === becomes ? log("x") : { lines: log("x") }, providerOptions };
      const trim = sentAs(output);
      assert.deepEqual([trim.type, countTrimmed(trim.value)], [becomes, 1]);
      assert.deepEqual(sentAs(output, { clears: true }), { type: becomes, value: CLEARED, providerOptions });
    });
  }

  it("keep a short JSON output as JSON", () => {
    assert.deepEqual(sentAs({ type: "json", value: { ok: true } }), { type: "json", value: { ok: true } });
  });

  it("keep a file and the options of each part in a content output", () => {
    const file = { type: "file-data", data: "AAAA", mediaType: "application/pdf" };
    const image = { type: "image-url", url: "a.png", providerOptions: { openai: { imageDetail: "low" } } };
    const { value } = sentAs({ type: "content", value: [{ ...text(log("x")), providerOptions }, image, file] });
    assert.deepEqual(value, [
      { ...text(value[0].text), providerOptions: { ...providerOptions, ...image.providerOptions } },
      file,
    ]);
  });

  it("keep the result of a tool that the provider ran", () => {
    const call = { type: "tool-call", toolCallId: "c", toolName: "search", input: {}, providerExecuted: true };
    const reply = { role: "assistant", content: [call, result({ type: "json", value: log("x") })] };
    assert.equal(pruneOld("ai-sdk", [reply], { clears: true })[0], reply);
  });

  it("tell one image from another by its bytes or its address", () => {
    for (const [one, other] of [
      [Uint8Array.of(1), Uint8Array.of(2)],
      [new URL("file:///a"), new URL("file:///b")],
    ]) {
      const history = (data) => [
        {
          role: "user",
          content: [
            { type: "image", image: "AAAA" },
            { type: "file", mediaType: "application/pdf", data },
          ],
        },
        ...SHAPES["ai-sdk"]([says("assistant", "Seen."), ...turns("a", 4)]),
      ];
      const pruner = rested("ai-sdk");
      for (const data of [one, other]) {
        assert.deepEqual(pruner.prune(history(data), { now: 2 }).messages[0].content, [
          text(IMAGE_GONE),
          history(data)[0].content[1],
        ]);
      }
    }
  });
});

for (const format of FORMATS) {
  describe(`a history in the ${format} format`, () => {
    const shape = SHAPES[format];

    it("keeps each result as it was sent when the caller shortens or edits it, though all share a call id", () => {
      const history = [...turns("a", 5, () => "call_0"), says("user", "And?")];
      const pruner = rested(format);
      const trimmedIn = (messages) =>
        [
          ...JSON.stringify(pruner.prune(shape(messages), { now: HOUR }).messages).matchAll(
            /"(\w\d) a line[^"]*trimmed/g,
          ),
        ].map(([, name]) => name);
      assert.deepEqual(trimmedIn(history), ["a0", "a1", "a2", "a3"]);
      assert.deepEqual(trimmedIn(history.slice(4)), ["a1", "a2", "a3"]);
      assert.deepEqual(trimmedIn(history.slice(4).with(2, answers("call_0", log("b1")))), ["a2", "a3"]);
    });

    it("stays pruned when what was sent is passed in its place for a while", () => {
      const history = shape(turns("a", 5));
      const pruner = rested(format);
      const { messages } = pruner.prune(history, { now: HOUR });
      for (const given of [messages, history]) assert.deepEqual(pruner.prune(given, { now: HOUR }).messages, messages);
      assert.equal(countTrimmed(messages), 4);
    });

    it("is refused under any other format, by the name of its own", async () => {
      const history = shape(turns("a", 1));
      for (const other of ["openclaw", ...FORMATS].filter((each) => each !== format)) {
        const refusal = { name: "UsageError", key: "history", message: new RegExp(`"${format}"`) };
        assert.throws(() => createPruner({ format: other, window: 20_000 }).prune(history), refusal);
        await assert.rejects(compact(history, { format: other, summarize: () => "" }), refusal);
      }
    });

    it("is refused if it holds anything but messages", () => {
      for (const history of [null, "Hi.", [null], ["Hi."], [{}], [{ role: "user", parts: [] }], turns("a", 1)]) {
        assert.throws(() => createPruner({ format, window: 20_000 }).prune(history), {
          name: "UsageError",
          key: "history",
        });
      }
    });

    it("hands its earlier summary to the next compaction", async () => {
      const requests = [];
      const options = {
        format,
        mode: "default",
        keepRecentTokens: 2000,
        summarize: (request) => `Summary ${requests.push(request)}`,
      };
      const system = { role: "system", content: "Be brief." };
      const first = await compact([system, ...shape(turns("a", 2))], options);
      const { messages } = await compact([...first.messages, ...shape(turns("b", 1))], options);
      assert.deepEqual(
        requests.map(({ previousSummary }) => previousSummary),
        [null, "Summary 1"],
      );
      assert.deepEqual(
        [messages[0], JSON.stringify([messages, requests[1].messages]).match(/Summary \d/g)],
        [system, ["Summary 2"]],
      );
    });
  });
}
