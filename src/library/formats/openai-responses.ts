// OpenAI's Responses. A reply is a row of items: its reasoning, its words and each of its calls.
import { isSystem, textBlock, type Block, type Message } from "../../transcript/message";
import { objectOf, objectsOf, stringOf, type JsonObject } from "../../util/json";
import { INSTRUCTIONS, OPAQUE_ANSWER, OTHER_MESSAGE, toolResult, type Edited, type Format } from "./format";
import { callBlock, usageOf } from "./openai-shared";
import { imageBlock, readContent, writeContent, type Parts } from "./parts";

const PARTS: Parts = {
  textType: "input_text",
  blockOf({ type, text, image_url: url }) {
    if (type === "input_image") return imageBlock(url);
    return type === "input_text" || type === "output_text" ? textBlock(stringOf(text)) : null;
  },
};

/** The calls whose output is free text or parts. The API gives the others' outputs a form that no placeholder has. */
const TEXT_CALL = /^(function|custom_tool|local_shell|apply_patch)_call(_output)?$/;
const ANSWER = /_(output|response)$/;

function replyBlocks(item: JsonObject): Block[] {
  const type = stringOf(item.type);
  if (TEXT_CALL.test(type)) return [callBlock(item.call_id, { name: type.replace(/_call$/, ""), ...item })];
  if (type !== "reasoning") return readContent(item.content, PARTS);
  const texts = [...objectsOf(item.summary), ...objectsOf(item.content)].map(({ text }) => stringOf(text));
  return [{ type: "thinking", thinking: texts.join("\n"), thinkingSignature: stringOf(item.encrypted_content) }];
}

function read(item: JsonObject): Message {
  const { role, output } = item;
  const type = stringOf(item.type);
  if (ANSWER.test(type)) {
    if (!TEXT_CALL.test(type)) return OPAQUE_ANSWER;
    return toolResult(stringOf(item.call_id ?? item.id), readContent(output, PARTS), item.status === "failed");
  }
  // The server's summary stands for all that came before it, so no cut may take it away.
  if (isSystem({ role: stringOf(role) }) || type === "compaction") return INSTRUCTIONS;
  if (role === "user") return { role, content: readContent(item.content, PARTS) };
  return role === undefined || role === "assistant" ? { role: "assistant", content: replyBlocks(item) } : OTHER_MESSAGE;
}

export const openAiResponses: Format = {
  provider: "openai",
  api: "openai-responses",
  splitsReplies: true,
  holdsToolUse: ({ type }) => TEXT_CALL.test(stringOf(type)),
  read: (item) => [read(item)],
  write(item, [change]) {
    const field = item.role === "user" ? "content" : "output";
    return { ...item, [field]: writeContent(item[field], change as Edited, PARTS) };
  },
  replyOf({ output, usage, model, id, status }) {
    if (!Array.isArray(output)) return null;
    const { input_tokens: input, input_tokens_details: details, output_tokens: written } = objectOf(usage);
    return {
      content: objectsOf(output).flatMap((item) => (read(item).role === "assistant" ? replyBlocks(item) : [])),
      usage: usageOf(input, details, written),
      model: stringOf(model),
      responseId: stringOf(id),
      hasFailed: status === "failed",
    };
  },
};
