import { t } from "../../../util/translate";
import { newestFirst } from "../../reading";
import type { Format, Linked, Linker, Place, SessionChoice, TextAt } from "../format";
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

/** Sorts lines into the main conversation and those of subagents. */
class ClaudeCodeLinker implements Linker<ClaudeCodeRecord> {
  private readonly main: Conversation;
  private readonly sidechains = new Map<string, Conversation>();
  private readonly byLine = new Map<string, Conversation>();
  /** Summaries by the line that they describe. A file can begin with the summaries of other sessions. */
  private readonly summaries = new Map<string, string>();
  private lastSidechain: Conversation | null = null;
  private shown: Conversation | null = null;
  private sessionId = "";
  private title: string | null = null;

  constructor(private readonly textAt: TextAt) {
    this.main = new Conversation("", textAt);
  }

  get amendments(): number {
    return this.shown?.amendments ?? 0;
  }

  add(record: ClaudeCodeRecord, place: Place): void {
    // A resumed session repeats earlier lines, under the earlier session's id.
    if (this.byLine.has(record.uuid)) return;
    this.sessionId = record.sessionId || this.sessionId;
    if (record.type === "summary") this.summaries.set(record.target, record.title);
    else if (record.title) this.title = record.title;
    const conversation = record.sidechain ? this.sidechainOf(record, place) : this.main;
    if (record.uuid) this.byLine.set(record.uuid, conversation);
    conversation.add(record, place);
  }

  finish(session: string | undefined): Linked {
    const all = [this.main, ...this.sidechains.values()].filter(({ entries }) => entries.length > 0);
    const choices = all.map((conversation) => this.describe(conversation)).sort(newestFirst);
    const usual = this.main.entries.length > 0 ? undefined : choices[0]?.id;
    const asked = session === this.sessionId ? undefined : session;
    const shown = (this.shown = this.sidechains.get(asked ?? usual ?? "") ?? this.main);
    shown.published = shown.entries.length;
    const { id, title } = this.describe(shown);
    const others = choices.filter((choice) => choice.id !== id);
    return {
      info: { id, format: "claude-code", version: null, writtenByOpenClaw: false, title },
      entries: shown.entries.slice(),
      requests: shown.ledger.requests.slice(),
      copies: new Map(shown.ledger.copies),
      tip: shown.entries.length - 1,
      evidence: [],
      lateHashes: [],
      pinnedPrompt: { overheadChars: null, tools: [] },
      unknowns: [],
      notices: noticesOf(shown, asked && shown !== this.main ? 0 : others.length),
      others,
      messageOf: (entry) => shown.messageOf(entry),
      rawOf: (entry) => shown.rawOf(entry),
    };
  }

  private sidechainOf({ agentId, parentUuid, uuid }: ClaudeCodeRecord, { line }: Place): Conversation {
    const parent = parentUuid ? (this.byLine.get(parentUuid) ?? this.lastSidechain) : null;
    const inherited = parent && parent !== this.main ? parent.id : "";
    const id = agentId ? `agent-${agentId}` : inherited || uuid || `line:${line}`;
    this.lastSidechain = this.sidechains.get(id) ?? new Conversation(id, this.textAt);
    this.sidechains.set(id, this.lastSidechain);
    return this.lastSidechain;
  }

  private describe(conversation: Conversation): SessionChoice {
    const updatedAt = conversation.entries.at(-1)?.storedAt ?? 0;
    if (conversation !== this.main) return { id: conversation.id, title: null, updatedAt };
    const summary = [...this.summaries].findLast(([line]) => this.byLine.has(line))?.[1];
    return { id: this.sessionId, title: this.title ?? summary ?? null, updatedAt };
  }
}

function noticesOf({ microcompactions }: Conversation, subagents: number): string[] {
  const notices: string[] = [];
  if (subagents === 1) notices.push(t("Left out 1 subagent's conversation, which can be opened on its own."));
  if (subagents > 1)
    notices.push(t("Left out {0} subagents' conversations, which can be opened on their own.", subagents));
  if (microcompactions > 0) notices.push(t("Claude Code cleared some tool results itself. They are shown as stored."));
  return notices;
}
