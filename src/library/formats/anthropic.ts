// Anthropic's Messages. Results are blocks of a user message, which can hold several and then words of its own.
import { isSystem, textBlock, type Block, type Message } from "../../transcript/message";
import { isObject, objectOf, objectsOf, stringOf, type JsonObject } from "../../util/json";
import { INSTRUCTIONS, OTHER_MESSAGE, toolResult, type Change, type Format } from "./format";
import { imageBlock, readContent, writeContent, type Parts } from "./parts";

const PARTS: Parts = {
  textType: "text",
  blockOf({ type, text, source }) {
    if (type === "image") return imageBlock(objectOf(source).data, objectOf(source).media_type);
    return type === "text" ? textBlock(stringOf(text)) : null;
  },
};

/** The server's own tools have their calls and results inside the reply, where they stay as they are. */
const REPLY_PARTS: Parts = {
  ...PARTS,
  blockOf(part): Block | null {
    switch (part.type) {
      case "tool_use":
        return { type: "toolCall", id: stringOf(part.id), name: stringOf(part.name), arguments: part.input };
      case "thinking":
        return { type: "thinking", thinking: stringOf(part.thinking), thinkingSignature: stringOf(part.signature) };
      case "redacted_thinking":
        return { type: "redacted_thinking", data: stringOf(part.data) };
      default:
        return PARTS.blockOf(part);
    }
  },
};

const isResult = (part: unknown): part is JsonObject => isObject(part) && part.type === "tool_result";

function read({ role, content }: JsonObject): Message[] {
  if (role === "assistant") return [{ role, content: readContent(content, REPLY_PARTS) }];
  if (role !== "user") return [isSystem({ role: stringOf(role) }) ? INSTRUCTIONS : OTHER_MESSAGE];
  const results = objectsOf(content)
    .filter(isResult)
    .map((part) => toolResult(stringOf(part.tool_use_id), readContent(part.content, PARTS), part.is_error === true));
  const hasOnlyResults = results.length > 0 && results.length === objectsOf(content).length;
  return hasOnlyResults ? results : [...results, { role, content: readContent(content, PARTS) }];
}

function write(message: JsonObject, changes: readonly Change[]): JsonObject {
  let { content } = message;
  let results = 0;
  if (Array.isArray(content)) {
    content = content.flatMap((part) => {
      const change = isResult(part) ? changes[results++] : "same";
      if (typeof change === "string") return change === "same" ? [part] : [];
      return { ...part, content: writeContent(part.content, change, PARTS) };
    });
  }
  const words = changes[results];
  return { ...message, content: typeof words === "object" ? writeContent(content, words, PARTS) : content };
}

export const anthropic: Format = {
  provider: "anthropic",
  api: "anthropic-messages",
  holdsToolUse: ({ content }) => objectsOf(content).some(({ type }) => type === "tool_use" || type === "tool_result"),
  read,
  write,
  replyOf({ content, usage, model, id }) {
    if (!Array.isArray(content)) return null;
    // The session format is read under Anthropic's names for the counts too.
    const reply = { usage: isObject(usage) ? usage : undefined, model: stringOf(model), responseId: stringOf(id) };
    return { ...reply, content: readContent(content, REPLY_PARTS) };
  },
};
