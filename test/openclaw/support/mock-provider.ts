// A scripted stand-in for Anthropic's Messages API, on loopback.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

export const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

const tokensOf = (parts) => Math.ceil(parts.join("").length / 4);

/** Each request takes the next reply from `script`, a list of content blocks, and leaves its messages in `received`. */
export async function startProvider() {
  const script = [];
  const received = [];
  const cached = [];

  /** Four characters make a token, and the longest start that an earlier prompt shares is read from the cache. */
  function usageOf({ tools, system, messages }) {
    const parts = [tools, system, ...messages.flatMap(({ content }) => blocksOf(content))].map((part) =>
      JSON.stringify(part, (key, value) => (key === "cache_control" ? undefined : value)),
    );
    const sharedWith = (earlier) => [...parts, null].findIndex((part, i) => part !== earlier[i]);
    const shared = Math.max(0, ...cached.map(sharedWith));
    cached.push(parts);
    return {
      input_tokens: 3,
      cache_read_input_tokens: tokensOf(parts.slice(0, shared)),
      cache_creation_input_tokens: tokensOf(parts.slice(shared)),
    };
  }

  async function answer(request, response) {
    const body = await json(request);
    // The request that titles a session carries no tools, and is no part of the conversation.
    if (!body.tools?.length) return stream(response, body.model, [{ type: "text", text: "Logs" }], { input_tokens: 9 });
    received.push(body.messages);
    stream(response, body.model, script.shift() ?? [{ type: "text", text: "Off the script." }], usageOf(body));
  }

  const server = http.createServer((request, response) => {
    if (request.method === "POST") void answer(request, response);
    else response.writeHead(404).end("{}");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, script, received };
}

function stream(response, model, content, usage) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
  send("message_start", { message });
  content.forEach((block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    send("content_block_start", { index, content_block: { ...block, ...empty } });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  send("message_delta", {
    delta: { stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn" },
    usage: { ...usage, output_tokens: tokensOf([JSON.stringify(content)]) },
  });
  send("message_stop", {});
  response.end();
}
