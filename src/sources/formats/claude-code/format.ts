import type { Origin } from "../../../transcript/model";
import { t } from "../../../util/translate";
import { newestFirst } from "../../reading";
import {
  severalSessionsNotice,
  type Format,
  type Linked,
  type Linker,
  type Place,
  type SessionChoice,
  type TextAt,
} from "../format";
import { StrayLines } from "../stray-lines";
import { Conversation } from "./conversation";
import { claudeCodeRecordOf, type ClaudeCodeRecord } from "./record";

/** Lines that can open a file before any conversation does. */
const PREAMBLE_TYPES = new Set<unknown>(["file-history-snapshot", "queue-operation", "permission-mode"]);

export const claudeCodeFormat: Format<ClaudeCodeRecord> = {
  recognises: (line) =>
    (typeof line.uuid === "string" && "parentUuid" in line && "sessionId" in line) ||
    (line.type === "summary" && "leafUuid" in line) ||
    PREAMBLE_TYPES.has(line.type),
  recordOf: claudeCodeRecordOf,
  createLinker: (textAt) => new ClaudeCodeLinker(textAt),
};

/** The lines that OpenClaw and pi write. */
const STRAY_TYPES = new Set(["session", "message"]);

/** Sorts lines into the main conversation and those of subagents. Files that were joined have several main ones. */
class ClaudeCodeLinker implements Linker<ClaudeCodeRecord> {
  /** The main conversation that was added to last. */
  private main: Conversation;
  private readonly mains = new Set<Conversation>();
  private readonly bySession = new Map<string, Conversation>();
  private readonly sidechains = new Map<string, Conversation>();
  private readonly byLine = new Map<string, Conversation>();
  /** Summaries by the line that they describe. A file can begin with the summaries of other sessions. */
  private readonly summaries = new Map<string, string>();
  private readonly stray = new StrayLines();
  private lastSidechain: Conversation | null = null;
  private shown: Conversation | null = null;

  constructor(private readonly textAt: TextAt) {
    this.main = new Conversation("", textAt);
    this.mains.add(this.main);
  }

  get amendments(): number {
    return this.shown?.amendments ?? 0;
  }

  add(record: ClaudeCodeRecord, place: Place): void {
    if (STRAY_TYPES.has(record.type)) return this.stray.add(place);
    // A resumed session repeats earlier lines, under the earlier session's id.
    if (this.byLine.has(record.uuid)) return;
    const conversation = record.sidechain ? this.sidechainOf(record, place) : this.mainOf(record);
    if (record.type === "summary") this.summaries.set(record.target, record.title);
    else if (record.title) this.main[record.type === "custom-title" ? "customTitle" : "aiTitle"] = record.title;
    if (record.uuid) this.byLine.set(record.uuid, conversation);
    conversation.add(record, place);
    this.main.sessionId ||= record.sessionId;
  }

  finish(session: string | undefined): Linked {
    const all = [...this.mains, ...this.sidechains.values()].filter(({ entries }) => entries.length > 0);
    const titles = new Map([...this.summaries].map(([line, title]) => [this.byLine.get(line), title]));
    const describe = (conversation: Conversation): SessionChoice => ({
      id: idOf(conversation),
      title: conversation.subagentId
        ? null
        : (conversation.customTitle ?? conversation.aiTitle ?? titles.get(conversation) ?? null),
      updatedAt: conversation.entries.at(-1)?.storedAt ?? 0,
    });
    const usual = this.main.entries.length > 0 ? this.main.sessionId : all.map(describe).sort(newestFirst)[0]?.id;
    const asked = all.find((conversation) => idOf(conversation) === session);
    const shown = (this.shown = asked ?? all.find((conversation) => idOf(conversation) === usual) ?? this.main);
    shown.published = shown.entries.length;
    const rest = all.filter((conversation) => conversation !== shown);
    const subagents = asked?.subagentId ? 0 : rest.filter(({ subagentId }) => subagentId).length;
    const several = this.mains.size > 1 && !asked ? [severalSessionsNotice(this.mains.size)] : [];
    return {
      ...linkedOf(shown, describe(shown)),
      notices: [...several, ...this.stray.notices(), ...noticesOf(shown, subagents)],
      others: rest.map(describe).sort(newestFirst),
      neighbours: () => rest.map((conversation) => linkedOf(conversation, describe(conversation))),
    };
  }

  /** A line that continues nothing, under a new session id, begins another session. */
  private mainOf({ uuid, sessionId, isRoot }: ClaudeCodeRecord): Conversation {
    if (!uuid || !sessionId) return this.main;
    const isAnother = isRoot && this.main.entries.length > 0;
    this.main = this.bySession.get(sessionId) ?? (isAnother ? new Conversation("", this.textAt) : this.main);
    this.bySession.set(sessionId, this.main);
    this.mains.add(this.main);
    return this.main;
  }

  private sidechainOf({ agentId, parentUuid, uuid }: ClaudeCodeRecord, { line }: Place): Conversation {
    const parent = parentUuid ? (this.byLine.get(parentUuid) ?? this.lastSidechain) : null;
    const id = agentId ? `agent-${agentId}` : parent?.subagentId || uuid || `line:${line}`;
    this.lastSidechain = this.sidechains.get(id) ?? new Conversation(id, this.textAt);
    this.sidechains.set(id, this.lastSidechain);
    return this.lastSidechain;
  }
}

const idOf = ({ subagentId, sessionId }: Conversation): string => subagentId || sessionId;

function originOf({ subagentId, sessionId, forkedFrom }: Conversation): Origin | null {
  if (subagentId) return { id: sessionId, relation: "subagent" };
  return forkedFrom ? { id: forkedFrom, relation: "fork" } : null;
}

function linkedOf(conversation: Conversation, { id, title }: SessionChoice): Linked {
  const { entries, ledger } = conversation;
  // A fork that holds nothing but copies is no older than the last of them.
  const createdAt = conversation.createdAt || (entries.at(-1)?.storedAt ?? 0);
  const origin = originOf(conversation);
  return {
    info: { id, format: "claude-code", version: null, writtenByOpenClaw: false, title, origin, createdAt },
    entries: entries.slice(),
    requests: ledger.requests.slice(),
    charges: ledger.charges(),
    foreignTurns: 0,
    copies: new Map(ledger.copies),
    tip: entries.length - 1,
    evidence: [],
    lateHashes: [],
    pinnedPrompt: { overheadChars: null, tools: [] },
    pins: [],
    unknowns: [],
    notices: [],
    others: [],
    neighbours: () => [],
    messageOf: (entry) => conversation.messageOf(entry),
    rawOf: (entry) => conversation.rawOf(entry),
  };
}

function noticesOf({ microcompactions }: Conversation, subagents: number): string[] {
  const notices: string[] = [];
  if (subagents === 1) notices.push(t("Left out 1 subagent's conversation, which can be opened on its own."));
  if (subagents > 1)
    notices.push(t("Left out {0} subagents' conversations, which can be opened on their own.", subagents));
  if (microcompactions > 0) notices.push(t("Claude Code cleared some tool results itself. They are shown as stored."));
  return notices;
}
