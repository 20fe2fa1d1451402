import { createHash } from "node:crypto";
import { looseEntry } from "../engine";
import { blocksOf, type Message } from "../transcript/message";
import type { Entry } from "../transcript/model";

/** The engine's entries for an SDK's messages, with what those lack: times, tool names, and keys that tell results apart. */
export class SdkEntries {
  readonly list: Entry[] = [];
  private readonly messages = new WeakMap<Entry, Message>();
  /** How many results have each call id and content. */
  private readonly counts = new Map<string, number>();

  readonly messageOf = (entry: Entry): Message => this.messages.get(entry)!;

  /** A user message is as old as the call that first held it. Results get no time, since it is part of their key. */
  add(message: Message, now: number): void {
    const { list } = this;
    const isResult = message.role === "toolResult";
    let whole = message.role === "user" ? { ...message, timestamp: now } : message;
    if (isResult) whole = { ...message, toolName: message.toolName || this.toolCalled(message.toolCallId!) };
    const entry = looseEntry(list.length, isResult ? { ...whole, toolCallId: this.keyOf(message) } : whole);
    this.messages.set(entry, whole);
    list.push(entry);
  }

  truncate(length: number): void {
    for (const { facts } of this.list.splice(length)) {
      if (facts!.role !== "toolResult") continue;
      const name = facts!.toolCallId.slice(0, facts!.toolCallId.lastIndexOf("#"));
      const left = this.counts.get(name)! - 1;
      if (left > 0) this.counts.set(name, left);
      else this.counts.delete(name);
    }
  }

  /** What was done to a result follows its key when the history is edited or restored, and some models repeat ids. */
  private keyOf(result: Message): string {
    const hash = createHash("sha256");
    for (const block of blocksOf(result)) hash.update(block.type === "text" ? block.text : block.type).update("\0");
    const name = `${result.toolCallId}#${hash.digest("base64url").slice(0, 12)}`;
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    return `${name}#${count}`;
  }

  private toolCalled(id: string): string {
    const { list } = this;
    for (let index = list.length - 1; index >= 0; index--) {
      const call = list[index].facts!.calls.find((each) => each.id === id);
      if (call) return call.name;
    }
    return "";
  }
}
