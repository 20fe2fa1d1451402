import type { Facts } from "./facts";
import type { Message } from "./message";
import type { Preamble } from "./preamble";

/** One session at one moment, whatever format it came from. All times are epoch milliseconds. */
export interface Transcript {
  readonly info: SessionInfo;
  /** The entries in storage order, without the header. A parent always precedes its children. */
  readonly entries: readonly Entry[];
  /** Every model call once, failed ones and those on abandoned branches included, in storage order. */
  readonly requests: readonly Request[];
  /** Every other model call that was paid for, once. */
  readonly charges: readonly Charge[];
  /** How many turns another program ran, such as Claude Code or Codex. They hold no requests, only charges. */
  readonly foreignTurns: number;
  /** By entry index, the request that an assistant entry repeats. OpenClaw copies history in order to rewrite it. */
  readonly copies: ReadonlyMap<number, Request>;
  /** The last entry of the active branch, or -1. */
  readonly tip: number;
  /** What the file proves about the release that wrote it. */
  readonly evidence: readonly ReleaseEvidence[];
  /** Hashes of results with media that can show whether cleanup had changed them. */
  readonly lateHashes: readonly LateHash[];
  /** From the system prompts that later releases store: the latest one's size, and every tool on offer. */
  readonly pinnedPrompt: PromptPin;
  /** Each entry in which OpenClaw pinned the system prompt or the tools. */
  readonly pins: readonly { entry: Entry; preamble: Preamble }[];
  /** What no known release writes. Whoever finds one also adds a notice. */
  readonly unknowns: readonly Unknown[];
  /** Sentences about what was skipped or repaired while reading. */
  readonly notices: readonly string[];
  /** Reads again the message of an entry that has facts. Callers must not change it. */
  readonly messageOf: (entry: Entry) => Message;
  /** The entry's record as stored. */
  rawOf(entry: Entry): string;
  /** The other sessions that were read with this one, such as the subagents inside a Claude Code file. */
  neighbours(): Transcript[];
}

export interface SessionInfo {
  id: string;
  /** "session" is the format that OpenClaw and pi share. */
  format: "session" | "claude-code";
  container: "jsonl" | "zstd" | "sqlite" | "html" | "bundle";
  /** The header's format version. */
  version: number | null;
  /** Whether the file shows signs of OpenClaw, as opposed to pi or Claude Code. */
  writtenByOpenClaw: boolean;
  agent: string | null;
  title: string | null;
  /** The key in the session index, which can hold a chat id: never shown or exported. */
  sessionKey: string | null;
  /** The key of the session that started this one as its subagent. It is as private as `sessionKey`. */
  spawnedBy: string | null;
  /** The session that this one came from, where the transcript names it. */
  origin: Origin | null;
  /** When the session began, or 0. What a fork or a rewind copied is older. */
  createdAt: number;
  /** What the session index says about the latest run. */
  window: number | null;
  overheadChars: number | null;
  preamble: Preamble | null;
  /** Another program that built the prompts, such as "codex". */
  harness: string | null;
  /** Set where an agent wrote the session through the library. */
  host?: RecordedHost;
  bytes: number;
}

/** How the library treats an agent's calls. It keeps one clock for a conversation, and leaves no markers. */
export interface Host {
  /** Every call is pruned as one to this model, whichever answers it. */
  model: Model;
  /** Whether OpenClaw's repairs apply. Without them the history is taken as it is, thinking included. */
  repairs: boolean;
}

/** Whose settings shape a session: OpenClaw's, those that an agent gives the library, or none that Prunescope knows. */
export type RanBy = "openclaw" | "library" | "other";

export const whoRan = ({ writtenByOpenClaw, host }: SessionInfo): RanBy =>
  writtenByOpenClaw ? "openclaw" : host ? "library" : "other";

export interface RecordedHost extends Host {
  /** The release, the window and the settings, by the keys of `--set`. They are as stored, and not yet checked. */
  values: Record<string, unknown>;
}

export interface Origin {
  id: string;
  /** A rewind, and any other session that begins as a copy, is a fork. */
  relation: "subagent" | "fork";
}

export interface Entry {
  /** Its position in `Transcript.entries`. */
  index: number;
  /** The stored id, or `line:N` for an entry without one. */
  id: string;
  /** The parent's index as the newest release resolves it, or -1 at a root. */
  parent: number;
  /** Whether the stored parent was missing or unknown. Old releases start an empty history here. */
  detached: boolean;
  storedAt: number;
  /** The line's number from 1, or in a database the row's position. */
  line: number;
  /** Where the source finds the record again, and its size in bytes. */
  offset: number;
  bytes: number;
  /** Set when the entry puts a message into the history, a compaction's summary included. */
  facts: Facts | null;
  event: Boundary | Marker | PromptRestart | ContextEdit | null;
}

/** History before this entry is replaced by its summary, if it has one, and the kept tail. */
export interface Boundary {
  type: "compaction" | "reset";
  /** The index of the first kept entry, or -1. */
  firstKept: number;
  tokensBefore: number | null;
  tokensAfter: number | null;
  /** Anthropic's server made this summary inside the reply before it. It holds for that model alone. */
  onServer?: { model: Model; replacedBlocks: number };
}

export const isBoundary = (event: Entry["event"]): event is Boundary =>
  event?.type === "compaction" || event?.type === "reset";

/** The system prompt was pinned anew, so the updates to it that precede this entry are no longer sent. */
export interface PromptRestart {
  type: "prompt-restart";
}

/** From here on, pi sends an earlier message with other content, or not at all. */
export interface ContextEdit {
  type: "context-edit";
  /** The index of the edited entry, or -1. */
  target: number;
  /** Unless the message is omitted, `messageOf` the edit's entry has the new content. */
  omits: boolean;
}

/** An `openclaw.cache-ttl` entry. */
export interface Marker {
  type: "marker";
  clock: Clock | null;
  /** The whole state, with deltas folded in. Consecutive markers that record the same one share an object. */
  snapshot: Snapshot | null;
  /** Whether the marker may record a change that cannot be read, so the snapshots before it no longer hold. */
  isUnreadable: boolean;
}

/** What is kept of a stored system prompt. Its text holds workspace files and its route an address, so neither is. */
export interface PromptPin {
  /** The system prompt and the tool definitions together; null unless both are stored. */
  overheadChars: number | null;
  tools: readonly string[];
}

/** The hash of a result's text as a marker gave it, three turns or more after the result. */
export interface LateHash {
  entry: Entry;
  hash: string;
}

export interface Clock {
  timestamp: number;
  provider: string;
  model: string;
}

/** What a release recorded about the results that it had changed. Keys are `tool:<call id>:<timestamp>`. */
export interface Snapshot {
  pruned: readonly { key: string; mode: "soft" | "hard"; placeholder?: string }[];
  /** The `frozenToolResults` that have `texts`. */
  cut: readonly { key: string; texts: readonly string[] }[];
}

export interface Request {
  /** Its position in `Transcript.requests`. Users count from 1. */
  index: number;
  /** The assistant entry that it produced. Its history is that entry's ancestors. */
  entry: Entry;
  /** The provider's id for the response, or empty. Some servers repeat one. */
  responseId: string;
  startedAt: number;
  endedAt: number;
  /** Requests with the same provider, model and API share one object. */
  model: Model;
  stopReason: string;
  errorMessage: string | null;
  /** The recorded token counts. Null when the entry has none, or only zeros. */
  usage: Usage | null;
  thinkingLevel: string | null;
  /** The run that made it, where the release stores that. It can name a chat: never shown or exported. */
  runId: string | null;
  /** Whether its reply has these fields, which dates the release that stored it. */
  hasResponseModel: boolean;
  hasContextUsage: boolean;
  /** The turn counts from 1, in storage order, and grows at the first request after a user message. */
  turn: number;
  /** Whether its turn was started by a heartbeat or wake event. */
  heartbeat: boolean;
}

/** A model call that was paid for and is no request of the conversation, so it is billed but never replayed. */
export interface Charge {
  /**
   * A "foreign-turn" adds up the calls of a turn that another program ran. An "iteration" is a further pass within one
   * response, and "tool" is the use that a tool made of a model.
   */
  kind: "foreign-turn" | "summary" | "cache-warming" | "advisor" | "iteration" | "tool" | "other";
  /** The entry that records it. */
  entry: Entry;
  startedAt: number;
  model: Model | null;
  usage: Usage;
  /** The same in every copy of it. */
  identity: string;
}

export interface Model {
  provider: string;
  id: string;
  api: string;
}

/** The counts do not overlap: a prompt is input + cacheRead + cacheWrite. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that went to the one-hour cache. */
  cacheWrite1h: number;
  /** The prompt's size: `contextUsage.promptTokens` where recorded, else the sum above. 0 if a charge has none. */
  promptTokens: number;
  /** US dollars as recorded. Null when absent, or zero despite tokens. */
  cost: Cost | null;
  /** Set where the record counted the cached tokens in `input` too. They were taken out of it, and out of its cost. */
  overlapped?: true;
  premiums?: Premium[];
}

/** A way of running a request that raises all of its rates. */
export type Premium = "fast" | "us-only";

/** Where a record gives only a total, the parts are 0. */
export interface Cost {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  total: number;
  /** Set where the record says that it could price only a part. */
  isLowerBound?: true;
}

/** Something that a newer release may have written. No claim may rest on what it could have changed. */
export interface Unknown {
  /** A "marker" hides what was pruned. The others may hide anything: an "entry" by its type, a "format" by its version. */
  kind: "marker" | "entry" | "format" | "schema" | "row" | "time";
  /** The index of the first entry that it can affect; 0 if that is not known. */
  from: number;
}

/** A sign that bounds the release. The table of releases says what each one implies. */
export type ReleaseSign =
  | { sign: "named"; release: string; where: "store" | "status-result" | "bundle" }
  | { sign: "schema"; version: number }
  | {
      sign:
        | "marker-before-prompt"
        | "marker-after-run"
        | "injected-reply"
        | "bootstrap-context"
        | "runtime-context"
        | "leaf-entry"
        | "one-hour-writes"
        | "transcript-api"
        | "reset-entry"
        | "model-snapshot"
        | "response-id"
        | "response-model"
        | "context-usage"
        | "run-id"
        | "pruned-list"
        | "frozen-list"
        | "header-v4"
        | "checkpoint-for-small-change"
        | "delta-marker"
        | "system-prompt-pin"
        | "later-entry"
        | "cost-status";
    };

/** A sign with the indexes of the first and the last entry that show it. Null for a sign of the file as a whole. */
export type ReleaseEvidence = ReleaseSign & { at: { first: number; last: number } | null };
