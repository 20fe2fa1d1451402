import { factsOf, type Facts } from "../transcript/facts";
import { attachedImages, blocksOf, type Block, type Message } from "../transcript/message";
import type { Entry } from "../transcript/model";
import type { Rule, State } from "./outcome";

/** One way to change a message's content. */
export interface Edit {
  /** Names the edit and its parameters: equal keys make equal changes. */
  key: string;
  /** Null for a repair that leaves the message "intact", such as dropping unsigned thinking. */
  rule: Rule | null;
  /** The facts afterwards (the same object for no change), or null if only the text can tell. */
  predict(facts: Facts): Facts | null;
  /** Returns the same array for no change. */
  apply(blocks: Block[], message: Message): Block[];
}

/** A message's content after some edits. It holds sizes only; `Forms.render` produces the text. */
export interface Form {
  readonly entry: Entry;
  /** The entry's index, kept here so that a replay never has to load the entry. */
  readonly index: number;
  readonly facts: Facts;
  readonly state: State;
  readonly rule: Rule | null;
  /** The keys of its edits, in order. Empty for the stored content. */
  readonly path: string;
  readonly source: Form | null;
  readonly edit: Edit | null;
  derived: Derivation | null;
}

interface Derivation {
  edit: Edit;
  result: Form;
  next: Derivation | null;
}

const STATE_AFTER: Record<Rule, State> = {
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

export const sameForm = (a: Form, b: Form): boolean => a === b || (a.entry === b.entry && a.path === b.path);

/** Facts of a message whose content has become this much narrow text. */
export const asText = (facts: Facts, textLength: number, textBlocks = 1): Facts => ({
  ...facts,
  textLength,
  textBlocks,
  extraWeight: null,
  images: 0,
  attachedImages: 0,
});

/** Derives forms and remembers them, so that a transcript's text is read once however many previews are run. */
export class Forms {
  private readonly stored: (Form | undefined)[] = [];
  private readonly madeUp = new WeakMap<Entry, Message>();
  private readonly detailsLengths = new WeakMap<Entry, number>();
  /** A result is often cut again and again, each time from its last form. */
  private lastRendered: { form: Form; message: Message; blocks: Block[] } | null = null;

  constructor(public readMessage: (entry: Entry) => Message) {}

  /** The entry's content as stored. */
  of(entry: Entry): Form {
    const known = this.stored[entry.index];
    if (known?.entry === entry) return known;
    while (this.stored.length < entry.index) this.stored.push(undefined);
    return (this.stored[entry.index] = storedForm(entry));
  }

  /** A message that is in no transcript. Its entry has the index -1. */
  makeUp(message: Message): Form {
    const entry = looseEntry(-1, message);
    this.madeUp.set(entry, message);
    return storedForm(entry);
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

  derive(source: Form, edit: Edit): Form {
    // One derivation per rule, so that trying setting after setting does not pile them up.
    let known = source.derived;
    while (known && (known.edit.rule !== edit.rule || (!edit.rule && known.edit.key !== edit.key))) known = known.next;
    if (known?.edit.key === edit.key) return known.result;

    const predicted = edit.predict(source.facts);
    if (predicted === source.facts) return source;
    const result = predicted ? editedForm(source, edit, predicted) : this.deriveFromText(source, edit);
    if (known) Object.assign(known, { edit, result });
    else source.derived = { edit, result, next: source.derived };
    return result;
  }

  render(form: Form): Block[] {
    return this.rendered(form).blocks;
  }

  private deriveFromText(source: Form, edit: Edit): Form {
    const { message, blocks } = this.rendered(source);
    const content = edit.apply(blocks, message);
    if (content === blocks) return source;
    const form = editedForm(source, edit, factsOf({ ...message, content, __openclaw: undefined }));
    this.lastRendered = { form, message, blocks: content };
    return form;
  }

  private rendered(form: Form): { message: Message; blocks: Block[] } {
    const edits: Edit[] = [];
    let start: Form | null = form;
    for (; start && start !== this.lastRendered?.form; start = start.source) if (start.edit) edits.push(start.edit);
    const message = start ? this.lastRendered!.message : this.messageOf(form.entry);
    let blocks = start ? this.lastRendered!.blocks : storedBlocks(message, form.entry.facts!);
    for (const edit of edits.reverse()) blocks = edit.apply(blocks, message);
    this.lastRendered = { form, message, blocks };
    return this.lastRendered;
  }
}

/** An entry for a message that no file holds. */
export function looseEntry(index: number, message: Message): Entry {
  const facts = factsOf(message);
  const storedAt = facts.timestamp;
  return { index, id: "", parent: -1, detached: false, storedAt, line: 0, offset: 0, bytes: 0, facts, event: null };
}

function storedForm(entry: Entry): Form {
  return {
    entry,
    index: entry.index,
    facts: entry.facts!,
    state: "intact",
    rule: null,
    path: "",
    source: null,
    edit: null,
    derived: null,
  };
}

function editedForm(source: Form, edit: Edit, facts: Facts): Form {
  const rule = edit.rule === "cleanup" ? (source.rule ?? edit.rule) : (edit.rule ?? source.rule);
  const path = source.path ? `${source.path}>${edit.key}` : edit.key;
  return {
    entry: source.entry,
    index: source.index,
    facts,
    state: rule ? STATE_AFTER[rule] : "intact",
    rule,
    path,
    source,
    edit,
    derived: null,
  };
}

function storedBlocks(message: Message, facts: Facts): Block[] {
  const blocks = blocksOf(message);
  if (facts.attachedImages === 0) return blocks;
  return [...blocks, ...attachedImages(message).map((file): Block => ({ type: "image", mimeType: file.contentType }))];
}
