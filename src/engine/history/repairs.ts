import { has, STUB_TEXT, Trait, type ToolCall } from "../../transcript/facts";
import { textBlock } from "../../transcript/message";
import { replaceEdit } from "../prompt/edits";
import type { Edit, Variant, VariantCache } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { FORGET_ATTACHMENTS } from "./cleanup";
import { dropThinkingEdit } from "./thinking";

/** A message of the history once it has been repaired. */
export interface RepairedMessage {
  variant: Variant;
  /** OpenClaw merges it into the message before it, so the two count as one. */
  joinsPrevious: boolean;
  /** Its place among the stored messages. */
  rawIndex: number;
}

/** A place where repairing can start again, because nothing appended later changes what precedes it. */
export interface RestPoint {
  rawIndex: number;
  pieces: number;
}

const MISSING_RESULT: Record<Rules["missingResult"], string> = {
  synthetic:
    "[openclaw] missing tool result in session history; inserted synthetic error result for transcript repair.",
  interrupted:
    "Tool call interrupted before a result was recorded; its outcome is unknown. Retry only if the operation is read-only or safe to repeat. If it may have had side effects, verify the current state first instead of repeating it.",
};
const LABEL_STUB = replaceEdit(null, STUB_TEXT);

/** The repairs that OpenClaw makes to the stored history at the start of every run. */
export class Repairer {
  /** OpenAI's Responses API gets a shorter stand-in for a missing result. */
  responsesApi = false;
  private readonly standIns = new WeakMap<ToolCall, Variant>();
  private readonly dropUnsigned: Edit;
  private readonly dropAllThinking: Edit;

  constructor(
    private readonly rules: Rules,
    private readonly variants: VariantCache,
  ) {
    this.dropUnsigned = dropThinkingEdit("unsigned", rules);
    this.dropAllThinking = dropThinkingEdit("all", rules);
  }

  /** Repairs `raw[from..to)`, where `from` is 0 or a rest point. The new rest point counts pieces from there. */
  run(raw: readonly Variant[], from: number, to: number): { pieces: RepairedMessage[]; rest: RestPoint | null } {
    const pieces = this.pairCalls(raw, from, to);
    if (this.rules.stubs === "dropped-at-end") while (pieces.length > 0 && isStub(pieces.at(-1)!)) pieces.pop();
    const compactedAt = raw[0]?.facts.role === "compactionSummary" ? raw[0].entry.storedAt : 0;
    for (let i = 0; i < pieces.length; i++) this.tidy(pieces[i], pieces[i - 1], i === pieces.length - 1, compactedAt);
    return this.dropIdleHeartbeats(pieces);
  }

  private isLeftOut({ facts }: Variant): boolean {
    const { dropsMirrors, dropsFailedCalls, stubs } = this.rules;
    if (facts.role === "user") return dropsMirrors && has(facts, Trait.blank) && !has(facts, Trait.mediaReference);
    if (facts.role !== "assistant") return false;
    if (has(facts, Trait.mirror)) return dropsMirrors;
    if (has(facts, Trait.stub)) return stubs === "dropped";
    return has(facts, Trait.blank) || (dropsFailedCalls && facts.calls.length > 0 && has(facts, FAILED));
  }

  /** Puts each call's result right after it. A result is looked for up to the next assistant message. */
  private pairCalls(raw: readonly Variant[], from: number, to: number): RepairedMessage[] {
    const pieces: RepairedMessage[] = [];
    for (let i = from; i < to; i++) {
      const { facts } = raw[i];
      if (facts.role === "toolResult" || this.isLeftOut(raw[i])) continue;
      pieces.push({ variant: raw[i], joinsPrevious: false, rawIndex: i });
      if (facts.calls.length === 0 || has(facts, FAILED)) continue;
      let results: Variant[] | undefined;
      for (let k = 0; k < facts.calls.length; k++) {
        const call = facts.calls[k];
        let result: Variant | undefined = raw[i + 1 + k];
        if (results || i + 1 + k >= to || !answers(result, call)) {
          results ??= this.resultsAfter(raw, i, to);
          result = k < results.length && answers(results[k], call) ? results[k] : findAnswer(results, call);
        }
        pieces.push({ variant: result ?? this.standInFor(call), joinsPrevious: false, rawIndex: i });
      }
    }
    return pieces;
  }

  private resultsAfter(raw: readonly Variant[], caller: number, to: number): Variant[] {
    const results: Variant[] = [];
    for (let i = caller + 1; i < to; i++) {
      const { role } = raw[i].facts;
      if (role === "toolResult") results.push(raw[i]);
      else if (role === "assistant" && !this.isLeftOut(raw[i])) break;
    }
    return results;
  }

  private standInFor(call: ToolCall): Variant {
    const text = this.responsesApi ? "aborted" : MISSING_RESULT[this.rules.missingResult];
    let variant = this.standIns.get(call);
    if (variant?.facts.textLength !== text.length) {
      const content = [textBlock(text)];
      variant = this.variants.makeUp({
        role: "toolResult",
        toolCallId: call.id,
        toolName: call.name,
        content,
        isError: true,
      });
      this.standIns.set(call, variant);
    }
    return variant;
  }

  private tidy(
    piece: RepairedMessage,
    previous: RepairedMessage | undefined,
    endsHistory: boolean,
    compactedAt: number,
  ): void {
    const { rules, variants } = this;
    const { facts } = piece.variant;
    if (facts.role !== "user" && facts.role !== "assistant") return;
    piece.joinsPrevious = previous?.variant.facts.role === facts.role;
    if (piece.joinsPrevious) previous!.variant = variants.derive(previous!.variant, FORGET_ATTACHMENTS);
    if (rules.stubs !== "kept" && has(facts, Trait.stub) && has(facts, Trait.blank)) {
      piece.variant = variants.derive(piece.variant, LABEL_STUB);
    } else if (facts.thinking && rules.dropsUnsignedThinking && !endsHistory) {
      const voided = rules.compactionVoidsSignatures && facts.timestamp < compactedAt;
      piece.variant = variants.derive(piece.variant, voided ? this.dropAllThinking : this.dropUnsigned);
    }
  }

  private dropIdleHeartbeats(pieces: RepairedMessage[]): { pieces: RepairedMessage[]; rest: RestPoint | null } {
    let kept = 0;
    let restIndex = -1;
    let restPieces = 0;
    let inHeartbeat = false;
    let previous: RepairedMessage | undefined;
    for (let i = 0; i < pieces.length; i++) {
      const piece = pieces[i];
      const { role } = piece.variant.facts;
      if (role === "user") inHeartbeat = !piece.joinsPrevious && this.isHeartbeat(piece);
      const startsTurn = role === "user" && previous?.variant.facts.role === "assistant";
      if (startsTurn || (role === "assistant" && !inHeartbeat && !piece.joinsPrevious && !isStub(piece))) {
        restIndex = piece.rawIndex;
        restPieces = kept;
      }
      const idleEnd = role === "user" && inHeartbeat ? this.endOfIdleReply(pieces, i) : -1;
      if (idleEnd < 0) pieces[kept++] = piece;
      else i = idleEnd;
      previous = idleEnd < 0 ? piece : pieces[idleEnd];
    }
    pieces.length = kept;
    return { pieces, rest: restIndex < 0 ? null : { rawIndex: restIndex, pieces: restPieces } };
  }

  private isHeartbeat({ variant }: RepairedMessage): boolean {
    const { heartbeatFilter } = this.rules;
    if (heartbeatFilter === "none") return false;
    return has(variant.facts, Trait.heartbeatPoll | (heartbeatFilter === "with-events" ? Trait.wakeEvent : 0));
  }

  /** The last piece of a heartbeat's turn if the turn had nothing to report, else -1. */
  private endOfIdleReply(pieces: RepairedMessage[], prompt: number): number {
    for (let i = prompt + 1; i < pieces.length; i++) {
      const { facts } = pieces[i].variant;
      if (facts.role === "user") break;
      if (facts.role === "assistant" && facts.calls.length === 0) {
        return has(facts, Trait.idleReply) && !has(facts, Trait.stub) && !pieces[i + 1]?.joinsPrevious ? i : -1;
      }
      if (this.rules.heartbeatFilter === "plain-replies") break;
    }
    return -1;
  }
}

const FAILED = Trait.error | Trait.aborted;

const answers = ({ facts }: Variant, call: ToolCall): boolean =>
  facts.role === "toolResult" && facts.toolCallId === call.id;

const findAnswer = (results: Variant[], call: ToolCall): Variant | undefined =>
  results.find((variant) => answers(variant, call));

const isStub = ({ variant }: RepairedMessage): boolean => has(variant.facts, Trait.stub);
