import { isObject, objectOf, objectsOf, parseObject, stringOf, timeOf, type JsonObject } from "../util/json";
import { textBlock, type Message, type Role } from "./message";

const ROLES = new Map<unknown, Role>([
  ["user", "user"],
  ["assistant", "assistant"],
  ["toolResult", "toolResult"],
  ["custom", "custom"],
  ["hookMessage", "custom"],
  ["bashExecution", "bashExecution"],
  ["compactionSummary", "compactionSummary"],
  ["branchSummary", "branchSummary"],
]);

const STOP_REASONS = new Map<unknown, string>([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["tool_use", "toolUse"],
  ["tool_calls", "toolUse"],
  ["max_tokens", "length"],
]);

/**
 * Gives a stored message the types that `Message` promises, or returns null if it is no message.
 * The input is never changed, and is itself returned when it is in order. Unknown fields and blocks pass through.
 */
export function normaliseMessage(raw: unknown): Message | null {
  if (!isObject(raw)) return null;
  const role = ROLES.get(raw.role);
  if (!role) return null;
  let message = withField(raw, "role", raw.role, role);
  message = withField(message, "content", raw.content, normaliseContent(raw.content, role));
  if (raw.timestamp !== 0) message = withField(message, "timestamp", raw.timestamp, timeOf(raw.timestamp) || undefined);
  message = withString(message, "provider", raw.provider);
  message = withString(message, "model", raw.model);
  message = withString(message, "api", raw.api);
  message = withString(message, "toolCallId", raw.toolCallId);
  message = withString(message, "toolName", raw.toolName);
  message = withString(message, "summary", raw.summary);
  message = withString(message, "customType", raw.customType);
  if (role === "assistant") {
    const reason = raw.stopReason ?? raw.stop_reason;
    message = withField(message, "stopReason", raw.stopReason, STOP_REASONS.get(reason) ?? optionalString(reason));
  } else if (role === "bashExecution") {
    message = withField(message, "command", raw.command, stringOf(raw.command));
    message = withField(message, "output", raw.output, stringOf(raw.output));
  }
  message = withField(message, "__openclaw", raw.__openclaw, normaliseMetadata(raw.__openclaw));
  return message as unknown as Message;
}

/** Callers pass the stored value, since reading it here by a variable key is several times slower. */
function withField(object: JsonObject, key: string, stored: unknown, wanted: unknown): JsonObject {
  if (stored === wanted) return object;
  const changed = { ...object, [key]: wanted };
  if (wanted === undefined) delete changed[key];
  return changed;
}

const optionalString = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

const withString = (object: JsonObject, key: string, stored: unknown): JsonObject =>
  withField(object, key, stored, optionalString(stored));

function normaliseContent(content: unknown, role: Role): unknown {
  if (Array.isArray(content)) return normaliseItems(content, (block) => normaliseBlock(block, role));
  const needsBlocks = role === "assistant" || role === "toolResult";
  if (typeof content === "string" && !needsBlocks) return content;
  const block = normaliseBlock(content, role);
  return block ? [block] : needsBlocks ? [] : undefined;
}

/** Maps a list and drops its nulls, without a copy if that changes nothing. */
function normaliseItems(items: unknown[], normalise: (item: unknown) => object | null): unknown[] {
  let changed: unknown[] | null = null;
  for (let i = 0; i < items.length; i++) {
    const item = normalise(items[i]);
    if (!item || item !== items[i]) changed ??= items.slice(0, i);
    if (item) changed?.push(item);
  }
  return changed ?? items;
}

function normaliseBlock(block: unknown, role: Role): object | null {
  if (typeof block === "string") return textBlock(block);
  if (!isObject(block)) return null;
  switch (block.type) {
    case undefined:
      return typeof block.text === "string" ? { ...block, type: "text" } : null;
    case "text":
      if (typeof block.text === "string") return block;
      // OpenClaw measures and trims a malformed block as its JSON, except in a reply.
      return { ...block, text: role === "assistant" ? "" : JSON.stringify(block) };
    case "image":
      return normaliseImage(block);
    case "thinking":
    case "redacted_thinking":
      return normaliseThinking(block);
    case "toolCall":
    case "toolUse":
    case "tool_use":
    case "tool_call":
    case "functionCall":
    case "function_call":
      return normaliseCall(block);
    default:
      return typeof block.type === "string" ? block : null;
  }
}

function normaliseImage(block: JsonObject): JsonObject {
  const { data, media_type: mimeType } = objectOf(block.source);
  if (typeof data === "string") return { type: "image", data, mimeType: optionalString(mimeType) };
  return withString(withString(block, "data", block.data), "mimeType", block.mimeType);
}

function normaliseThinking(block: JsonObject): JsonObject {
  const signature = optionalString(block.thinkingSignature ?? block.signature);
  const signed = withField(block, "thinkingSignature", block.thinkingSignature, signature);
  return withString(withString(signed, "thinking", block.thinking), "data", block.data);
}

function normaliseCall(block: JsonObject): JsonObject {
  const { type, id, name } = block;
  if (type === "toolCall" && typeof id === "string" && typeof name === "string" && block.input === undefined) {
    return block;
  }
  const { input, ...rest } = block;
  const given = block.arguments ?? input;
  const args = typeof given === "string" ? (parseObject(given) ?? given) : given;
  return { ...rest, type: "toolCall", id: stringOf(id), name: stringOf(name), arguments: args };
}

function normaliseMetadata(metadata: unknown): JsonObject | undefined {
  if (!isObject(metadata)) return undefined;
  const { media } = metadata;
  if (media === undefined) return metadata;
  const files = Array.isArray(media) ? normaliseItems(media, normaliseAttachment) : objectsOf(media);
  return withField(metadata, "media", media, files);
}

function normaliseAttachment(file: unknown): JsonObject | null {
  if (!isObject(file)) return null;
  return ["path", "url", "kind", "contentType"].reduce((result, key) => withString(result, key, file[key]), file);
}
