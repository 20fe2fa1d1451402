import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resultKey } from "../../transcript/facts";
import { blocksOf, type Message } from "../../transcript/message";
import type { RecordedHost } from "../../transcript/model";
import { objectOf, stringOf } from "../../util/json";
import { t } from "../../util/translate";
import { messageAt, type Feed } from "../feed";

const FORMAT_VERSION = 3;

/** The file's entry for one of the feed's, or for a reply that has yet to come back in a history. */
export interface Written {
  id: string;
  /** For a result: the engine's key, and the time that tells it from others with its call id. */
  result?: { key: string; callId: string; timestamp: number };
}

export interface WrittenReply extends Written {
  /** Its blocks as JSON. */
  content: string;
}

/** Writes one conversation as a session. An edited history becomes a branch, so the file only ever grows. */
export class Recorder {
  private readonly written: Written[] = [];
  private readonly sessionId = randomUUID();
  private file: string | null = null;
  private entries = 0;
  private hasFailed = false;

  constructor(
    private readonly folder: string,
    private readonly host: RecordedHost,
  ) {}

  /** Adds the feed's entries after the first `kept`, of which the first can be `reply`. Returns the last one's id. */
  addHistory(feed: Feed, kept: number, reply: WrittenReply | null, now: number): string | null {
    const { written } = this;
    this.write(now, (add) => {
      const timeOf = resultTimes(written, now);
      written.length = kept;
      for (let index = kept; index < feed.entries.length; index++) {
        const message = messageAt(feed, index);
        const parentId = written.at(-1)?.id ?? null;
        if (index === kept && reply) {
          written.push(replyAsKept(reply, message, add));
        } else if (message.role === "toolResult" && !this.host.repairs) {
          const result = timeOf(resultKey(feed.entries[index].facts!), message.toolCallId!);
          written.push({
            id: add(parentId, "message", { message: { ...message, timestamp: result.timestamp } }),
            result,
          });
        } else {
          const stored = message.role === "assistant" ? { ...message, noRequest: true } : message;
          written.push({ id: add(parentId, "message", { message: stored }) });
        }
      }
    });
    return written.at(-1)?.id ?? null;
  }

  addReply(parentId: string | null, message: Message, now: number): WrittenReply | null {
    let reply: WrittenReply | null = null;
    this.write(now, (add) => {
      reply = { id: add(parentId, "message", { message }), content: JSON.stringify(message.content) };
    });
    return reply;
  }

  /** A file with a gap would replay wrongly, so the first failure ends it. The model call goes on either way. */
  private write(now: number, addEntries: (add: Add) => void): void {
    if (this.hasFailed) return;
    try {
      const timestamp = new Date(now).toISOString();
      const lines: string[] = [];
      addEntries((parentId, type, fields) => {
        const id = (++this.entries).toString(16).padStart(8, "0");
        lines.push(`${JSON.stringify({ type, id, parentId, timestamp, ...fields })}\n`);
        return id;
      });
      // Without the flag that creates it, a file that was deleted does not come back without its beginning.
      const descriptor = openSync((this.file ??= this.create(timestamp)), constants.O_WRONLY | constants.O_APPEND);
      try {
        for (const line of lines) appendFileSync(descriptor, line);
      } finally {
        closeSync(descriptor);
      }
    } catch (error) {
      this.hasFailed = true;
      const problem = t(
        "The record of a conversation in {0} stops here: {1}",
        this.folder,
        stringOf(objectOf(error).message),
      );
      process.emitWarning(problem, { type: "PrunescopeWarning", code: "PRUNESCOPE_RECORD" });
    }
  }

  private create(timestamp: string): string {
    const { folder, sessionId: id, host } = this;
    const file = join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`);
    const header = { type: "session", version: FORMAT_VERSION, id, timestamp, prunescope: host };
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${JSON.stringify(header)}\n`, { flag: "wx", mode: 0o600 });
    return file;
  }
}

type Add = (parentId: string | null, type: string, fields: object) => string;

/** A program may keep less of a reply than the model gave, or more than could be read from a stream. */
function replyAsKept({ id, content }: WrittenReply, kept: Message, add: Add): Written {
  if (JSON.stringify(blocksOf(kept)) === content) return { id };
  return { id: add(id, "context_edit", { targetId: id, replacement: { content: blocksOf(kept) } }) };
}

/** A replay knows a result by its call id and time, so that pair must stay the same exactly where the live key does. */
function resultTimes(written: readonly Written[], now: number): (key: string, callId: string) => Result {
  const byKey = new Map<string, Result>();
  const latest = new Map<string, number>();
  const note = (result: Result): Result => {
    byKey.set(result.key, result);
    latest.set(result.callId, Math.max(result.timestamp, latest.get(result.callId) ?? 0));
    return result;
  };
  for (const { result } of written) if (result) note(result);
  return (key, callId) =>
    byKey.get(key) ?? note({ key, callId, timestamp: Math.max(now, (latest.get(callId) ?? 0) + 1) });
}

type Result = NonNullable<Written["result"]>;
