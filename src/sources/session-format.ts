import { isDeepStrictEqual } from "node:util";
import { t } from "../text/translate";
import type { Facts } from "../transcript/facts";
import { isObject, type JsonObject } from "../transcript/json";
import type { Message } from "../transcript/message";
import type { Entry, Marker, Snapshot } from "../transcript/model";
import { EvidenceLog } from "./evidence";
import type { Format, Linked, Linker, Place, TextAt } from "./format";
import { Interner } from "./interner";
import { shareSnapshot } from "./markers";
import type { Reply } from "./reply";
import { RequestLedger } from "./request-ledger";
import { sessionMessageOf, sessionRecordOf, type SessionRecord } from "./session-record";
import { SessionTree } from "./session-tree";

/** The format that OpenClaw and pi share, versions 1 to 4. */
export const sessionFormat: Format<SessionRecord> = {
  recognises: ({ type, id, message }) =>
    (type === "session" && typeof id === "string") || (type === "message" && isObject(message) && "role" in message),
  recordOf: sessionRecordOf,
  createLinker: (textAt) => new SessionLinker(textAt),
};

const NEWEST_VERSION = 4;

class SessionLinker implements Linker<SessionRecord> {
  private readonly tree = new SessionTree();
  private readonly ledger = new RequestLedger(this.tree.ancestry);
  private readonly evidence = new EvidenceLog();
  private readonly strings = new Interner();
  /** By entry, since each branch has its own. */
  private readonly thinkingLevels: (string | null)[] = [];
  private header: SessionRecord | null = null;
  private title: string | null = null;
  private byOpenClaw = false;
  private lastSnapshot: Snapshot | null = null;
  /** The latest assistant entry, until the model is given something new. */
  private lastAnswer: Entry | null = null;
  private foreignTurns = 0;
  private readonly unknownRoles: number[] = [];

  constructor(private readonly textAt: TextAt) {}

  get amendments(): number {
    return this.tree.amendments;
  }

  add(record: SessionRecord, place: Place): void {
    if (record.evidence) this.evidence.add(record.evidence);
    this.byOpenClaw ||= record.byOpenClaw;
    if (record.type === "session") {
      this.header ??= record;
      this.tree.expectsParents = record.version > 1;
      return;
    }
    const entry = this.tree.add(record, place);
    const inherited = entry.parent < 0 ? this.header?.thinkingLevel : this.thinkingLevels[entry.parent];
    this.thinkingLevels.push(record.thinkingLevel || inherited || null);
    if (record.unknownRole) this.unknownRoles.push(place.line);
    if (record.title) this.title = record.title;
    if (entry.event?.type === "marker") this.shareMarker(entry.event);
    if (entry.facts) this.addMessage(entry, entry.facts, record.reply);
    this.evidence.observe(entry);
  }

  finish(): Linked {
    const evidence = this.evidence.list();
    // pi can write one-hour usage too.
    const writtenByOpenClaw = this.byOpenClaw || evidence.some(({ sign }) => sign !== "one-hour-writes");
    const { header, title } = this;
    return {
      info: { id: header?.id ?? "", format: "session", version: header?.version ?? null, writtenByOpenClaw, title },
      entries: this.tree.entries.slice(),
      requests: this.ledger.requests.slice(),
      copies: new Map(this.ledger.copies),
      tip: this.tree.tip,
      evidence,
      unknowns: [],
      notices: this.notices(),
      others: [],
      messageOf: (entry) => this.messageOf(entry),
      rawOf: this.textAt,
    };
  }

  private messageOf(entry: Entry): Message {
    return sessionMessageOf(JSON.parse(this.textAt(entry)) as JsonObject)!;
  }

  private shareMarker(marker: Marker): void {
    if (marker.snapshot) marker.snapshot = this.lastSnapshot = shareSnapshot(marker.snapshot, this.lastSnapshot);
    if (!marker.clock) return;
    marker.clock.provider = this.strings.text(marker.clock.provider);
    marker.clock.model = this.strings.text(marker.clock.model);
  }

  private addMessage(entry: Entry, facts: Facts, reply: Reply | null): void {
    this.strings.toolNames(facts);
    if (facts.role === "user") this.ledger.addPrompt(facts);
    if (reply?.api === "cli") this.foreignTurns++;
    else if (reply && !this.echoesLastAnswer(entry, reply)) {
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
    const { header, foreignTurns, unknownRoles } = this;
    const notices: string[] = [];
    if (!header) notices.push(t("The session's header line is missing, so the start of the file may be lost."));
    if (header && header.version > NEWEST_VERSION) {
      notices.push(t("The file's format is newer than version {0}, and was read as that version.", NEWEST_VERSION));
    }
    if (unknownRoles.length === 1) {
      notices.push(t("Left out 1 message with an unknown role (line {0}).", unknownRoles[0]));
    } else if (unknownRoles.length > 1) {
      notices.push(
        t("Left out {0} messages with an unknown role, the first at line {1}.", unknownRoles.length, unknownRoles[0]),
      );
    }
    if (foreignTurns === 1) {
      notices.push(t("1 turn was run by another program, such as Claude Code, and is not counted as a request."));
    } else if (foreignTurns > 1) {
      notices.push(
        t("{0} turns were run by another program, such as Claude Code, and are not counted as requests.", foreignTurns),
      );
    }
    return notices;
  }
}
