import { VariantCache, type PromptItem, type Variant } from "../engine";
import { blocksOf, type Message } from "../transcript/message";
import type { JsonObject } from "../util/json";
import type { Feed } from "./feed";
import { checkMessage } from "./formats";
import { INSTRUCTIONS, type Change, type Format } from "./formats/format";
import { isEqual, snapshotOf } from "./plain-data";
import { SdkEntries } from "./sdk-entries";

/** One of the caller's messages. */
interface Given {
  original: JsonObject;
  content: unknown;
  /** As it was when it was read. */
  snapshot: JsonObject;
  read: Message[];
  /** The index of its first entry. The items of one reply share an entry. */
  first: number;
  /** Set once the engine has changed it. From then on it is compared in full at every call, as a copy of it goes out. */
  sent: Sent | null;
}

interface Sent {
  /** One of each for every message in `read`. */
  variants: Variant[];
  changes: Change[];
  /** Null until it has been written from the latest original. */
  message: JsonObject | null;
}

/** An SDK's messages. They are never repaired, so a prompt has one item for each entry, in the same place. */
export class SdkFeed implements Feed {
  private readonly made = new SdkEntries();
  readonly entries = this.made.list;
  readonly variants = new VariantCache(this.made.messageOf);
  private readonly fed: Given[] = [];
  /** By entry, the index of the first message that it comes from. */
  private readonly owners: number[] = [];

  /** Unless `comparesAll`, a message that is the same object with the same content is taken to be unchanged. */
  constructor(
    private readonly format: Format,
    private readonly comparesAll = false,
  ) {}

  follow(history: readonly object[], now: number): number {
    const { fed, format, made, owners } = this;
    const messages = history as readonly JsonObject[];
    let known = this.countKnown(messages);
    const added = messages.slice(known).map((message, i) => this.read(message, known + i));
    // A reply that gains or loses an item is made anew.
    const cutsReply = (): boolean => isReply(fed[known - 1]) && (isReply(fed[known]) || isReply(added[0]));
    while (format.splitsReplies && cutsReply()) added.unshift(fed[--known]);

    const kept = fed[known]?.first ?? owners.length;
    made.truncate(kept);
    owners.length = kept;
    fed.length = known;
    for (const group of groupsOf(added, format)) {
      for (const message of messagesIn(group.map(({ read }) => read))) {
        made.add(message, now);
        owners.push(fed.length);
      }
      const first = owners.length - group[0].read.length;
      for (const given of group) fed.push(Object.assign(given, { first }));
    }
    return kept;
  }

  messagesOf(items: readonly PromptItem[], history: readonly object[]): object[] {
    const { fed, owners } = this;
    const messages: (object | null)[] = history.slice();
    let dropsAny = false;
    for (let position = 0; position < items.length; position++) {
      if (items[position].sent.edit === null) continue;
      const { first, read } = fed[owners[position]];
      position = first + read.length - 1;
      const isDropped = items[position].sent.state === "dropped";
      dropsAny ||= isDropped;
      for (let index = owners[position]; index < fed.length && fed[index].first === first; index++) {
        if (!isDropped) messages[index] = this.write(fed[index], items);
        else if (read[0] !== INSTRUCTIONS) messages[index] = null;
      }
    }
    return dropsAny ? messages.filter((message) => message !== null) : (messages as object[]);
  }

  private countKnown(history: readonly JsonObject[]): number {
    const { fed } = this;
    const limit = Math.min(fed.length, history.length);
    // Programs add to their last message in place.
    const trusted = this.comparesAll ? 0 : fed.length - 1;
    for (let index = 0; index < limit; index++) {
      const given = fed[index];
      const message = history[index];
      const isKept = given.original === message && given.sent === null && index < trusted;
      if (!(isKept && given.content === contentOf(message)) && !this.takesFor(given, message, index)) return index;
    }
    return limit;
  }

  /** A message that differs only in what the engine does not see, such as a cache mark, is still the same one. */
  private takesFor(given: Given, message: JsonObject, index: number): boolean {
    // The AI SDK 7 hands what one step sent to the next as its history.
    if (message && given.sent?.message === message) return true;
    const isCopy = isEqual(given.snapshot, message);
    if (!isCopy) {
      const { snapshot, read } = this.read(message, index);
      if (!isEqual(given.read, read)) return false;
      given.snapshot = snapshot;
    }
    if (given.sent && !(isCopy && given.original === message)) given.sent.message = null;
    given.original = message;
    given.content = contentOf(message);
    return true;
  }

  private read(message: unknown, index: number): Given {
    checkMessage(message, index, this.format);
    const snapshot = snapshotOf(message);
    const read = this.format.read(snapshot);
    return { original: message, content: contentOf(message), snapshot, read, first: 0, sent: null };
  }

  private write(given: Given, items: readonly PromptItem[]): JsonObject {
    const { first, read, original } = given;
    // Should it have been changed in place, the engine's text is out of date. The next call reads it again.
    const isOutdated = given.sent === null && !isEqual(given.snapshot, original) && !this.takesFor(given, original, 0);
    const sent = (given.sent ??= { variants: [], changes: [], message: null });
    if (isOutdated) return original;
    for (let i = 0; i < read.length; i++) {
      const variant = items[first + i].sent;
      if (sent.variants[i] === variant) continue;
      sent.variants[i] = variant;
      sent.changes[i] = this.changeOf(variant);
      sent.message = null;
    }
    return (sent.message ??= this.format.write(original, sent.changes));
  }

  private changeOf(variant: Variant): Change {
    if (variant.state === "dropped") return "dropped";
    if (!variant.edit) return "same";
    return { blocks: this.variants.render(variant), isCleared: variant.state === "hard-cleared" };
  }
}

const contentOf = (message: JsonObject): unknown => message.content ?? message.output;
const isReply = (given: { read: Message[] } | undefined): boolean => given?.read[0].role === "assistant";

/** Each message alone, except that the items of one reply stay together. */
export function groupsOf<T extends { read: Message[] }>(messages: readonly T[], format: Format): T[][] {
  const groups: T[][] = [];
  messages.forEach((message, index) => {
    if (format.splitsReplies && isReply(message) && isReply(messages[index - 1])) groups.at(-1)!.push(message);
    else groups.push([message]);
  });
  return groups;
}

/** What the engine sees in a group, given what was read of each of its messages. */
export const messagesIn = (group: readonly Message[][]): Message[] =>
  group.length === 1 ? group[0] : [{ role: "assistant", content: group.flat().flatMap(blocksOf) }];
