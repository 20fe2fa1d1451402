import type { Ancestry } from "../../transcript/ancestry";
import { has, Trait, type Facts } from "../../transcript/facts";
import type { Entry, Model, Request, Usage } from "../../transcript/model";
import { Interner } from "./interner";
import { impliedStopReason, type Reply } from "./reply";

const usageKey = (usage: Usage | null): string =>
  usage ? `${usage.input} ${usage.output} ${usage.cacheRead} ${usage.cacheWrite}` : "";

/** Numbers requests and turns, and counts each model call once however often it is stored. */
export class RequestLedger {
  readonly requests: Request[] = [];
  readonly copies = new Map<number, Request>();
  /** Requests by response id, else by start time, and by a longer key where different requests share that. */
  private readonly known = new Map<string | number, Request>();
  private readonly models = new Map<string, Model>();
  private readonly strings = new Interner();
  private lastModel: Model | null = null;
  private turn = 0;
  private prompted = false;
  private heartbeat = false;

  constructor(private readonly ancestry: Ancestry) {}

  addPrompt(facts: Facts): void {
    this.prompted = true;
    this.heartbeat = has(facts, Trait.heartbeatPoll | Trait.wakeEvent);
  }

  /** Returns the new request, or null if the entry repeats an earlier one. */
  addReply(entry: Entry, facts: Facts, reply: Reply, thinkingLevel: string | null): Request | null {
    const startsTurn = this.prompted || this.turn === 0;
    this.prompted = false;
    const request: Request = {
      index: this.requests.length,
      entry,
      startedAt: facts.timestamp || entry.storedAt,
      endedAt: entry.storedAt,
      model: this.modelOf(reply),
      stopReason: reply.stopReason || impliedStopReason(facts.calls.length),
      errorMessage: reply.errorMessage && this.strings.text(reply.errorMessage),
      usage: reply.usage,
      thinkingLevel,
      runId: reply.runId,
      turn: this.turn + Number(startsTurn),
      heartbeat: this.heartbeat,
    };
    const original = this.findOriginal(request, reply.responseId || facts.timestamp);
    if (original) {
      this.copies.set(entry.index, original);
      return null;
    }
    this.turn = request.turn;
    this.requests.push(request);
    return request;
  }

  /** Remembers the request if it is the first of its kind. */
  private findOriginal(request: Request, id: string | number): Request | null {
    if (!id) return null;
    let key = id;
    let earlier = this.known.get(key);
    if (earlier && !this.repeats(request, earlier, id)) {
      key = `${id}\n${request.startedAt}\n${request.model.id}\n${usageKey(request.usage)}`;
      earlier = this.known.get(key);
      if (earlier && !this.repeats(request, earlier, id)) earlier = undefined;
    }
    if (!earlier) this.known.set(key, request);
    return earlier ?? null;
  }

  private repeats(request: Request, earlier: Request, id: string | number): boolean {
    const sameUsage = usageKey(request.usage) === usageKey(earlier.usage);
    // Some local servers hand out the same response id again.
    if (typeof id === "string") return request.startedAt === earlier.startedAt || (sameUsage && request.usage !== null);
    if (!sameUsage || request.model !== earlier.model) return false;
    if (request.usage) return true;
    // Little tells failed requests apart, but a copy is never stored below its original.
    const below = this.ancestry.leadsTo(earlier.entry.index, request.entry.index);
    return !below && request.errorMessage === earlier.errorMessage;
  }

  modelOf({ provider, model: id, api }: Reply): Model {
    const last = this.lastModel;
    if (last?.id === id && last.provider === provider && last.api === api) return last;
    const key = JSON.stringify([provider, id, api]);
    this.lastModel = this.models.get(key) ?? { provider, id, api };
    this.models.set(key, this.lastModel);
    return this.lastModel;
  }
}
