import { once } from "node:events";
import { createServer } from "node:http";

/** A model's endpoint on loopback. `answer` gives a JSON body, or a list of events to stream. */
export async function startMock(answer) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const answered = answer(JSON.parse(body), bodies.push(body) - 1);
    const isStream = Array.isArray(answered);
    response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json" });
    const events = () => answered.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    response.end(isStream ? events() : JSON.stringify(answered));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: "none", bodies, close };
}

/** A Messages response as the events that stream it. */
export const anthropicEvents = ({ content, stop_reason, usage, ...message }) => [
  { type: "message_start", message: { ...message, content: [], usage } },
  ...content.flatMap(({ text, thinking, signature, input, ...block }, index) => {
    const [empty, ...deltas] = {
      text: [{ text: "" }, { type: "text_delta", text }],
      thinking: [{ thinking: "" }, { type: "thinking_delta", thinking }, { type: "signature_delta", signature }],
      tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }],
    }[block.type];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  }),
  { type: "message_delta", delta: { stop_reason }, usage },
  { type: "message_stop" },
];
