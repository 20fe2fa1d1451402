import { factsOf, type Facts } from "../transcript/facts";
import { amountOf, objectOf, stringOf, timeOf, type JsonObject } from "../transcript/json";
import { blocksOf, textsOf, type Message } from "../transcript/message";
import type { Boundary, Marker, ReleaseEvidence } from "../transcript/model";
import { normaliseMessage } from "../transcript/normalise";
import { markerOf } from "./markers";
import { replyOf, type Reply } from "./reply";

/** What is kept of one line in the format that OpenClaw and pi share. */
export interface SessionRecord {
  type: string;
  id: string;
  /** Null at a root, undefined when the line names no parent. */
  parentId: string | null | undefined;
  storedAt: number;
  /** Written beside the active branch, without moving its tip. */
  side: boolean;
  facts: Facts | null;
  event: Boundary | Marker | null;
  /** Of an assistant message that a model call may have produced. */
  reply: Reply | null;
  /** A boundary's first kept entry (by position in version 1), or where a `leaf` entry points. */
  target: string | number | null | undefined;
  appendParentId: string;
  thinkingLevel: string;
  title: string;
  /** Of the header. */
  version: number;
  evidence: ReleaseEvidence | null;
  /** A message entry whose message has no role that is known. */
  unknownRole: boolean;
  byOpenClaw: boolean;
}

const idOf = (value: unknown): string => (typeof value === "number" ? String(value) : stringOf(value));
const referenceOf = (value: unknown): string | null | undefined => (value === null ? null : idOf(value) || undefined);

/** The message that an entry puts into the context. */
export function sessionMessageOf(line: JsonObject): Message | null {
  const { type, timestamp, summary } = line;
  if (type === "message") return normaliseMessage(line.message);
  if (type === "compaction") return normaliseMessage({ role: "compactionSummary", summary, timestamp });
  if (type === "branch_summary" && summary) return normaliseMessage({ role: "branchSummary", summary, timestamp });
  if (type !== "custom_message") return null;
  const { customType, content, display, details } = line;
  return normaliseMessage({ role: "custom", customType, content, display, details, timestamp });
}

export function sessionRecordOf(line: JsonObject): SessionRecord | null {
  const { type } = line;
  if (typeof type !== "string") return null;
  const record: SessionRecord = {
    type,
    id: idOf(line.id),
    parentId: referenceOf(line.parentId),
    storedAt: timeOf(line.timestamp),
    side: line.appendMode === "side",
    facts: null,
    event: null,
    reply: null,
    target: undefined,
    appendParentId: "",
    thinkingLevel: "",
    title: "",
    version: 0,
    evidence: null,
    unknownRole: false,
    byOpenClaw: false,
  };
  const message = sessionMessageOf(line);
  if (message) readMessage(record, message, type === "message" ? objectOf(line.message) : line);
  if (type !== "message") readControl(record, line);
  else record.unknownRole = !message;
  return record;
}

function readMessage(record: SessionRecord, message: Message, stored: JsonObject): void {
  if (stored.excludeFromContext !== true) record.facts = factsOf(message);
  record.storedAt ||= message.timestamp ?? 0;
  record.byOpenClaw = message.__openclaw !== undefined || message.provider === "openclaw";
  if (message.role === "assistant") {
    const injected = message.stopReason === "injected";
    const byGateway = injected || message.provider === "openclaw" || Boolean(stored.openclawDeliveryMirror);
    if (!byGateway) record.reply = replyOf(message, stored, stored.responseId);
    if (injected) record.evidence = { sign: "injected-reply" };
    else if (message.api === "openclaw-transcript") record.evidence = { sign: "transcript-api" };
    else if (objectOf(stored.usage).cacheWrite1h !== undefined) record.evidence = { sign: "one-hour-writes" };
  } else if (message.toolName === "session_status") {
    const named = /OpenClaw v?(\d{4})\.(\d{1,2})\.(\d{1,3})/.exec(textsOf(blocksOf(message)).join("\n"));
    if (named) record.evidence = { sign: "named", release: named.slice(1).join("."), where: "status-result" };
  } else if (message.customType) {
    readCustomType(record, message.customType);
  }
}

function readCustomType(record: SessionRecord, customType: string): void {
  record.byOpenClaw ||= customType.startsWith("openclaw") || customType === "model-snapshot";
  if (customType === "openclaw.runtime-context") record.evidence = { sign: "runtime-context" };
  if (customType === "openclaw:bootstrap-context:full") record.evidence = { sign: "bootstrap-context" };
}

function readControl(record: SessionRecord, line: JsonObject): void {
  switch (line.type) {
    case "session":
      record.version = amountOf(line.version) ?? 1;
      record.thinkingLevel = stringOf(line.thinkingLevel);
      if (record.version >= 4) record.evidence = { sign: "header-v4" };
      break;
    case "compaction":
    case "reset":
      record.event = {
        type: line.type,
        firstKept: -1,
        tokensBefore: amountOf(line.tokensBefore) || null,
        tokensAfter: amountOf(line.tokensAfter),
      };
      record.target = idOf(line.firstKeptEntryId) || amountOf(line.firstKeptEntryIndex);
      if (line.type === "reset") record.evidence = { sign: "reset-entry" };
      break;
    case "leaf":
      record.target = referenceOf(line.targetId);
      record.appendParentId = idOf(line.appendParentId);
      record.evidence = { sign: "leaf-entry" };
      break;
    case "custom":
      readCustomType(record, stringOf(line.customType));
      if (line.customType !== "openclaw.cache-ttl") break;
      record.event = markerOf(line.data);
      if (objectOf(line.data).frozenToolResults) record.evidence = { sign: "frozen-list" };
      break;
    case "thinking_level_change":
      record.thinkingLevel = stringOf(line.thinkingLevel);
      break;
    case "session_info":
      record.title = stringOf(line.name);
  }
}
