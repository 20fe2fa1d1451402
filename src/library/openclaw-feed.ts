import { isDeepStrictEqual } from "node:util";
import { looseEntry, mergeNeighbours, VariantCache, type PromptItem, type Variant } from "../engine";
import { blocksOf, isSystem, type Message } from "../transcript/message";
import type { Entry } from "../transcript/model";
import type { Feed } from "./feed";
import { readHistory } from "./history";

/** A message as the caller passed it, to notice when it is replaced. */
interface Given {
  original: object;
  content: unknown;
  message: Message;
}

/** Messages in the engine's own shape, which go out with OpenClaw's repairs. */
export class OpenClawFeed implements Feed {
  readonly entries: Entry[] = [];
  readonly variants = new VariantCache((entry) => this.givenOf.get(entry)!.message);
  private readonly fed: Given[] = [];
  private readonly givenOf = new WeakMap<Entry, Given>();
  private readonly editedMessages = new WeakMap<Variant, object>();

  follow(history: readonly object[]): number {
    const { fed, entries } = this;
    let known = 0;
    const limit = Math.min(fed.length, history.length);
    const copies: number[] = [];
    for (; known < limit && isSame(fed[known], history[known]); known++) {
      if (fed[known].original !== history[known]) copies.push(known);
    }
    const added = readHistory(history, known);
    for (const index of copies) Object.assign(fed[index], givenAs(history[index], readHistory([history[index]])[0]));
    fed.length = entries.length = known;
    for (let index = known; index < history.length; index++) {
      const given = givenAs(history[index], added[index - known]);
      const entry = looseEntry(index, given.message);
      this.givenOf.set(entry, given);
      fed.push(given);
      entries.push(entry);
    }
    return known;
  }

  messagesOf(items: readonly PromptItem[]): object[] {
    return mergeNeighbours(items, joinsPrevious, this.messageOf, (earlier, later) => ({
      ...later,
      content: readHistory([earlier, later]).flatMap(blocksOf),
    }));
  }

  private readonly messageOf = ({ sent, source }: PromptItem): object | null => {
    const { variants, editedMessages } = this;
    const { entry } = source.variant;
    const original = entry.index < 0 ? variants.messageOf(entry) : this.fed[entry.index].original;
    if (sent.state === "dropped") return isSystem(original as Message) ? original : null;
    if (!sent.edit) return original;
    let edited = editedMessages.get(sent);
    if (!edited) editedMessages.set(sent, (edited = { ...original, content: variants.render(sent) }));
    return edited;
  };
}

const joinsPrevious = ({ source }: PromptItem): boolean => source.joinsPrevious;
const contentOf = (message: object): unknown => (message as { content?: unknown }).content;

/** Whether a message is the one given before. An equal copy is, and takes the place of the original. */
function isSame(given: Given, message: object): boolean {
  if (given.original === message) return given.content === contentOf(message);
  return given.content === contentOf(given.original) && isDeepStrictEqual(given.original, message);
}

/** The engine is shown nothing of a message whose role is the host's own, so that no rule edits it. */
function givenAs(original: object, message: Message): Given {
  const { role } = original as { role: string };
  const isHostsOwn = message.role === "custom" && role !== "custom" && role !== "hookMessage";
  return { original, content: contentOf(original), message: isHostsOwn ? { role: "custom" } : message };
}
