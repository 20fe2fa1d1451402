import type { PromptItem, VariantCache } from "../engine";
import type { Message } from "../transcript/message";
import type { Entry } from "../transcript/model";

/** Stands between a program's history and the engine: it notices what is new, and turns a prompt back into messages. */
export interface Feed {
  /** What the engine is told, in order. */
  readonly entries: readonly Entry[];
  readonly variants: VariantCache;
  /** Brings `entries` up to date, and returns how many stayed. A history that it refuses changes nothing. */
  follow(history: readonly object[], now: number): number;
  /** What to send for the history that was followed last. */
  messagesOf(items: readonly PromptItem[], history: readonly object[]): object[];
}

export const messageAt = ({ entries, variants }: Feed, index: number): Message => variants.messageOf(entries[index]);
