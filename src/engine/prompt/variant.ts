import { factsOf, resultKey, type Facts } from "../../transcript/facts";
import { attachedImages, blocksOf, type Block, type Message } from "../../transcript/message";
import type { Entry } from "../../transcript/model";
import type { EditCause, State } from "../types";
import { assemble, type Outline } from "./pieces";
import { traceChanges, type Trace } from "./trace";

/** One way to change a message's content. */
export interface Edit {
  /** Names the edit and its parameters: equal keys make equal changes. */
  key: string;
  /** Null for a repair that leaves the message "intact", such as dropping unsigned thinking. */
  cause: EditCause | null;
  /** The facts afterwards (the same object for no change), or null if only the text can tell. */
  predict(facts: Facts): Facts | null;
  /** The content afterwards, or the same array for no change. */
  apply(blocks: Block[], message: Message): Block[];
  /** The same content, with what each text was made from. An edit that keeps or replaces whole blocks needs none. */
  outline?(blocks: Block[], message: Message): Outline;
}

/** An edit that keeps parts of a text. What it sends is assembled from its outline, so the two cannot disagree. */
export const splicingEdit = ({ key, cause, predict, outline }: Required<Omit<Edit, "apply">>): Edit => ({
  key,
  cause,
  predict,
  apply: (blocks, message) => assemble(outline(blocks, message)),
  outline,
});

/** A message's content after some edits. It holds sizes only; `VariantCache.render` produces the text. */
export interface Variant {
  readonly entry: Entry;
  /** The entry's index, kept here so that a replay never has to load the entry. */
  readonly index: number;
  readonly facts: Facts;
  readonly state: State;
  readonly cause: EditCause | null;
  /** The keys of its edits, in order. Empty for the stored content. */
  readonly path: string;
  readonly source: Variant | null;
  readonly edit: Edit | null;
  /** The variants that were made from this one, as a linked list. */
  derived: Derivation | null;
  /** See `keyOf`. */
  key: string | null;
}

interface Derivation {
  edit: Edit;
  result: Variant;
  next: Derivation | null;
}

const STATE_AFTER: Record<EditCause, State> = {
  "soft-trim": "soft-trimmed",
  "hard-clear": "hard-cleared",
  "round-image": "image-replaced",
  cleanup: "image-replaced",
  "result-cap": "truncated",
  "result-budget": "truncated",
  "context-guard": "truncated",
  "result-trimming": "truncated",
  "history-limit": "dropped",
  "history-strategy": "dropped",
};

export const sameVariant = (a: Variant, b: Variant): boolean => a === b || (a.entry === b.entry && a.path === b.path);

/** A result's key. It is kept, since each compaction and restart asks for that of every result that stays. */
export const keyOf = (result: Variant): string => (result.key ??= resultKey(result.facts));

/** Facts of a message whose content has become this much narrow text. */
export const asText = (facts: Facts, textLength: number, textBlocks = 1): Facts => ({
  ...facts,
  textLength,
  textBlocks,
  extraWeight: null,
  images: 0,
  attachedImages: 0,
});

/** Derives variants and remembers them, so that a transcript's text is read once however many previews are run. */
export class VariantCache {
  private readonly stored: (Variant | undefined)[] = [];
  private readonly madeUp = new WeakMap<Entry, Message>();
  private readonly detailsLengths = new WeakMap<Entry, number>();
  /** The text of the latest variant is kept, since a result is often cut again and again, each time from there. */
  private lastRendered: { variant: Variant; message: Message; blocks: Block[] } | null = null;

  constructor(public readMessage: (entry: Entry) => Message) {}

  /** The entry's content as stored. */
  of(entry: Entry): Variant {
    const known = this.stored[entry.index];
    if (known?.entry === entry) return known;
    while (this.stored.length < entry.index) this.stored.push(undefined);
    return (this.stored[entry.index] = storedVariant(entry));
  }

  /** A message that is in no transcript. Its entry has the index -1. */
  makeUp(message: Message): Variant {
    const entry = looseEntry(-1, message);
    this.madeUp.set(entry, message);
    return storedVariant(entry);
  }

  messageOf(entry: Entry): Message {
    return entry.index < 0 ? this.madeUp.get(entry)! : this.readMessage(entry);
  }

  /** Length of a result's `details` as JSON, which only the old context guard counts. */
  detailsLength(entry: Entry): number {
    let length = this.detailsLengths.get(entry);
    if (length === undefined) {
      const { details } = this.messageOf(entry);
      length = (typeof details === "string" ? details : JSON.stringify(details)).length;
      this.detailsLengths.set(entry, length);
    }
    return length;
  }

  derive(source: Variant, edit: Edit): Variant {
    // Only one derivation is kept for each cause, so that trying setting after setting does not pile them up.
    let known = source.derived;
    while (known && (known.edit.cause !== edit.cause || (!edit.cause && known.edit.key !== edit.key)))
      known = known.next;
    if (known?.edit.key === edit.key) return known.result;

    const predicted = edit.predict(source.facts);
    if (predicted === source.facts) return source;
    const result = predicted ? editedVariant(source, edit, predicted) : this.deriveFromText(source, edit);
    if (known) Object.assign(known, { edit, result });
    else source.derived = { edit, result, next: source.derived };
    return result;
  }

  render(variant: Variant): Block[] {
    return this.rendered(variant).blocks;
  }

  /** A variant's content beside the stored one, with what its edits kept and put in. */
  trace(variant: Variant): Trace {
    const edits: Edit[] = [];
    for (let step = variant; step.source; step = step.source) edits.unshift(step.edit!);
    const message = this.messageOf(variant.entry);
    const changes = edits.map((edit) => edit.outline ?? edit.apply);
    return traceChanges(storedBlocks(message, variant.entry.facts!), changes, message);
  }

  private deriveFromText(source: Variant, edit: Edit): Variant {
    const { message, blocks } = this.rendered(source);
    const content = edit.apply(blocks, message);
    if (content === blocks) return source;
    const variant = editedVariant(source, edit, factsOf({ ...message, content, __openclaw: undefined }));
    this.lastRendered = { variant, message, blocks: content };
    return variant;
  }

  private rendered(variant: Variant): { message: Message; blocks: Block[] } {
    const edits: Edit[] = [];
    let start: Variant | null = variant;
    for (; start && start !== this.lastRendered?.variant; start = start.source) if (start.edit) edits.push(start.edit);
    const message = start ? this.lastRendered!.message : this.messageOf(variant.entry);
    let blocks = start ? this.lastRendered!.blocks : storedBlocks(message, variant.entry.facts!);
    for (const edit of edits.reverse()) blocks = edit.apply(blocks, message);
    this.lastRendered = { variant, message, blocks };
    return this.lastRendered;
  }
}

/** An entry for a message that no file holds. */
export function looseEntry(index: number, message: Message): Entry {
  const facts = factsOf(message);
  const storedAt = facts.timestamp;
  return { index, id: "", parent: -1, detached: false, storedAt, line: 0, offset: 0, bytes: 0, facts, event: null };
}

function storedVariant(entry: Entry): Variant {
  return {
    entry,
    index: entry.index,
    facts: entry.facts!,
    state: "intact",
    cause: null,
    path: "",
    source: null,
    edit: null,
    derived: null,
    key: null,
  };
}

function editedVariant(source: Variant, edit: Edit, facts: Facts): Variant {
  const cause = edit.cause === "cleanup" ? (source.cause ?? edit.cause) : (edit.cause ?? source.cause);
  const path = source.path ? `${source.path}>${edit.key}` : edit.key;
  return {
    entry: source.entry,
    index: source.index,
    facts,
    state: cause ? STATE_AFTER[cause] : "intact",
    cause,
    path,
    source,
    edit,
    derived: null,
    key: null,
  };
}

function storedBlocks(message: Message, facts: Facts): Block[] {
  const blocks = blocksOf(message);
  if (facts.attachedImages === 0) return blocks;
  return [...blocks, ...attachedImages(message).map((file): Block => ({ type: "image", mimeType: file.contentType }))];
}
