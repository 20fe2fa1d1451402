import { isDeepStrictEqual } from "node:util";
import { factsOf, type Facts } from "../../../transcript/facts";
import type { Message } from "../../../transcript/message";
import type { Entry, Marker, PromptPin, Transcript, Unknown } from "../../../transcript/model";
import { objectOf, type JsonObject } from "../../../util/json";
import { t } from "../../../util/translate";
import type { Linked, Place, TextAt } from "../format";
import { Interner } from "../interner";
import type { Reply } from "../reply";
import { RequestLedger } from "../request-ledger";
import { ForeignTurns } from "./foreign-turns";
import { LateHashes } from "./late-hashes";
import { serverSummaryOf, type ServerSummary } from "./later-entries";
import { MarkerChain } from "./marker-chain";
import type { StoredMarker } from "./markers";
import { sessionMessageOf, type SessionRecord } from "./record";
import { EvidenceLog } from "./release-signs";
import { SystemPrompt } from "./system-messages";
import { SessionTree } from "./tree";
import { UnknownLog } from "./unknowns";

const NEWEST_VERSION = 4;

/** Links the lines of one session. */
export class SessionLinker {
  readonly tree = new SessionTree();
  private readonly ledger = new RequestLedger(this.tree.ancestry, "session");
  private readonly evidence = new EvidenceLog();
  private readonly markers = new MarkerChain();
  private readonly lateHashes = new LateHashes();
  private readonly unknowns = new UnknownLog();
  private readonly strings = new Interner();
  /** The thinking level at each entry, since each branch has its own. */
  private readonly thinkingLevels: (string | null)[] = [];
  private header: SessionRecord | null = null;
  private title: string | null = null;
  private byOpenClaw = false;
  private overheadChars: number | null = null;
  private readonly pins: Transcript["pins"][number][] = [];
  private readonly offeredTools = new Set<string>();
  /** Background results by id, each with the entries at which it has entered a branch. */
  private readonly pending = new Map<string, { place: Place; facts: Facts; placedAt: number[] }>();
  /** The latest assistant entry, until the model is given something new. */
  private lastAnswer: Entry | null = null;
  private readonly foreignTurns = new ForeignTurns();
  private readonly systemPrompt = new SystemPrompt();
  /** By entry, for as long as `keptBytes` lasts. */
  private readonly kept = new Map<Entry, Message>();

  constructor(
    private readonly textAt: TextAt,
    private keptBytes = 0,
  ) {}

  get amendments(): number {
    return this.tree.amendments;
  }

  add(record: SessionRecord, place: Place): void {
    this.byOpenClaw ||= record.byOpenClaw;
    if (record.type === "session") {
      this.header ??= record;
      this.ledger.mayHoldCopies = !this.header.extra?.host;
      if (record.evidence) this.evidence.add(record.evidence);
      this.tree.expectsParents = record.version > 1;
      return;
    }
    const entry = this.tree.add(record, place);
    const { extra, message } = record;
    if (message && (this.keptBytes -= place.bytes) > 0) this.kept.set(entry, message);
    const stored = extra?.marker ?? null;
    const marker = this.follow(entry, record.thinkingLevel, stored);
    if (marker) this.addMarker(entry, marker, stored!);
    if (record.unknownName !== null) this.unknowns.addEntry(entry, record.unknownName);
    if (record.title) this.title = record.title;
    if (record.pendingFacts) this.pending.set(entry.id, { place, facts: record.pendingFacts, placedAt: [] });
    if (entry.facts) this.addMessage(entry, entry.facts, record.reply);
    this.evidence.observe(entry, stored);
    if (record.evidence) this.evidence.add(record.evidence);
    this.lateHashes.add(entry, stored);
    if (extra?.isForeign) this.foreignTurns.addReply(Boolean(extra.charge));
    if (extra?.charge) this.ledger.addCharge(entry, extra.charge);
    if (extra?.systemMessage) this.addPin(this.systemPrompt.amend(extra.systemMessage));
    if (extra?.pin) this.addPin(extra.pin);
    if (extra?.preamble) this.pins.push({ entry, preamble: extra.preamble });
    if (extra?.placedIds) this.placeResults(entry, extra.placedIds);
    if (extra?.serverSummary && record.reply) this.addServerSummary(entry, extra.serverSummary, record.reply);
  }

  linked(): Linked {
    const evidence = this.evidence.list();
    const { header, title } = this;
    const host = header?.extra?.host;
    // pi can write one-hour usage too.
    const writtenByOpenClaw = !host && (this.byOpenClaw || evidence.some(({ sign }) => sign !== "one-hour-writes"));
    const newerFormat: Unknown[] = this.isNewerFormat ? [{ kind: "format", from: 0 }] : [];
    const version = header?.version ?? null;
    const forkedFrom = header?.extra?.forkedFrom;
    const origin = forkedFrom ? { id: forkedFrom, relation: "fork" as const } : null;
    const createdAt = header?.storedAt ?? 0;
    return {
      info: {
        id: header?.id ?? "",
        format: "session",
        version,
        writtenByOpenClaw,
        title,
        origin,
        createdAt,
        ...(host && { host }),
      },
      entries: this.tree.entries.slice(),
      requests: this.ledger.requests.slice(),
      charges: this.ledger.charges(),
      foreignTurns: this.foreignTurns.count,
      copies: new Map(this.ledger.copies),
      tip: this.tree.tip,
      evidence,
      lateHashes: this.lateHashes.found.slice(),
      pinnedPrompt: { overheadChars: this.overheadChars, tools: [...this.offeredTools] },
      pins: this.pins.slice(),
      unknowns: [...newerFormat, ...this.unknowns.list()],
      notices: this.notices(),
      others: [],
      neighbours: () => [],
      messageOf: (entry) => this.messageOf(entry),
      rawOf: this.textAt,
    };
  }

  private get isNewerFormat(): boolean {
    return this.header !== null && this.header.version > NEWEST_VERSION;
  }

  /** Carries along the entry's own branch what each entry inherits from its parent. */
  private follow(entry: Entry, thinkingLevel = "", stored: StoredMarker | null = null): Marker | null {
    const inherited = entry.parent < 0 ? this.header?.thinkingLevel : this.thinkingLevels[entry.parent];
    this.thinkingLevels.push(thinkingLevel || inherited || null);
    return this.markers.add(entry, stored);
  }

  private messageOf(entry: Entry): Message {
    const kept = this.kept.get(entry);
    if (kept) return kept;
    const line = JSON.parse(this.textAt(entry)) as JsonObject;
    const isInReply = entry.event?.type === "compaction" && entry.event.onServer;
    return isInReply ? serverSummaryOf(objectOf(line.message))!.message : sessionMessageOf(line)!;
  }

  private addMarker(entry: Entry, marker: Marker, { hasUnknownField }: StoredMarker): void {
    entry.event = marker;
    if (marker.isUnreadable || hasUnknownField) this.unknowns.addMarker(entry);
    if (!marker.clock) return;
    marker.clock.provider = this.strings.text(marker.clock.provider);
    marker.clock.model = this.strings.text(marker.clock.model);
  }

  private addPin({ overheadChars, tools }: PromptPin): void {
    this.overheadChars = overheadChars ?? this.overheadChars;
    for (const tool of tools) this.offeredTools.add(tool);
  }

  /** A background result enters a branch once, at the first entry that names it. */
  private placeResults(entry: Entry, ids: readonly string[]): void {
    for (const id of new Set(ids)) {
      const result = this.pending.get(id);
      if (!result || result.placedAt.some((index) => this.tree.ancestry.leadsTo(index, entry.index))) continue;
      result.placedAt.push(entry.index);
      this.follow(this.tree.extend({ ...result.place, facts: result.facts }));
    }
  }

  private addServerSummary(entry: Entry, { message, replacedBlocks }: ServerSummary, reply: Reply): void {
    const onServer = { model: this.ledger.modelOf(reply), replacedBlocks };
    const summary = this.tree.extend({
      // The server writes the summary before it answers.
      storedAt: entry.facts?.timestamp || entry.storedAt,
      facts: factsOf(message),
      event: { type: "compaction", firstKept: entry.index, tokensBefore: null, tokensAfter: null, onServer },
    });
    this.follow(summary);
  }

  private addMessage(entry: Entry, facts: Facts, reply: Reply | null): void {
    this.strings.toolNames(facts);
    if (facts.role === "user") {
      this.ledger.addPrompt(facts);
      this.foreignTurns.addPrompt();
    }
    if (reply && !this.echoesLastAnswer(entry, reply)) {
      this.ledger.addReply(entry, facts, reply, this.thinkingLevels[entry.index]);
    }
    this.lastAnswer = facts.role === "assistant" ? entry : null;
  }

  /** Some releases store a delivered answer again, with nothing but its lack of usage to mark it. */
  private echoesLastAnswer(entry: Entry, reply: Reply): boolean {
    if (!this.lastAnswer || reply.usage || reply.stopReason !== "stop") return false;
    if (entry.parent < this.lastAnswer.index) return false;
    return isDeepStrictEqual(this.messageOf(entry).content, this.messageOf(this.lastAnswer).content);
  }

  private notices(): string[] {
    const { header } = this;
    const notices: string[] = [];
    if (!header) notices.push(t("The session's header line is missing, so the start of the file may be lost."));
    if (this.isNewerFormat) {
      notices.push(t("The file's format is newer than version {0}, and was read as that version.", NEWEST_VERSION));
    }
    notices.push(...this.unknowns.notices());
    notices.push(...this.foreignTurns.notices(), ...this.ledger.notices());
    return notices;
  }
}
