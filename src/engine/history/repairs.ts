import { has, STUB_TEXT, Trait, type ToolCall } from "../../transcript/facts";
import { textBlock } from "../../transcript/message";
import { replaceEdit } from "../prompt/edits";
import type { Edit, Variant, VariantCache } from "../prompt/variant";
import { NO_REPAIRS, type RepairStyle } from "../releases/repair-style";
import type { Rules } from "../releases/rules";
import { FORGET_ATTACHMENTS } from "./cleanup";
import { idleTurnLength, opensHeartbeat } from "./heartbeats";
import type { RepairedMessage } from "./repaired-message";
import { dropThinkingEdit } from "./thinking";

/** A place where repairing can start again, because nothing appended later changes what precedes it. */
export interface RestPoint {
  rawIndex: number;
  pieces: number;
}

const LABEL_STUB = replaceEdit(null, STUB_TEXT);
/** Keeps a user message's content, but makes it count as changed: behind another it loses its time stamp. */
const MERGE: Edit = { key: "merge", cause: null, predict: (facts) => ({ ...facts }), apply: (blocks) => blocks };

/** The repairs that OpenClaw makes to the stored history at the start of every run. */
export class Repairer {
  style: RepairStyle = NO_REPAIRS;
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
    if (!this.style.repairs) return unrepaired(raw, from, to);
    const pieces = this.pairCalls(raw, from, to);
    if (this.rules.stubs === "dropped-at-end") while (pieces.length > 0 && isStub(pieces.at(-1)!)) pieces.pop();
    const compactedAt = raw[0]?.facts.role === "compactionSummary" ? raw[0].entry.storedAt : 0;
    for (let i = 0; i < pieces.length; i++) {
      if (i > 0) this.join(pieces[i - 1], pieces[i], raw);
      this.tidy(pieces[i], i === pieces.length - 1, compactedAt);
    }
    return this.dropIdleHeartbeats(pieces);
  }

  private isLeftOut({ facts }: Variant): boolean {
    const { dropsMirrors, dropsFailedCalls, stubs, silentReplies } = this.rules;
    if (facts.role === "user") return dropsMirrors && has(facts, Trait.blank) && !has(facts, Trait.mediaReference);
    if (facts.role !== "assistant") return false;
    if (has(facts, Trait.mirror)) return dropsMirrors;
    if (has(facts, Trait.stub)) return stubs === "dropped";
    if (has(facts, Trait.silent)) return facts.thinking ? silentReplies === "dropped" : silentReplies !== "kept";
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
        pieces.push({
          variant: result ? this.asSent(result) : this.standInFor(call),
          joinsPrevious: false,
          rawIndex: i,
        });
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

  /** A stand-in that OpenClaw once stored is reworded like one that it makes now. */
  private asSent(result: Variant): Variant {
    if (!has(result.facts, Trait.standIn) || this.rules.missingResult !== "reworded") return result;
    return this.variants.derive(result, replaceEdit(null, this.style.standIn));
  }

  private standInFor(call: ToolCall): Variant {
    const text = this.style.standIn;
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

  private join(previous: RepairedMessage, piece: RepairedMessage, raw: readonly Variant[]): void {
    const { role } = piece.variant.facts;
    const merges = role === "assistant" || (role === "user" && this.style.mergesUsers);
    if (!merges || previous.variant.facts.role !== role) return;
    piece.joinsPrevious = true;
    previous.variant = this.variants.derive(previous.variant, FORGET_ATTACHMENTS);
    // Other programs store neighbouring user messages too, and never merge them. Only OpenClaw writes these replies.
    if (role === "user" && has(raw[piece.rawIndex - 1].facts, Trait.silent | Trait.mirror)) {
      piece.variant = this.variants.derive(piece.variant, MERGE);
    }
  }

  private tidy(piece: RepairedMessage, endsHistory: boolean, compactedAt: number): void {
    const { rules, variants } = this;
    const { facts } = piece.variant;
    if (facts.role !== "assistant") return;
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
      if (role === "user") inHeartbeat = opensHeartbeat(pieces, i, this.rules);
      const startsTurn = role === "user" && previous?.variant.facts.role === "assistant";
      if (startsTurn || (role === "assistant" && !inHeartbeat && !piece.joinsPrevious && !isStub(piece))) {
        restIndex = piece.rawIndex;
        restPieces = kept;
      }
      const dropped = role === "user" && inHeartbeat ? idleTurnLength(pieces, i, this.rules) : 0;
      if (dropped > 0) i += dropped - 1;
      previous = pieces[i];
      if (dropped === 0) pieces[kept++] = piece;
    }
    pieces.length = kept;
    return { pieces, rest: restIndex < 0 ? null : { rawIndex: restIndex, pieces: restPieces } };
  }
}

/** No message depends on a later one here, so the last is a rest point. */
function unrepaired(raw: readonly Variant[], from: number, to: number): ReturnType<Repairer["run"]> {
  const pieces = raw.slice(from, to).map((variant, i) => ({ variant, joinsPrevious: false, rawIndex: from + i }));
  return { pieces, rest: pieces.length > 0 ? { rawIndex: to - 1, pieces: pieces.length - 1 } : null };
}

const FAILED = Trait.error | Trait.aborted;

const answers = ({ facts }: Variant, call: ToolCall): boolean =>
  facts.role === "toolResult" && facts.toolCallId === call.id;

const findAnswer = (results: Variant[], call: ToolCall): Variant | undefined =>
  results.find((variant) => answers(variant, call));

const isStub = ({ variant }: RepairedMessage): boolean => has(variant.facts, Trait.stub);
