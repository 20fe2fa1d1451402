import { has, Trait, type Facts } from "../../transcript/facts";
import type { Block } from "../../transcript/message";
import type { Pipeline } from "../pipeline";
import { isByRound } from "../prompt/divergence";
import { mergeNeighbours } from "../prompt/merge";
import type { Trace } from "../prompt/trace";
import type { Variant } from "../prompt/variant";
import { charsOf, imagesOf } from "../size";
import type { Protection } from "../types";
import type { SentLog } from "./sent-log";
import type { SentEntry, SentHistory, SentMessage } from "./types";

export class LoggedHistory implements SentHistory {
  readonly length: number;
  private readonly sendings: Int32Array;

  constructor(
    private readonly log: SentLog,
    private readonly pipeline: Pipeline,
    private readonly request: number,
  ) {
    this.sendings = log.sendingsOf(request);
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
      recorded: this.log.followedSnapshot[this.request] === 1 && isByRound(cause),
      storedChars: charsOf(stored),
      sentChars: charsOf(facts),
      storedImages: imagesOf(stored),
      sentImages: imagesOf(facts),
    };
  }

  contentAt(position: number): Block[] {
    return this.pipeline.variants.render(this.variantAt(position));
  }

  traceAt(position: number): Trace {
    return this.pipeline.variants.trace(this.variantAt(position));
  }

  differencesFrom(other: this): number[] {
    const { heads, tails, followedSnapshot } = this.log;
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
    return mergeNeighbours(
      this.sendings,
      (sending) => this.log.joinsPrevious(sending),
      (_, position) => this.messageAt(position),
      (earlier, later) => ({
        ...later,
        state: later.state === "intact" ? earlier.state : later.state,
        content: [...earlier.content, ...later.content],
      }),
    );
  }

  private messageAt(position: number): SentMessage | null {
    const { entry, index, state } = this.variantAt(position);
    if (state === "dropped") return null;
    const facts = entry.facts!;
    const { role, toolCallId, toolName } = facts;
    const message = { entryId: index < 0 ? null : entry.id, role, state, content: this.contentAt(position) };
    return role === "toolResult" ? { ...message, toolCallId, toolName, isError: has(facts, Trait.error) } : message;
  }

  private variantAt(position: number): Variant {
    return this.log.variants[this.sendings[position]];
  }

  private protectionAt(position: number, stored: Facts): Protection | null {
    const { log, request } = this;
    if (log.lostMark(this.sendings[position])) return "projection-lost";
    if (position < log.heads[request]) return "head";
    return position >= log.tails[request] ? "tail" : this.pipeline.exemption(stored);
  }
}
