import { has, Trait } from "../../transcript/facts";
import type { Message } from "../../transcript/message";
import type { Model } from "../../transcript/model";
import { objectOf, stringOf } from "../../util/json";
import type { Reply } from "../formats/format";
import type { LivePruner, Pruned } from "../live-pruner";
import type { Recorder, WrittenReply } from "./recorder";

/** A reply is null where the response could not be read. */
export type Ending = { reply: Reply | null } | { error: unknown };

/** One model call. The last three fields are set when it ends. */
export interface Call {
  startedAt: number;
  model: Model;
  /** The record's entry for the last message that it sent. */
  parentId: string | null;
  status: "waiting" | "answered" | "failed";
  endedAt?: number;
  reply?: Reply | null;
  written?: WrittenReply | null;
}

/** Tells a pruner where runs end, by the same rule as a replay of the record finds them. */
export class Conversation {
  last: Call | null = null;
  calls = 0;
  hasResults = false;

  constructor(
    private readonly pruner: LivePruner,
    private readonly recorder: Recorder | null,
  ) {}

  begin<M extends object>(history: readonly M[], model: Model, now: number): { call: Call; pruned: Pruned<M> } {
    const { pruner, last } = this;
    const { entries } = pruner.feed;
    const before = entries.length;
    const kept = pruner.follow(history, now);
    const added = entries.slice(kept).map(({ facts }) => facts!);
    const addsReply = added[0]?.role === "assistant" && !has(added[0], Trait.error | Trait.aborted);
    const followsReply = last?.status === "answered" && kept === before && addsReply;
    const addsResults = added.some(({ role }) => role === "toolResult");
    if (last && !(followsReply && callsTools(last.reply) && addsResults)) pruner.endRun(last.endedAt ?? now);

    const pruned = pruner.prepare(history, now);
    const parentId = this.recorder?.addHistory(pruner.feed, kept, followsReply ? last.written! : null, now) ?? null;
    const call: Call = {
      startedAt: now,
      model: { ...model, id: model.id || (last?.model.id ?? "") },
      parentId,
      status: "waiting",
    };
    this.last = call;
    this.calls++;
    this.hasResults ||= addsResults;
    return { call, pruned };
  }

  end(call: Call, ending: Ending, now: number): void {
    const reply = "reply" in ending ? ending.reply : null;
    call.status = "error" in ending || reply?.hasFailed ? "failed" : "answered";
    call.endedAt = now;
    call.reply = reply;
    call.model.id = reply?.model || call.model.id;
    if (call === this.last && call.status === "answered") this.pruner.requestSucceeded();
    call.written = this.recorder?.addReply(call.parentId, replyMessage(call, ending), now) ?? null;
  }
}

const callsTools = (reply: Reply | null | undefined): boolean =>
  reply?.content.some(({ type }) => type === "toolCall") ?? false;

function replyMessage({ reply, model, startedAt, status }: Call, ending: Ending): Message {
  const error = objectOf("error" in ending && ending.error);
  const failure = stringOf(error.name) === "AbortError" ? "aborted" : "error";
  const stored = { usage: reply?.usage, responseId: reply?.responseId || undefined, errorMessage: error.message };
  return {
    role: "assistant",
    content: reply?.content ?? [],
    provider: reply?.provider ?? model.provider,
    api: reply?.api ?? model.api,
    model: model.id,
    stopReason: status === "failed" ? failure : callsTools(reply) ? "toolUse" : "stop",
    timestamp: startedAt,
    ...stored,
  };
}
