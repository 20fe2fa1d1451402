// Each part of a record is written to a tape and read back in the same order.
import { NO_CALLS, type Facts, type ToolCall } from "../../transcript/facts";
import type { Cost, Snapshot, Usage } from "../../transcript/model";
import { roleOf } from "../../transcript/normalise";
import type { Line, ParsedChunk } from "../lines";
import { shareSnapshot } from "../markers";
import type { Reply } from "../reply";
import type { SessionRecord } from "../session-record";
import { TapeReader, TapeWriter, type Tape } from "./tape";

/** Its lines are numbered from 0, since its thread does not know how many come before. */
export interface PackedChunk extends Omit<ParsedChunk, "lines"> {
  start: number;
  lineCount: number;
  tape: Tape;
}

export function packChunk({ lines, ...chunk }: ParsedChunk<SessionRecord>, start: number): PackedChunk {
  const tape = new TapeWriter();
  let snapshot: Snapshot | null = null;
  for (const { line, offset, bytes, record } of lines) {
    // What snapshots share is copied once.
    const event = record?.event;
    if (event?.type === "marker" && event.snapshot) snapshot = event.snapshot = shareSnapshot(event.snapshot, snapshot);
    tape.count(line);
    tape.count(offset - start);
    tape.count(bytes);
    tape.optional(record, writeRecord);
  }
  return { ...chunk, start, lineCount: lines.length, tape: tape.finish() };
}

export function unpackChunk(packed: PackedChunk, firstLine: number): ParsedChunk<SessionRecord> {
  const tape = new TapeReader(packed.tape);
  const lines: Line<SessionRecord>[] = [];
  while (lines.length < packed.lineCount) {
    lines.push({
      line: firstLine + tape.count(),
      offset: packed.start + tape.count(),
      bytes: tape.count(),
      record: tape.optional(readRecord),
    });
  }
  return { bytes: packed.bytes, checksum: packed.checksum, lines, nextLine: firstLine + packed.nextLine };
}

function writeRecord(tape: TapeWriter, record: SessionRecord): void {
  tape.shared(record.type);
  tape.shared(record.id);
  tape.shared(record.parentId);
  tape.value(record.storedAt);
  tape.shared(record.side);
  tape.optional(record.facts, writeFacts);
  tape.value(record.event);
  tape.optional(record.reply, writeReply);
  tape.shared(record.target);
  tape.shared(record.appendParentId);
  tape.shared(record.thinkingLevel);
  tape.shared(record.title);
  tape.shared(record.version);
  tape.value(record.evidence);
  tape.shared(record.unknownRole);
  tape.shared(record.byOpenClaw);
}

const readRecord = (tape: TapeReader): SessionRecord => ({
  type: tape.value(),
  id: tape.value(),
  parentId: tape.value(),
  storedAt: tape.value(),
  side: tape.value(),
  facts: tape.optional(readFacts),
  event: tape.value(),
  reply: tape.optional(readReply),
  target: tape.value(),
  appendParentId: tape.value(),
  thinkingLevel: tape.value(),
  title: tape.value(),
  version: tape.value(),
  evidence: tape.value(),
  unknownRole: tape.value(),
  byOpenClaw: tape.value(),
});

function writeFacts(tape: TapeWriter, facts: Facts): void {
  tape.shared(facts.role);
  tape.value(facts.timestamp);
  tape.count(facts.textLength);
  tape.count(facts.textBlocks);
  tape.value(facts.extraWeight);
  tape.count(facts.images);
  tape.count(facts.attachedImages);
  tape.count(facts.traits);
  tape.shared(facts.toolCallId);
  tape.shared(facts.toolName);
  writeCalls(tape, facts.calls);
  tape.count(facts.callLength);
  tape.value(facts.thinking);
}

const readFacts = (tape: TapeReader): Facts => ({
  role: roleOf(tape.value())!,
  timestamp: tape.value(),
  textLength: tape.count(),
  textBlocks: tape.count(),
  extraWeight: tape.value(),
  images: tape.count(),
  attachedImages: tape.count(),
  traits: tape.count(),
  toolCallId: tape.value(),
  toolName: tape.value(),
  calls: readCalls(tape),
  callLength: tape.count(),
  thinking: tape.value(),
});

function writeCalls(tape: TapeWriter, calls: readonly ToolCall[]): void {
  tape.count(calls.length);
  for (const { id, name } of calls) {
    tape.shared(id);
    tape.shared(name);
  }
}

function readCalls(tape: TapeReader): readonly ToolCall[] {
  const count = tape.count();
  if (count === 0) return NO_CALLS;
  const calls: ToolCall[] = [{ id: tape.value(), name: tape.value() }];
  while (calls.length < count) calls.push({ id: tape.value(), name: tape.value() });
  return calls;
}

function writeReply(tape: TapeWriter, reply: Reply): void {
  tape.value(reply.responseId);
  tape.shared(reply.provider);
  tape.shared(reply.model);
  tape.shared(reply.api);
  tape.shared(reply.stopReason);
  tape.value(reply.errorMessage);
  tape.optional(reply.usage, writeUsage);
}

const readReply = (tape: TapeReader): Reply => ({
  responseId: tape.value(),
  provider: tape.value(),
  model: tape.value(),
  api: tape.value(),
  stopReason: tape.value(),
  errorMessage: tape.value(),
  usage: tape.optional(readUsage),
});

function writeUsage(tape: TapeWriter, usage: Usage): void {
  tape.value(usage.input);
  tape.value(usage.output);
  tape.value(usage.cacheRead);
  tape.value(usage.cacheWrite);
  tape.value(usage.cacheWrite1h);
  tape.value(usage.promptTokens);
  tape.optional(usage.cost, writeCost);
}

const readUsage = (tape: TapeReader): Usage => ({
  input: tape.value(),
  output: tape.value(),
  cacheRead: tape.value(),
  cacheWrite: tape.value(),
  cacheWrite1h: tape.value(),
  promptTokens: tape.value(),
  cost: tape.optional(readCost),
});

function writeCost(tape: TapeWriter, cost: Cost): void {
  tape.value(cost.input);
  tape.value(cost.output);
  tape.value(cost.cacheRead);
  tape.value(cost.cacheWrite);
  tape.value(cost.total);
}

const readCost = (tape: TapeReader): Cost => ({
  input: tape.value(),
  output: tape.value(),
  cacheRead: tape.value(),
  cacheWrite: tape.value(),
  total: tape.value(),
});
