import { factsOf, type Facts } from "../../../transcript/facts";
import { blocksOf, sentTextOf, textsOf, type Message } from "../../../transcript/message";
import type {
  Boundary,
  ContextEdit,
  PromptPin,
  PromptRestart,
  RecordedHost,
  ReleaseSign,
} from "../../../transcript/model";
import { normaliseMessage } from "../../../transcript/normalise";
import type { Preamble } from "../../../transcript/preamble";
import { amountOf, isObject, objectOf, stringOf, timeOf, type JsonObject } from "../../../util/json";
import { idFromName } from "../../discovery/file-names";
import { pinnedPreamble } from "../../preambles";
import type { StoredCharge } from "../charge-log";
import { replyOf, type Reply } from "../reply";
import { chargeOf, entryChargeOf, isForeign } from "./charges";
import { placedResultsOf, promptPinOf, serverSummaryOf, type ServerSummary } from "./later-entries";
import { storedMarkerOf, type StoredMarker } from "./markers";
import { systemMessageOf, type SystemMessage } from "./system-messages";

/** What is kept of one line in the format that OpenClaw and pi share. */
export interface SessionRecord {
  type: string;
  id: string;
  /** The parent's id: null at a root, and undefined when the line names no parent. */
  parentId: string | null | undefined;
  storedAt: number;
  /** Whether the entry was written beside the active branch, without moving its tip. */
  side: boolean;
  message: Message | null;
  facts: Facts | null;
  event: Boundary | PromptRestart | ContextEdit | null;
  /** The facts of a message that stays out of the history until a later entry places it. */
  pendingFacts: Facts | null;
  /** What only a few entries hold. */
  extra: Extra | null;
  /** What an assistant message says about its model call, if one may have produced it. */
  reply: Reply | null;
  /** A boundary's first kept entry (by position in version 1), or where a `leaf` entry or an edit points. */
  target: string | number | null | undefined;
  appendParentId: string;
  thinkingLevel: string;
  title: string;
  /** The format version, if the line is the header. */
  version: number;
  evidence: ReleaseSign | null;
  /** The type or role that makes it an entry of no known release. */
  unknownName: string | null;
  byOpenClaw: boolean;
}

interface Extra {
  marker?: StoredMarker;
  pin?: PromptPin;
  preamble?: Preamble;
  placedIds?: string[];
  serverSummary?: ServerSummary;
  systemMessage?: SystemMessage;
  charge?: StoredCharge | null;
  /** Another program ran the turn. */
  isForeign?: boolean;
  /** The line is from Claude Code's transcript. */
  isStray?: boolean;
  /** In a header, the id of the session that this one was forked from. */
  forkedFrom?: string;
  /** In a header, how the library pruned for the agent that wrote it. */
  host?: RecordedHost;
}

/** The types of entry that can be the tip of a branch. */
export const ORDINARY_TYPES = new Set([
  "message",
  "custom_message",
  "compaction",
  "branch_summary",
  "reset",
  "custom",
  "model_change",
  "thinking_level_change",
  "label",
  "session_info",
  "usage",
  "context_edit",
]);

/** OpenClaw's own `custom` entries that change no request. Those of plugins have other prefixes, and cannot. */
const INERT_CUSTOM_TYPES = new Set([
  "openclaw:prompt-error",
  "openclaw:bootstrap-context:full",
  "openclaw.google-prompt-cache",
  "openclaw.runtime-context",
  "openclaw.code-mode-store",
]);

const idOf = (value: unknown): string => (typeof value === "number" ? String(value) : stringOf(value));
const referenceOf = (value: unknown): string | null | undefined => (value === null ? null : idOf(value) || undefined);

/** The message that an entry puts into the history. That of an edit only carries the new content, as blocks. */
export function sessionMessageOf(line: JsonObject): Message | null {
  const { type, timestamp, summary } = line;
  if (type === "message") return normaliseMessage(line.message);
  if (type === "compaction") return normaliseMessage({ role: "compactionSummary", summary, timestamp });
  if (type === "context_edit")
    return normaliseMessage({ role: "toolResult", content: objectOf(line.replacement).content });
  if (type === "branch_summary" && summary) return normaliseMessage({ role: "branchSummary", summary, timestamp });
  if (type !== "custom_message") return null;
  const { customType, content, display, details } = line;
  return normaliseMessage({ role: "custom", customType, content, display, details, timestamp });
}

export function sessionRecordOf(line: JsonObject): SessionRecord | null {
  const { type } = line;
  if (typeof type !== "string") return null;
  const message = type === "context_edit" ? null : sessionMessageOf(line);
  const record: SessionRecord = {
    type,
    id: idOf(line.id),
    parentId: referenceOf(line.parentId),
    storedAt: timeOf(line.timestamp),
    side: line.appendMode === "side",
    message,
    facts: null,
    event: null,
    pendingFacts: null,
    extra: null,
    reply: null,
    target: undefined,
    appendParentId: "",
    thinkingLevel: "",
    title: "",
    version: 0,
    evidence: null,
    unknownName: null,
    byOpenClaw: false,
  };
  if (message) readMessage(record, message, type === "message" ? objectOf(line.message) : line);
  if (type !== "message") readControl(record, line);
  else if (!message) readOtherRole(record, objectOf(line.message));
  if (line.usage !== undefined) record.extra = { ...record.extra, charge: entryChargeOf(line) };
  return record;
}

function readOtherRole(record: SessionRecord, stored: JsonObject): void {
  if (stored.role === "system") record.extra = { systemMessage: systemMessageOf(stored) };
  else record.unknownName = stringOf(stored.role);
}

function readMessage(record: SessionRecord, message: Message, stored: JsonObject): void {
  const isExcluded = stored.excludeFromContext === true || message.customType === "run-failed-before-reply";
  if (!isExcluded) record.facts = factsOf(message);
  else if (stored.openclawModelPlacement === "pending") record.pendingFacts = factsOf(message);
  record.storedAt ||= message.timestamp ?? 0;
  record.byOpenClaw = message.__openclaw !== undefined || message.provider === "openclaw";
  if (message.role === "toolResult" && stored.usage) record.extra = { charge: chargeOf("tool", stored) };
  if (message.role === "assistant") {
    const injected = message.stopReason === "injected";
    const byGateway = injected || message.provider === "openclaw" || Boolean(stored.openclawDeliveryMirror);
    if (stored.providerReplay !== undefined) readProviderReplay(record, stored);
    // The library records no request for a reply that was already in the history it was given.
    if (!byGateway && stored.noRequest !== true) readModelCall(record, message, stored);
    const usage = objectOf(stored.usage);
    if (injected) record.evidence = { sign: "injected-reply" };
    else if (objectOf(usage.cost).status !== undefined) record.evidence = { sign: "cost-status" };
    else if (usage.cacheWrite5m !== undefined || usage.usageReport) record.evidence = { sign: "later-entry" };
    else if (message.api === "openclaw-transcript") record.evidence = { sign: "transcript-api" };
    else if (usage.cacheWrite1h !== undefined) record.evidence = { sign: "one-hour-writes" };
  } else if (message.toolName === "session_status") {
    const named = /OpenClaw v?(\d{4})\.(\d{1,2})\.(\d{1,3})/.exec(textsOf(blocksOf(message)).join("\n"));
    if (named) record.evidence = { sign: "named", release: named.slice(1).join("."), where: "status-result" };
  } else if (message.customType) {
    readCustomType(record, message.customType);
  } else if (message.__openclaw?.modelPromptProjection !== undefined) {
    record.evidence = { sign: "later-entry" };
    if (sentTextOf(message) === null) record.unknownName = "modelPromptProjection";
  }
}

function readModelCall(record: SessionRecord, message: Message, stored: JsonObject): void {
  if (isForeign(stored)) {
    record.extra = { isForeign: true, charge: chargeOf("foreign-turn", stored) };
    record.byOpenClaw = true;
  } else {
    record.reply = replyOf(message, stored, stored.responseId);
  }
}

/** A header names the session that it was forked from by its file, or as `sqlite:<agent>:<id>:<database>`. */
function forkSourceOf({ parentSession, branchedFrom }: JsonObject): string {
  const source = stringOf(parentSession ?? branchedFrom);
  return source.startsWith("sqlite:") ? (source.split(":")[2] ?? "") : idFromName(source.replaceAll("\\", "/"));
}

function hostOf({ prunescope }: JsonObject): RecordedHost | undefined {
  if (!isObject(prunescope)) return undefined;
  const { provider, id, api } = objectOf(prunescope.model);
  const model = { provider: stringOf(provider), id: stringOf(id), api: stringOf(api) };
  return { model, repairs: prunescope.repairs === true, values: objectOf(prunescope.values) };
}

function readProviderReplay(record: SessionRecord, stored: JsonObject): void {
  const serverSummary = serverSummaryOf(stored);
  const type = stringOf(objectOf(stored.providerReplay).type);
  if (serverSummary) record.extra = { serverSummary };
  else if (/compaction/.test(type)) record.unknownName = type;
}

function readCustomType(record: SessionRecord, customType: string): void {
  record.byOpenClaw ||= customType.startsWith("openclaw") || customType === "model-snapshot";
  if (customType === "model-snapshot") record.evidence = { sign: "model-snapshot" };
  if (customType === "openclaw.runtime-context") record.evidence = { sign: "runtime-context" };
  if (customType === "openclaw:bootstrap-context:full") record.evidence = { sign: "bootstrap-context" };
  if (customType === "openclaw.system-update") record.evidence = { sign: "later-entry" };
}

function readCustomEntry(record: SessionRecord, customType: string, data: unknown): void {
  readCustomType(record, customType);
  if (customType === "openclaw.cache-ttl") {
    const marker = storedMarkerOf(data);
    record.extra = { marker };
    if (marker.state?.kind === "delta") record.evidence = { sign: "delta-marker" };
    else if (objectOf(data).frozenToolResults) record.evidence = { sign: "frozen-list" };
  } else if (customType === "openclaw.system-prompt") {
    record.extra = { pin: promptPinOf(data), preamble: pinnedPreamble(objectOf(data)) };
    record.evidence = { sign: "system-prompt-pin" };
    if (objectOf(data).restart === true) record.event = { type: "prompt-restart" };
  } else if (customType === "openclaw.background-result-placement") {
    record.extra = { placedIds: placedResultsOf(data) };
    record.evidence = { sign: "later-entry" };
  } else if (/^openclaw[.:]/.test(customType) && !INERT_CUSTOM_TYPES.has(customType)) {
    record.unknownName = customType;
  }
}

function readControl(record: SessionRecord, line: JsonObject): void {
  switch (line.type) {
    case "session":
      record.version = amountOf(line.version) ?? 1;
      record.thinkingLevel = stringOf(line.thinkingLevel);
      record.extra = { forkedFrom: forkSourceOf(line), host: hostOf(line) };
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
    case "context_edit":
      record.event = { type: "context-edit", target: -1, omits: !line.replacement };
      record.target = idOf(line.targetId);
      break;
    case "custom":
      readCustomEntry(record, stringOf(line.customType), line.data);
      break;
    case "thinking_level_change":
      record.thinkingLevel = stringOf(line.thinkingLevel);
      break;
    case "session_info":
      record.title = stringOf(line.name);
      break;
    default:
      if ("parentUuid" in line || "leafUuid" in line) record.extra = { isStray: true };
      else if (!ORDINARY_TYPES.has(record.type)) record.unknownName = record.type;
  }
}
