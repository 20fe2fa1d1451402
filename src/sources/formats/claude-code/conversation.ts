import { Ancestry } from "../../../transcript/ancestry";
import type { Facts } from "../../../transcript/facts";
import { mergeFacts } from "../../../transcript/merge-facts";
import { blocksOf, type Message } from "../../../transcript/message";
import type { Boundary, Entry } from "../../../transcript/model";
import type { JsonObject } from "../../../util/json";
import type { Place, TextAt } from "../format";
import { Interner } from "../interner";
import { impliedStopReason, type Reply } from "../reply";
import { RequestLedger } from "../request-ledger";
import { claudeCodeMessagesOf, type ClaudeCodeRecord } from "./record";
import { continues, takeUsage, type Response } from "./response";

/**
 * One conversation of a Claude Code file: the main one, or a subagent's. Its entries follow file order, because
 * parallel results and progress lines fork the stored tree without being branches. Only sibling prompts are a rewind.
 */
export class Conversation {
  readonly entries: Entry[] = [];
  private readonly ancestry = new Ancestry(this.entries);
  readonly ledger = new RequestLedger(this.ancestry, "claude-code");
  /** The session that its latest line names. For a subagent, that is its parent. */
  sessionId = "";
  /** The time of its first line that was not copied from another session, and that session. */
  createdAt = 0;
  forkedFrom = "";
  /** The name that the user gave it, and the one that Claude Code made up. */
  customTitle: string | null = null;
  aiTitle: string | null = null;
  microcompactions = 0;
  /** How many entries a caller has seen, and how often one of those has changed since. */
  published = 0;
  amendments = 0;
  /** By line, the first entry made from it or after it. */
  private readonly indexes = new Map<string, number>();
  /** By a prompt's stored parent, the entry that it was hung from. */
  private readonly promptParents = new Map<string, number>();
  /** The responses since the last prompt, which further lines may add to. */
  private readonly responses = new Map<string, Response>();
  private readonly furtherLines = new Map<number, Place[]>();
  private readonly toolNames = new Map<string, string>();
  private readonly strings = new Interner();
  private boundary: ClaudeCodeRecord | null = null;
  private lastInputAt = 0;
  private parsed: { offset: number; messages: Message[] } = { offset: -1, messages: [] };
  /** By entry, its place among its line's messages where that is not the first. */
  private readonly partNumbers = new Map<number, number>();

  constructor(
    /** Empty for a main conversation. */
    readonly subagentId: string,
    private readonly textAt: TextAt,
  ) {}

  add(record: ClaudeCodeRecord, place: Place): void {
    if (record.uuid) this.indexes.set(record.uuid, this.entries.length);
    if (record.uuid) this.noteSession(record);
    if (record.type === "compact_boundary") this.boundary = record;
    if (record.type === "microcompact_boundary") this.microcompactions++;
    if (record.reply) this.addResponse(record, record.reply, place);
    else record.parts.forEach((_, part) => this.addInput(record, part, place));
  }

  rawOf(entry: Entry): string {
    return this.placesOf(entry).map(this.textAt).join("\n");
  }

  messageOf(entry: Entry): Message {
    const { role, toolName, timestamp, calls } = entry.facts!;
    if (role !== "assistant") {
      const message = this.messagesAt(entry)[this.partNumbers.get(entry.index) ?? 0];
      return role === "toolResult" ? { ...message, toolName } : message;
    }
    const pieces = this.placesOf(entry).map((place) => this.messagesAt(place)[0]);
    const stopReason = pieces.findLast((piece) => piece.stopReason)?.stopReason ?? impliedStopReason(calls.length);
    return { ...pieces[0], content: pieces.flatMap(blocksOf), stopReason, timestamp };
  }

  /** A resumed session begins with lines under the earlier session's id, and a fork with lines that name their source. */
  private noteSession({ sessionId, forkedFrom, storedAt }: ClaudeCodeRecord): void {
    if (forkedFrom || (sessionId && this.sessionId && sessionId !== this.sessionId)) {
      this.forkedFrom = forkedFrom || this.sessionId;
      this.createdAt = 0;
    }
    this.sessionId = sessionId || this.sessionId;
    if (!forkedFrom) this.createdAt ||= storedAt;
  }

  private placesOf(entry: Entry): Place[] {
    return [entry, ...(this.furtherLines.get(entry.index) ?? [])];
  }

  private messagesAt(place: Place): Message[] {
    if (this.parsed.offset !== place.offset) {
      const messages = claudeCodeMessagesOf(JSON.parse(this.textAt(place)) as JsonObject);
      this.parsed = { offset: place.offset, messages };
    }
    return this.parsed.messages;
  }

  private addInput(record: ClaudeCodeRecord, part: number, place: Place): void {
    const facts = record.parts[part];
    const entry = this.push(record, part, place);
    this.lastInputAt = entry.storedAt;
    if (facts.role === "toolResult") facts.toolName = this.toolNames.get(facts.toolCallId) ?? "";
    if (facts.role === "compactionSummary") entry.event = this.takeBoundary(entry);
    if (!record.prompt) return;
    // Without ids there is no telling siblings apart from a plain list.
    if (record.uuid) entry.parent = this.promptParents.get(record.parentUuid) ?? entry.parent;
    this.promptParents.set(record.parentUuid, entry.parent);
    this.responses.clear();
    this.ledger.addPrompt(facts);
  }

  private takeBoundary(summary: Entry): Boundary {
    const { target = "", tokensBefore = null } = this.boundary ?? {};
    this.boundary = null;
    const kept = this.indexes.get(target) ?? -1;
    const firstKept = this.ancestry.leadsTo(kept, summary.parent) ? kept : -1;
    return { type: "compaction", firstKept, tokensBefore, tokensAfter: null };
  }

  private addResponse(record: ClaudeCodeRecord, reply: Reply, place: Place): void {
    const [facts] = record.parts;
    this.strings.toolNames(facts);
    for (const call of facts.calls) this.toolNames.set(call.id, call.name);
    const begun = record.synthetic ? undefined : this.responses.get(reply.responseId);
    if (begun && continues(begun, record, reply, this.entries.length > begun.entriesSeen)) {
      return this.continueResponse(begun, record, reply, place);
    }
    facts.timestamp = this.lastInputAt || facts.timestamp;
    const entry = this.push(record, 0, place);
    if (record.synthetic) return;
    const request = this.ledger.addReply(entry, facts, reply, null);
    if (!reply.responseId) return;
    const { stopReason, usage } = reply;
    const response = { entry, request, stopReason, usage, requestId: record.requestId, entriesSeen: entry.index + 1 };
    this.responses.set(reply.responseId, response);
  }

  /** Each block of a response has a line of its own, which repeats the usage as known by then. */
  private continueResponse(response: Response, record: ClaudeCodeRecord, reply: Reply, place: Place): void {
    const { entry, request } = response;
    const facts = entry.facts as Facts;
    mergeFacts(facts, record.parts[0]);
    const lines = this.furtherLines.get(entry.index) ?? [];
    lines.push({ line: place.line, offset: place.offset, bytes: place.bytes });
    this.furtherLines.set(entry.index, lines);
    if (record.uuid) this.indexes.set(record.uuid, entry.index);
    if (entry.index < this.published) this.amendments++;
    entry.storedAt = record.storedAt || entry.storedAt;
    takeUsage(response, reply);
    response.entriesSeen = this.entries.length;
    response.stopReason = reply.stopReason || response.stopReason;
    if (!request) return;
    request.endedAt = entry.storedAt;
    request.stopReason = response.stopReason || impliedStopReason(facts.calls.length);
    request.usage = response.usage;
    this.ledger.setInnerCalls(request, reply);
  }

  private push(record: ClaudeCodeRecord, part: number, { line, offset, bytes }: Place): Entry {
    const index = this.entries.length;
    const id = record.uuid || `line:${line}`;
    const entry: Entry = {
      index,
      id: part === 0 ? id : `${id}:${part}`,
      parent: index - 1,
      detached: false,
      storedAt: record.storedAt || (this.entries.at(-1)?.storedAt ?? 0),
      line,
      offset,
      bytes,
      facts: record.parts[part],
      event: null,
    };
    if (part > 0) this.partNumbers.set(index, part);
    this.entries.push(entry);
    return entry;
  }
}
