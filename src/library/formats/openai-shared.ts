// What OpenAI's two protocols have in common.
import type { ToolCallBlock } from "../../transcript/message";
import { amountOf, objectOf, parseObject, stringOf, type JsonObject } from "../../util/json";

/** A function's arguments are JSON text, and a custom tool's input is any text. */
export function callBlock(id: unknown, call: JsonObject): ToolCallBlock {
  const given = call.arguments ?? call.input ?? call.action ?? call.operation;
  const args = typeof given === "string" ? (parseObject(given) ?? given) : given;
  return { type: "toolCall", id: stringOf(id), name: stringOf(call.name), arguments: args };
}

/** OpenAI counts cached tokens inside the input, and the session format apart from it. */
export function usageOf(input: unknown, details: unknown, output: unknown): JsonObject | undefined {
  if (typeof input !== "number") return undefined;
  const cacheRead = amountOf(objectOf(details).cached_tokens) ?? 0;
  const cacheWrite = amountOf(objectOf(details).cache_write_tokens) ?? 0;
  return { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}
