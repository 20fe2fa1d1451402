import { has, Trait, type Facts } from "../../transcript/facts";
import type { Block } from "../../transcript/message";
import type { Pipeline } from "../pipeline";
import { isByRound } from "../prompt/divergence";
import type { Variant } from "../prompt/variant";
import { charsOf, imagesOf } from "../size";
import type { Protection, SentEntry, SentHistory, SentMessage } from "../types";
import type { SentLog } from "./sent-log";

export class LoggedHistory implements SentHistory {
  readonly length: number;
  private readonly sendings: Int32Array;

  constructor(
    private readonly record: SentLog,
    private readonly pipeline: Pipeline,
    private readonly request: number,
  ) {
    this.sendings = record.sendingsOf(request);
    this.length = this.sendings.length;
  }

  at(position: number): SentEntry {
    const { entry, index, facts, state, cause, source } = this.variantAt(position);
    const stored = source ? entry.facts! : facts;
    return {
      entry: index < 0 ? null : entry,
      role: facts.role,
      toolName: facts.toolName,
      state,
      cause,
      protection: facts.role === "toolResult" && state !== "dropped" ? this.protectionAt(position, stored) : null,
      recorded: this.record.followedSnapshot[this.request] === 1 && isByRound(cause),
      storedChars: charsOf(stored),
      sentChars: charsOf(facts),
      storedImages: imagesOf(stored),
      sentImages: imagesOf(facts),
    };
  }

  contentAt(position: number): Block[] {
    return this.pipeline.variants.render(this.variantAt(position));
  }

  differencesFrom(other: this): number[] {
    const { heads, tails, followedSnapshot } = this.record;
    const [own, theirs] = [this.request, other.request];
    const shared = followedSnapshot[own] === followedSnapshot[theirs] ? other.length : 0;
    const positions: number[] = [];
    for (let position = 0; position < this.length; position++) {
      const isSame =
        position < shared &&
        this.sendings[position] === other.sendings[position] &&
        position < heads[own] === position < heads[theirs] &&
        position < tails[own] === position < tails[theirs];
      if (!isSame) positions.push(position);
    }
    return positions;
  }

  messages(): SentMessage[] {
    const messages: SentMessage[] = [];
    this.sendings.forEach((sending, position) => {
      const { entry, role, state } = this.at(position);
      if (state === "dropped") return;
      const message: SentMessage = { entryId: entry?.id ?? null, role, state, content: this.contentAt(position) };
      if (this.record.joinsPrevious(sending)) {
        const earlier = messages.pop()!;
        message.content = [...earlier.content, ...message.content];
        if (state === "intact") message.state = earlier.state;
      }
      if (role === "toolResult") {
        const facts = this.variantAt(position).entry.facts!;
        Object.assign(message, {
          toolCallId: facts.toolCallId,
          toolName: facts.toolName,
          isError: has(facts, Trait.error),
        });
      }
      messages.push(message);
    });
    return messages;
  }

  private variantAt(position: number): Variant {
    return this.record.variants[this.sendings[position]];
  }

  private protectionAt(position: number, stored: Facts): Protection | null {
    const { record, request } = this;
    if (record.lostMark(this.sendings[position])) return "projection-lost";
    if (position < record.heads[request]) return "head";
    return position >= record.tails[request] ? "tail" : this.pipeline.exemption(stored);
  }
}
