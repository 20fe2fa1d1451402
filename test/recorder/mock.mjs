// A scripted stand-in for Anthropic's Messages API, whose usage follows the documented rules of its prompt cache.
import { createHash } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { text } from "./content.mjs";

const CACHE_MS = 300_000;
const MIN_TOKENS = 1024;
const LOOKBACK = 20;
const SUMMARY = text("summary", { kind: "prose", chars: 3000 });
const sha = (text) => createHash("sha256").update(text).digest("hex");

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

/** The prompt's blocks in the order in which they are cached. */
function unitsOf({ tools = [], system, messages }) {
  const blocks = messages.flatMap(({ role, content }) =>
    blocksOf(content).map((block) =>
      block.type === "tool_result" ? { ...block, content: blocksOf(block.content) } : { role, ...block },
    ),
  );
  return [...tools, ...blocksOf(system), ...blocks].map((block) => ({
    json: JSON.stringify(block, (key, value) => (key === "cache_control" ? undefined : value)),
    isBreakpoint: JSON.stringify(block).includes('"cache_control":'),
  }));
}

/** Four characters make a token. `cache` holds when each entry was last used. */
function usageOf(body, cache) {
  const now = Date.now();
  let [key, chars] = ["", 0];
  const prefixes = unitsOf(body).map(({ json, isBreakpoint }) => {
    key = sha(key + json);
    chars += json.length;
    return { key, tokens: Math.ceil(chars / 4), isBreakpoint };
  });
  const marks = prefixes.flatMap(({ isBreakpoint, tokens }, i) => (isBreakpoint && tokens >= MIN_TOKENS ? [i] : []));
  const hit = prefixes.findLastIndex(
    ({ key }, i) => now - (cache.get(key) ?? 0) < CACHE_MS && marks.some((mark) => mark >= i && mark - i < LOOKBACK),
  );
  const cacheRead = prefixes[hit]?.tokens ?? 0;
  const cached = Math.max(cacheRead, prefixes[marks.at(-1)]?.tokens ?? 0);
  for (const i of hit < 0 ? marks : [hit, ...marks]) cache.set(prefixes[i].key, now);
  return { input: prefixes.at(-1).tokens - cached + 3, cacheRead, cacheWrite: cached - cacheRead };
}

function stream(response, id, model, { text, calls = [] }, usage) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const counts = {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { id, type: "message", role: "assistant", model, content: [], usage: { ...counts, output_tokens: 1 } },
  });
  [...(text ? [{ text }] : []), ...calls].forEach((block, index) => {
    send("content_block_start", {
      index,
      content_block: block.text
        ? { type: "text", text: "" }
        : { type: "tool_use", id: block.id, name: block.name, input: {} },
    });
    send("content_block_delta", {
      index,
      delta: block.text
        ? { type: "text_delta", text }
        : { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
    });
    send("content_block_stop", { index });
  });
  send("message_delta", {
    delta: { stop_reason: calls.length ? "tool_use" : "end_turn" },
    usage: { ...counts, output_tokens: usage.output },
  });
  send("message_stop", {});
  response.end();
}

/** Of the `scripts`, each `{ trigger, replies }`, the one whose trigger the user said last gives the reply. */
export async function startMock(port) {
  const mock = { scripts: [], summaryCalls: [], systemLines: new Set() };
  const cache = new Map();
  let served = 0;

  async function answer(request, response) {
    const body = await json(request);
    for (const { text } of blocksOf(body.system)) for (const line of text.split("\n")) mock.systemLines.add(line);
    const said = body.messages
      .flatMap(({ role, content }) => (role === "user" ? blocksOf(content) : []))
      .map(({ text }) => text)
      .join("\n");
    // A request with no tools writes a summary or a title, and is no part of the conversation.
    const isAside = !body.tools?.length;
    const isSummary = isAside && said.includes("<conversation>");
    const script = mock.scripts
      .filter(({ trigger, replies }) => !isAside && replies.length > 0 && said.includes(trigger))
      .sort((a, b) => said.lastIndexOf(b.trigger) - said.lastIndexOf(a.trigger))[0];
    const reply = script?.replies.shift() ?? { text: isSummary ? SUMMARY : "Warehouse review" };
    const usage = { ...usageOf(body, cache), output: Math.ceil(JSON.stringify(reply).length / 4) };
    if (isSummary) mock.summaryCalls.push(usage);
    stream(response, `msg_mock${String(++served).padStart(4, "0")}`, body.model, reply, usage);
  }

  const server = http.createServer((request, response) => {
    if (request.method === "POST") void answer(request, response);
    else response.writeHead(404).end("{}");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return mock;
}
