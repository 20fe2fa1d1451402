// The Vercel AI SDK: a program's `ModelMessage`s, and the prompt that the SDK makes of them for a middleware.
import { isSystem, textBlock, textsOf, type Block, type Message } from "../../transcript/message";
import { isObject, objectOf, objectsOf, parseObject, stringOf, type JsonObject } from "../../util/json";
import { INSTRUCTIONS, OPAQUE_ANSWER, OTHER_MESSAGE, toolResult, type Edited, type Format } from "./format";
import { imageBlock, readContent, writeContent, type Parts } from "./parts";

const PARTS: Parts = {
  textType: "text",
  blockOf({ type, text, image, data, url, mediaType }) {
    if (type === "text") return textBlock(stringOf(text));
    const isImage = stringOf(type).startsWith("image") || stringOf(mediaType).startsWith("image");
    // From version 7, a file's data lies in an object that says what kind it is.
    return isImage ? imageBlock(image ?? objectOf(data).data ?? data ?? url, mediaType) : null;
  },
};

/** A tool that the provider runs has its call and its result inside the reply, where they stay as they are. */
const REPLY_PARTS: Parts = {
  ...PARTS,
  blockOf(part): Block | null {
    const { type, input } = part;
    if (type === "reasoning") {
      const [signature] = Object.values(objectOf(part.providerOptions ?? part.providerMetadata))
        .map(objectOf)
        .flatMap((own) => own.signature ?? own.redactedData ?? own.reasoningEncryptedContent ?? []);
      return { type: "thinking", thinking: stringOf(part.text), thinkingSignature: stringOf(signature) };
    }
    if (type !== "tool-call" || part.providerExecuted) return type === "text" ? PARTS.blockOf(part) : null;
    const args = typeof input === "string" ? (parseObject(input) ?? input) : input;
    return { type: "toolCall", id: stringOf(part.toolCallId), name: stringOf(part.toolName), arguments: args };
  },
};

const isResult = (part: unknown): part is JsonObject => isObject(part) && part.type === "tool-result";
const isJson = (type: unknown): boolean => type === "json" || type === "error-json";

function readResult({ toolCallId, toolName, output }: JsonObject): Message {
  const { type, value, reason } = objectOf(output);
  const content = readContent(isJson(type) ? JSON.stringify(value) : (value ?? reason), PARTS);
  const isError = stringOf(type).startsWith("error");
  return { ...toolResult(stringOf(toolCallId), content, isError), toolName: stringOf(toolName) };
}

/** JSON that was cut is no longer JSON, so it goes out as text. */
function writeOutput(output: JsonObject, change: Edited): JsonObject {
  const { type } = output;
  if (type === "content") return { ...output, value: writeContent(output.value, change, PARTS) };
  const text = textsOf(change.blocks).join("\n");
  if (type === "execution-denied") return { ...output, reason: text };
  return { ...output, type: stringOf(type).startsWith("error") ? "error-text" : "text", value: text };
}

function read({ role, content }: JsonObject): Message[] {
  if (role === "user") return [{ role, content: readContent(content, PARTS) }];
  if (role === "assistant") return [{ role, content: readContent(content, REPLY_PARTS) }];
  if (role !== "tool") return [isSystem({ role: stringOf(role) }) ? INSTRUCTIONS : OTHER_MESSAGE];
  const results = objectsOf(content).filter(isResult).map(readResult);
  return results.length > 0 ? results : [OPAQUE_ANSWER];
}

/** Only a model's own counts are read. Those of `generateText` can stand for several requests. */
function usageOf({ inputTokens, outputTokens }: JsonObject): JsonObject | undefined {
  const { total, noCache, cacheRead = 0, cacheWrite = 0 } = objectOf(inputTokens) as Record<string, number | undefined>;
  if (total === undefined) return undefined;
  const input = noCache ?? total - cacheRead - cacheWrite;
  return { input, output: objectOf(outputTokens).total, cacheRead, cacheWrite };
}

export const aiSdk: Format = {
  provider: "",
  api: "",
  holdsToolUse: ({ content }) => objectsOf(content).some(({ type }) => type === "tool-call" || type === "tool-result"),
  read,
  write(message, changes) {
    if (message.role === "user") {
      return { ...message, content: writeContent(message.content, changes[0] as Edited, PARTS) };
    }
    let results = 0;
    const content = (message.content as unknown[]).map((part) => {
      if (!isResult(part)) return part;
      const change = changes[results++];
      return typeof change === "string" ? part : { ...part, output: writeOutput(objectOf(part.output), change) };
    });
    return { ...message, content };
  },
  replyOf(result) {
    // Reading a field of `streamText`'s result drains its stream, and makes a promise whose failure nobody handles.
    if ("textStream" in result) return null;
    const { content, usage, response, finishReason } = result;
    if (!Array.isArray(content)) return null;
    const { modelId, id } = objectOf(response);
    const counts = usageOf(objectOf(usage));
    return {
      content: readContent(content, REPLY_PARTS),
      // Only the provider's own counts say how much was written to the one-hour cache, which costs more.
      usage: counts && { ...counts, cache_creation: objectOf(objectOf(usage).raw).cache_creation },
      model: stringOf(modelId),
      responseId: stringOf(id),
      hasFailed: objectOf(finishReason).unified === "error",
    };
  },
};
