import type { Ancestry } from "../../transcript/ancestry";
import { has, Trait, type Facts } from "../../transcript/facts";
import { identityOf, looksUnique, usageKey } from "../../transcript/identity";
import type { Charge, Entry, Model, Request, SessionInfo } from "../../transcript/model";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { ChargeLog, type StoredCharge } from "./charge-log";
import { Interner } from "./interner";
import { impliedStopReason, type Reply } from "./reply";
import type { InnerCall } from "./usage";

/** Numbers requests and turns, and counts each model call once however often it is stored. */
export class RequestLedger {
  readonly requests: Request[] = [];
  readonly copies = new Map<number, Request>();
  /** Requests by response id, else by start time, and by a longer key where different requests share that. */
  private readonly known = new Map<string | number, Request>();
  /** By request, the time that its message was stored with. */
  private readonly stamps: number[] = [];
  private readonly innerCalls = new Map<Request, readonly InnerCall[]>();
  private readonly chargeLog: ChargeLog;
  private readonly models = new Map<string, Model>();
  private readonly strings = new Interner();
  private lastModel: Model | null = null;
  /** The library records each call once, however alike two of them are. */
  mayHoldCopies = true;
  private turn = 0;
  private prompted = false;
  private heartbeat = false;

  constructor(
    private readonly ancestry: Ancestry,
    private readonly format: SessionInfo["format"],
  ) {
    this.chargeLog = new ChargeLog(ancestry);
  }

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
      responseId: reply.responseId,
      startedAt: facts.timestamp || entry.storedAt,
      endedAt: entry.storedAt,
      model: this.modelOf(reply),
      stopReason: reply.stopReason || impliedStopReason(facts.calls.length),
      errorMessage: reply.errorMessage && this.strings.text(reply.errorMessage),
      usage: reply.usage,
      thinkingLevel,
      runId: reply.runId,
      hasResponseModel: reply.hasResponseModel,
      hasContextUsage: reply.hasContextUsage,
      turn: this.turn + Number(startsTurn),
      heartbeat: this.heartbeat,
    };
    const original = this.findOriginal(request, reply.responseId || facts.timestamp, reply.stamp);
    if (original) {
      this.copies.set(entry.index, original);
      return null;
    }
    this.turn = request.turn;
    this.requests.push(request);
    this.stamps.push(reply.stamp);
    this.setInnerCalls(request, reply);
    return request;
  }

  /** A later line of the same response lists them again, and then replaces them. */
  setInnerCalls(request: Request, { innerCalls }: Reply): void {
    if (innerCalls.length > 0) this.innerCalls.set(request, innerCalls);
  }

  addCharge(entry: Entry, charge: StoredCharge): void {
    this.chargeLog.add(entry, charge, this.modelOfCharge(charge));
  }

  charges(): Charge[] {
    const inner = [...this.innerCalls].flatMap(([request, calls]) =>
      calls.map(({ kind, model, usage }, place) => ({
        kind,
        entry: request.entry,
        startedAt: request.startedAt,
        model: this.modelOf({ ...request.model, model: model || request.model.id }),
        usage,
        identity: [...identityOf(request, this.format), place].join(" "),
      })),
    );
    return [...this.chargeLog.charges, ...inner];
  }

  notices(): string[] {
    const count = [...this.requests, ...this.chargeLog.charges].filter(({ usage }) => usage?.overlapped).length;
    if (count === 0) return [];
    return [
      t(
        "Requests whose record counts the cached tokens in the input too: {0}. Those tokens were taken out of the input and its cost, so the total is below the one stored.",
        formatCount(count),
      ),
    ];
  }

  /** A summary names no model, and is written by the session's own. A tool may have used any. */
  private modelOfCharge(charge: StoredCharge): Model | null {
    const last = this.requests.at(-1)?.model ?? null;
    if (!charge.model) return charge.kind === "summary" ? last : null;
    const isLast = last?.id === charge.model && last.provider === charge.provider && !charge.api;
    return isLast ? last : this.modelOf(charge);
  }

  /** Remembers the request if it is the first of its kind. */
  private findOriginal(request: Request, id: string | number, stamp: number): Request | null {
    if (!id || !this.mayHoldCopies) return null;
    let key = id;
    let earlier = this.known.get(key);
    if (earlier && !this.repeats(request, earlier, stamp)) {
      key = `${id}\n${stamp}\n${request.model.id}\n${usageKey(request.usage)}`;
      earlier = this.known.get(key);
      if (earlier && !this.repeats(request, earlier, stamp)) earlier = undefined;
    }
    if (!earlier) this.known.set(key, request);
    return earlier ?? null;
  }

  /** A copy keeps the time that its original was stored with, and is never stored below it. */
  private repeats(request: Request, earlier: Request, stamp: number): boolean {
    const { responseId, usage } = request;
    const sameUsage = usageKey(usage) === usageKey(earlier.usage);
    const isBelow = (): boolean => this.ancestry.leadsTo(earlier.entry.index, request.entry.index);
    if (!responseId) {
      if (!sameUsage || request.model !== earlier.model) return false;
      // Little else tells failed requests apart.
      return usage !== null || (!isBelow() && request.errorMessage === earlier.errorMessage);
    }
    // Relays and local servers hand out the same id again, and some of them the same usage.
    const samePrompt = usage?.promptTokens === earlier.usage?.promptTokens;
    if (stamp > 0 && stamp === this.stamps[earlier.index]) return samePrompt || !usage || !isBelow();
    if (!usage) return false;
    // Claude Code does append copies, when it resumes a session.
    if (this.format === "claude-code") return samePrompt && looksUnique(responseId);
    return sameUsage && stamp === 0 && !isBelow();
  }

  modelOf({ provider, model: id, api }: Pick<Reply, "provider" | "model" | "api">): Model {
    const last = this.lastModel;
    if (last?.id === id && last.provider === provider && last.api === api) return last;
    const key = JSON.stringify([provider, id, api]);
    this.lastModel = this.models.get(key) ?? { provider, id, api };
    this.models.set(key, this.lastModel);
    return this.lastModel;
  }
}
