// OpenAI's Chat Completions, and the many servers that copy them. Each result is a message of its own.
import { isSystem, textBlock, type Block, type Message } from "../../transcript/message";
import { isObject, objectOf, objectsOf, stringOf, type JsonObject } from "../../util/json";
import { INSTRUCTIONS, OTHER_MESSAGE, toolResult, type Edited, type Format } from "./format";
import { callBlock, usageOf } from "./openai-shared";
import { imageBlock, readContent, writeContent, type Parts } from "./parts";

const PARTS: Parts = {
  textType: "text",
  blockOf({ type, text, image_url: image }) {
    if (type === "image_url") return imageBlock(objectOf(image).url);
    return type === "text" ? textBlock(stringOf(text)) : null;
  },
};

function replyBlocks(message: JsonObject): Block[] {
  const thinking = stringOf(message.reasoning_content ?? message.reasoning);
  const blocks: Block[] = thinking ? [{ type: "thinking", thinking }] : [];
  blocks.push(...readContent(message.content || message.refusal, PARTS));
  for (const call of objectsOf(message.tool_calls)) {
    blocks.push(callBlock(call.id, objectOf(call.function ?? call.custom)));
  }
  // The older way to call a function has no id, so the function's name pairs the call with its result.
  if (isObject(message.function_call)) blocks.push(callBlock(message.function_call.name, message.function_call));
  return blocks;
}

function read(message: JsonObject): Message {
  const { role, content } = message;
  if (role === "user") return { role, content: readContent(content, PARTS) };
  if (role === "assistant") return { role, content: replyBlocks(message) };
  if (role === "tool" || role === "function") {
    return toolResult(stringOf(message.tool_call_id ?? message.name), readContent(content, PARTS));
  }
  return isSystem({ role: stringOf(role) }) ? INSTRUCTIONS : OTHER_MESSAGE;
}

export const openAiChat: Format = {
  provider: "openai",
  api: "openai-completions",
  holdsToolUse: (message) =>
    typeof message.tool_call_id === "string" || message.role === "function" || objectsOf(message.tool_calls).length > 0,
  read: (message) => [read(message)],
  write: (message, [change]) => ({ ...message, content: writeContent(message.content, change as Edited, PARTS) }),
  replyOf({ choices, usage, model, id }) {
    const message = objectsOf(choices)[0]?.message;
    if (!isObject(message)) return null;
    const { prompt_tokens: input, prompt_tokens_details: details, completion_tokens: output } = objectOf(usage);
    const content = replyBlocks(message);
    return { content, usage: usageOf(input, details, output), model: stringOf(model), responseId: stringOf(id) };
  },
};
