import { modelName } from "../../config/assumptions/evidence";
import { NO_RECORDS, type Records } from "../../config/records/types";
import type { Prices } from "../../analysis/model";
import { isPlausibleTime } from "../../sources/formats/checked-times";
import { blocksOf, textsOf } from "../../transcript/message";
import type { Charge, Model, Request, Transcript } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { SLOT_MS, TOKEN_KINDS, type SessionSummary, type Slot, type Top, type Trigger } from "../../overview/summary";

export const higher = (top: Top | null | undefined, request: number, cost: number): Top =>
  top && top[1] >= cost ? top : [request, cost];

/** What started a session's runs, apart from its heartbeats. */
export function triggerOf(transcript: Transcript): Trigger {
  const { sessionKey, spawnedBy, origin, writtenByOpenClaw } = transcript.info;
  if (spawnedBy !== null || origin?.relation === "subagent" || /(^|:)subagent:/.test(sessionKey ?? ""))
    return "subagent";
  if (sessionKey !== null) return /(^|:)cron:/.test(sessionKey) ? "cron" : "chat";
  // The index keeps only a job's latest session, and the earlier ones show what they are by their first prompt.
  const first = writtenByOpenClaw && transcript.entries.find(({ facts }) => facts?.role === "user");
  return first && textsOf(blocksOf(transcript.messageOf(first)))[0]?.startsWith("[cron:") ? "cron" : "chat";
}

/** Finds the slot of each of a session's calls. */
export class Slots {
  readonly all: Slot[] = [];
  readonly models: SessionSummary["models"] = [];
  readonly trigger: Trigger;
  private readonly places = new Map<Model | null, number>();
  private readonly known = new Map<string, Slot>();

  constructor(
    private readonly transcript: Transcript,
    private readonly prices: Prices,
    private readonly records: Records = NO_RECORDS,
  ) {
    this.trigger = triggerOf(transcript);
  }

  of(call: Request | Charge): Slot {
    const time = [call.startedAt, call.entry.storedAt, this.transcript.info.createdAt].find(isPlausibleTime) ?? 0;
    const at = Math.floor(time / SLOT_MS) * SLOT_MS;
    const model = this.placeOf(call.model);
    const trigger = "turn" in call ? this.triggerAt(call) : this.trigger;
    const last = this.all.at(-1);
    if (last?.at === at && last.model === model && last.trigger === trigger) return last;
    const key = `${at} ${model} ${trigger}`;
    if (!this.known.has(key)) {
      const slot = { at, model, trigger, requests: 0, cost: null, byToken: TOKEN_KINDS.map(() => 0), top: null };
      this.known.set(key, slot);
      this.all.push(slot);
    }
    return this.known.get(key)!;
  }

  private triggerAt(request: Request): Trigger {
    if (this.trigger === "subagent") return this.trigger;
    const recorded = this.records.runOf(request)?.trigger;
    if (recorded === "cron" || recorded === "heartbeat") return recorded;
    return request.heartbeat && this.trigger === "chat" ? "heartbeat" : this.trigger;
  }

  private placeOf(model: Model | null): number {
    if (!this.places.has(model)) {
      const rate = this.prices.models.find((each) => each.model === model)?.rates?.input || null;
      this.places.set(model, this.models.push({ name: model ? maskCredentials(modelName(model)) : "", rate }) - 1);
    }
    return this.places.get(model)!;
  }
}
