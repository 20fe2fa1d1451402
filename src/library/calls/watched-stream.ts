import { stringOf, type JsonObject } from "../../util/json";
import type { OpenCall } from "./conversations";

/** Passes on the parts of an AI SDK stream as they are asked for, and ends the call when the stream does. */
export function watched(stream: ReadableStream<JsonObject>, open: OpenCall<object>): ReadableStream<JsonObject> {
  const reader = stream.getReader();
  const content: JsonObject[] = [];
  const growing = new Map<string, JsonObject>();
  let response: JsonObject = {};

  function note(part: JsonObject): void {
    const [kind, step] = stringOf(part.type).split("-");
    if (kind === "text" || kind === "reasoning") {
      const key = `${kind} ${stringOf(part.id)}`;
      if (step === "start" || !growing.has(key)) growing.set(key, content[content.push({ type: kind }) - 1]);
      const block = growing.get(key)!;
      block.text = stringOf(block.text) + stringOf(part.delta);
      block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
    } else if (part.type === "tool-call") content.push(part);
    else if (part.type === "response-metadata") response = { ...response, ...part };
    else if (part.type === "error") open.failed(part.error);
    else if (part.type === "finish") open.answered({ ...part, content, response });
  }

  return new ReadableStream(
    {
      async pull(controller) {
        try {
          const { done, value } = await reader.read();
          if (done) open.answered({ content, response });
          else note(value);
          return done ? controller.close() : controller.enqueue(value);
        } catch (error) {
          open.failed(error);
          throw error;
        }
      },
      cancel(reason) {
        open.failed({ name: "AbortError" });
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}
