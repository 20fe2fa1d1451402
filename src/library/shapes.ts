// Tells messages that are not in OpenClaw's shape. Its repairs would take what they do not know for blank and drop it.
import { isObject, objectsOf, type JsonObject } from "../util/json";
import { t } from "../util/translate";
import type { SdkFormat } from "./formats";

export interface ForeignShape {
  /** Null when no known SDK writes it. */
  sdk: string | null;
  /** What gave it away. */
  sign: string;
}

const ANTHROPIC = "Anthropic Messages";
const CHAT = "OpenAI Chat Completions";
const RESPONSES = "OpenAI Responses";
const VERCEL = "Vercel AI SDK";
const GEMINI = "Gemini";
const LANGCHAIN = "LangChain";
const BEDROCK = "Bedrock Converse";

export const FORMAT_OF_SDK = new Map<string | null, SdkFormat>([
  [ANTHROPIC, "anthropic"],
  [CHAT, "openai-chat"],
  [RESPONSES, "openai-responses"],
  [VERCEL, "ai-sdk"],
]);

const BLOCK_TYPES: [sdk: string, types: RegExp][] = [
  [ANTHROPIC, /^((\w+_)?tool_(use|result)|document|search_result|container_upload)$/],
  [CHAT, /^(image_url|input_audio|refusal)$/],
  [RESPONSES, /^(input_(text|image|file)|output_text|function_call(_output)?)$/],
  [VERCEL, /^(tool-[\w-]+|reasoning|redacted-reasoning)$/],
  [LANGCHAIN, /^(invalid_)?tool_call(_chunk)?$/],
];
const BEDROCK_KEYS = ["text", "image", "document", "video", "toolUse", "toolResult", "reasoningContent", "cachePoint"];
/** Fields in which other SDKs keep what a message says. With blank content, the message would be dropped with them. */
const SAYING_FIELDS: [sdk: string | null, name: string][] = [
  [CHAT, "refusal"],
  [CHAT, "audio"],
  [CHAT, "reasoning_content"],
  [CHAT, "reasoning_details"],
  [CHAT, "reasoning"],
  [VERCEL, "experimental_attachments"],
  [null, "thinking"],
  [null, "thinking_blocks"],
  [null, "images"],
  [null, "attachments"],
];
const OWN_BLOCKS = /^(text|image|thinking|redacted_thinking|toolCall|toolUse|functionCall)$/;
/** OpenClaw also reads these as calls, where the reply around them is its own. */
const OTHER_CALLS = /^(tool_use|tool_call|function_call)$/;
/** A call or a result that the engine does not see as one could be parted from its other half. */
const TOOL_TRAFFIC = /tool|function|call|result/i;
/** Other names for the three roles of a conversation. Any further role is the host's own, and passes through. */
const OTHER_ROLES = /^(user|assistant|chatbot|ipython|(tool|function)[-_]?(call|result|response|output)?)$/i;
const LANGCHAIN_ROLES = /^(human|ai)$/;

const named = (sdk: string | null, key: string, value?: unknown): ForeignShape => ({
  sdk,
  sign: typeof value === "string" ? `${key}: ${JSON.stringify(value.slice(0, 40))}` : key,
});

const holdsItems = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

/** Null for a message that the engine can be given. */
export function foreignShapeOf(message: JsonObject): ForeignShape | null {
  const { role, content, parts } = message;
  if (typeof role !== "string") return withoutRole(message);
  const isTurn = role === "user" || role === "assistant";
  if ((isTurn || role === "model" || role === "function") && Array.isArray(parts) && !Array.isArray(content)) {
    return named(objectsOf(parts).some(({ type }) => type) ? VERCEL : GEMINI, "parts");
  }
  if (isTurn) return inFields(message) ?? inBlocks(message);
  if (role === "toolResult") return inBlocks(message);
  if (role === "tool" || role === "function") {
    const isVercel = objectsOf(content).some(({ type }) => type === "tool-result");
    return named(isVercel ? VERCEL : CHAT, "role", role);
  }
  if (LANGCHAIN_ROLES.test(role)) return named(LANGCHAIN, "role", role);
  return OTHER_ROLES.test(role) ? named(null, "role", role) : null;
}

function withoutRole({ type, lc, lc_kwargs: fields, parts }: JsonObject): ForeignShape {
  const sign = t("no role");
  if (lc || fields || /^(human|ai|system|tool)$/.test(String(type))) return { sdk: LANGCHAIN, sign };
  if (/^(reasoning|item_reference|\w+_call(_output)?|mcp_\w+)$/.test(String(type))) {
    return named(RESPONSES, "type", type);
  }
  return { sdk: parts ? GEMINI : null, sign };
}

function inFields(message: JsonObject): ForeignShape | null {
  if (holdsItems(message.tool_calls)) {
    return named(objectsOf(message.tool_calls).some((call) => "args" in call) ? LANGCHAIN : CHAT, "tool_calls");
  }
  if (message.function_call) return named(CHAT, "function_call");
  if (holdsItems(message.toolInvocations)) return named(VERCEL, "toolInvocations");
  if (holdsItems(message.toolCalls)) return named(null, "toolCalls");
  if (message.stopReason || message.__openclaw) return null;
  const field = isBlank(message.content) && SAYING_FIELDS.find(([, name]) => holdsSomething(message[name]));
  if (field) return named(...field);
  return message.content || message.content === "" ? null : { sdk: null, sign: t("no content") };
}

const holdsSomething = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

function isBlank(content: unknown): boolean {
  if (!Array.isArray(content)) return typeof content === "string" ? !content.trim() : !content;
  return content.every((block) => (isObject(block) ? block.type === "text" && isBlank(block.text) : isBlank(block)));
}

function inBlocks({ role, content, stopReason }: JsonObject): ForeignShape | null {
  const blocks = (Array.isArray(content) ? content : [content]).filter(isObject);
  const isOwnReply = stopReason !== undefined;
  for (const block of blocks) {
    const { type } = block;
    if (typeof type !== "string") {
      const key = BEDROCK_KEYS.find((name) => name in block);
      return key ? named(BEDROCK, key) : { sdk: null, sign: t("a block without a type") };
    }
    // A tool may return any block, and its result is kept whatever it holds.
    if (role === "toolResult" || (isOwnReply && OTHER_CALLS.test(type))) continue;
    if (type === "image" && (block.source || block.image))
      return named(block.source ? ANTHROPIC : VERCEL, "type", type);
    if (type === "thinking" && block.signature && !isOwnReply) return named(ANTHROPIC, "signature");
    if (OWN_BLOCKS.test(type)) continue;
    const sdk = type === "file" ? (block.file ? CHAT : VERCEL) : BLOCK_TYPES.find(([, types]) => types.test(type))?.[0];
    if (sdk || TOOL_TRAFFIC.test(type) || !blocks.some(keepsMessage)) return named(sdk ?? null, "type", type);
  }
  return null;
}

/** Whether a block stops its message from counting as blank, whatever the release does with thinking. */
const keepsMessage = ({ type, text }: JsonObject): boolean =>
  type === "image" || type === "toolCall" || (type === "text" && typeof text === "string" && text.trim() !== "");
