// All sessions share the trace, and most of its lines repeat a whole history. Only the start of a few is parsed.
import { join } from "node:path";
import type { Request } from "../../transcript/model";
import { preambleOf, type Preamble } from "../../transcript/preamble";
import { firstIndex } from "../../util/first-index";
import { amountOf, objectOf, parseObject, stringOf, timeOf, type JsonObject } from "../../util/json";
import { statOf } from "../containers/files";
import { filesIn, hashIn, namedParts } from "../preambles";
import { wordIn } from "./run";
import { RecordFile } from "./stores";

export const usualTraceIn = (stateFolder: string): string => join(stateFolder, "logs", "cache-trace.jsonl");

export interface TracedRequest {
  at: number;
  thinkingLevel: string | null;
  preambles: readonly Preamble[];
}

/** What a run's lines have said so far. */
interface TracedRun {
  snapshot: Preamble | null;
  text: Preamble | null;
  requests: TracedRequest[];
}

/** A line's ids and stage come before its data, within this many bytes. */
const HEAD_BYTES = 2048;
const CHUNK_BYTES = 8 * 1024 * 1024;
const HISTORY_START = Buffer.from(',"messageCount":');
/** Releases without snapshots may hold the system prompt in "session:loaded" alone. */
const STAGES = ["session:loaded", "cache:state", "stream:context"];
/** A request starts within this span after its line. */
const SAME_REQUEST_MS = 5000;

/** A request's lines in the trace are written a moment before it starts. */
export const TRACE_LEAD_MS = 5000;

const [STAGE, SESSION, RUN] = ["stage", "sessionId", "runId"].map((key) => new RegExp(`"${key}":\\s*"([^"]*)"`));

/** What the cache trace says of the preamble and the thinking level of each request. */
export class CacheTrace {
  /** Grows with each traced request. */
  version = 0;
  private readonly lines: RecordFile;
  private readonly runs = new Map<string, TracedRun>();
  readonly sessions = new Map<string, TracedRequest[]>();
  /** Most requests have the same preamble as many others, and share one object. */
  private readonly known = new Map<string, Preamble>();

  /** Without `isWanted`, every session is read. */
  constructor(
    readonly file: string,
    private readonly isWanted: (session: string, runId: string) => boolean = () => true,
  ) {
    this.lines = new RecordFile(file, CHUNK_BYTES);
  }

  get isDamaged(): boolean {
    return this.lines.isDamaged;
  }

  /** When the trace was last written to, or 0. */
  get modifiedAt(): number {
    return statOf(this.file)?.mtimeMs ?? 0;
  }

  /** Reads what was added. */
  readOn(): void {
    this.lines.readOn((line) => this.add(line));
  }

  /** A fork copies requests, and leaves their lines under the session that made them. So a run's id comes first. */
  find(session: string, { runId, startedAt }: Request): TracedRequest | null {
    const traced = (runId ? this.runs.get(runId)?.requests : this.sessions.get(session)) ?? [];
    const found = traced[firstIndex(traced.length, (place) => traced[place].at > startedAt) - 1];
    if (runId) return found ?? traced[0] ?? null;
    return found && startedAt - found.at <= SAME_REQUEST_MS ? found : null;
  }

  /** Returns whether the line was sound. */
  private add(line: Buffer): boolean {
    const head = line.toString("utf8", 0, HEAD_BYTES);
    const stage = STAGE.exec(head)?.[1];
    if (stage === undefined) return false;
    if (!STAGES.includes(stage)) return true;
    if (!this.isWanted(SESSION.exec(head)?.[1] ?? "", RUN.exec(head)?.[1] ?? "")) return true;
    const end = line.indexOf(HISTORY_START);
    const event = parseObject(end < 0 ? line.toString() : `${line.toString("utf8", 0, end)}}`);
    if (event) this.addEvent(event);
    return event !== null;
  }

  private addEvent({ stage, ts, sessionId, runId, options, system, systemDigest }: JsonObject): void {
    const [session, at] = [stringOf(sessionId), timeOf(ts)];
    const key = stringOf(runId) || session;
    const run = this.runs.get(key) ?? { snapshot: null, text: null, requests: [] };
    this.runs.set(key, run);
    const { snapshot, thinkingLevel } = objectOf(options);
    if (stage === "cache:state") run.snapshot = this.snapshotOf(objectOf(snapshot));
    const systemHash = hashIn(systemDigest);
    if (systemHash) {
      run.text = this.shared(systemHash, () =>
        preambleOf("trace-text", { systemHash, files: filesIn(stringOf(system)) }),
      );
    }
    if (stage !== "stream:context" || !at) return;
    const preambles = [run.snapshot, run.text].filter((preamble) => preamble !== null);
    const request = { at, thinkingLevel: wordIn(thinkingLevel), preambles };
    if (!this.sessions.has(session)) this.sessions.set(session, []);
    // After a rewrite of the file, lines can come again.
    for (const list of [run.requests, this.sessions.get(session)!]) if (at > (list.at(-1)?.at ?? 0)) list.push(request);
    this.version++;
  }

  private snapshotOf(snapshot: JsonObject): Preamble {
    const { systemPromptDigest, systemPromptSuffixDigest, toolDigest, toolCount, toolNames } = snapshot;
    const [systemHash, suffixHash, toolsHash] = [systemPromptDigest, systemPromptSuffixDigest, toolDigest].map(hashIn);
    const known = { systemHash, suffixHash, toolsHash, toolCount: amountOf(toolCount) };
    return this.shared(JSON.stringify(known), () => preambleOf("trace", { ...known, tools: namedParts(toolNames) }));
  }

  private shared(key: string, make: () => Preamble): Preamble {
    return this.known.get(key) ?? this.known.set(key, make()).get(key)!;
  }
}
