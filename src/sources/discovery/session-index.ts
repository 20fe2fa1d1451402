import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionInfo } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { amountOf, isObject, objectOf, objectsOf, parseObject, stringOf, type JsonObject } from "../../util/json";
import { t } from "../../util/translate";
import { isFile, statOf, withFile } from "../containers/files";
import { digestOf } from "../digest";
import { reportedPreamble } from "../preambles";

/** What OpenClaw's index says about a session's latest run. */
export type IndexEntry = Pick<
  SessionInfo,
  "title" | "sessionKey" | "spawnedBy" | "window" | "overheadChars" | "preamble" | "harness"
>;

export const NOT_INDEXED: IndexEntry = {
  title: null,
  sessionKey: null,
  spawnedBy: null,
  window: null,
  overheadChars: null,
  preamble: null,
  harness: null,
};

const OWN_HARNESSES = ["", "openclaw", "pi"];
const MAX_TITLE = 200;
/** Digits among words are no sign of one: a title can name an invoice, a date or a version. */
const IDENTIFIERS = [
  // A routing key such as `telegram:g-42`, alone or after a name.
  /^[a-z][\w-]*:[^\s/:]\S*$|\b(?:agent|group|channel|direct|dm|thread|topic|user|id):[^\s/:]/,
  // A phone number, a number that is called an id, and one with no word beside it.
  /\+\d[\d ()-]{5}|\bid\W{0,2}\d{5}|(?<![\w-])-\d{7}|^\P{L}*\d{7}\P{L}*$/iu,
  // An address.
  /\S@[\w-]+(?:\.[\w-]+)*\.[a-z]{2}/i,
];
const OBJECT_KEY = /"([^"\\]*)"\s*:\s*\{/g;
const PEER = /:(?:group|channel|direct|dm|thread|topic|user):([^:]+)/g;

/** A short id, such as a topic's, counts only as a word of its own. */
const holdsPeer = (title: string, peer: string): boolean =>
  peer.length > 4
    ? title.includes(peer.replace(/^[-+]/, ""))
    : title.split(/[^\p{L}\d]+/u).includes(peer.replace(/^-/, ""));

/** OpenClaw makes names up from keys and chat ids when it has nothing better. Those are passed over. */
export function safeTitle(candidates: readonly unknown[], sessionKey: string): string | null {
  const peers = [...sessionKey.toLowerCase().matchAll(PEER)].map((match) => match[1]);
  const titles = candidates.map((candidate) =>
    // The title is masked first, since the cut could leave too little of a credential to recognise.
    maskCredentials(stringOf(candidate).slice(0, 2 * MAX_TITLE))
      .slice(0, MAX_TITLE)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
  );
  const isSafe = (title: string): boolean =>
    title !== "" &&
    title !== sessionKey &&
    !(title === "main" && sessionKey.endsWith(":main")) &&
    !IDENTIFIERS.some((identifier) => identifier.test(title)) &&
    !peers.some((peer) => holdsPeer(title.toLowerCase(), peer));
  return titles.find(isSafe) ?? null;
}

const titleIn = ({ label, displayName, subject }: JsonObject, sessionKey: string): string | null =>
  safeTitle([label, displayName, subject], sessionKey);

export function indexEntryOf(sessionKey: string, entry: JsonObject): IndexEntry {
  const harness = stringOf(entry.agentHarnessId);
  return {
    title: titleIn(entry, sessionKey),
    sessionKey,
    spawnedBy: stringOf(entry.spawnedBy) || null,
    window: amountOf(entry.contextTokens) || null,
    overheadChars: overheadOf(objectOf(entry.systemPromptReport)),
    preamble: reportedPreamble(entry.systemPromptReport),
    harness: OWN_HARNESSES.includes(harness) ? null : harness,
  };
}

export function overheadOf(report: JsonObject): number | null {
  const system = amountOf(objectOf(report.systemPrompt).chars);
  if (system === null) return null;
  const tools = objectOf(report.tools);
  const summaries = objectsOf(tools.entries).reduce((sum, tool) => sum + (amountOf(tool.summaryChars) ?? 0), 0);
  return system + (amountOf(tools.schemaChars) ?? 0) + summaries;
}

export type IndexSpan = [start: number, end: number];

export interface IndexPlace {
  digest: string;
  span?: IndexSpan;
}

export interface SessionIndex {
  /** By session id. An entry is worked out when it is asked for. */
  entries: Pick<ReadonlyMap<string, IndexEntry>, "get" | "keys">;
  titleOf(id: string): string | null;
  /** By session id, a digest that changes with its entry, and where that lies in the file if it was found. */
  places(): Record<string, IndexPlace>;
  /** Why an index that is there was not used. */
  problem: string | null;
}

export const NO_INDEX: SessionIndex = {
  entries: new Map(),
  titleOf: () => null,
  places: () => ({}),
  problem: null,
};

/** A folder's `sessions.json`. Transcripts can be read without it, so a missing or broken one is empty. */
export function readIndex(folder: string): SessionIndex {
  const file = join(folder, "sessions.json");
  if (!statOf(file)) return NO_INDEX;
  const bytes = isFile(file) ? bytesOf(file) : Buffer.alloc(0);
  const index = parseObject(bytes.toString().trimStart());
  if (!index) return { ...NO_INDEX, problem: brokenIndexNotice() };
  const keys = new Map(Object.keys(index).map((key) => [stringOf(objectOf(index[key]).sessionId), key]));
  const get = (id: string): IndexEntry | undefined =>
    keys.has(id) ? indexEntryOf(keys.get(id)!, objectOf(index[keys.get(id)!])) : undefined;
  const titleOf = (id: string): string | null =>
    keys.has(id) ? titleIn(objectOf(index[keys.get(id)!]), keys.get(id)!) : null;
  function places(): Record<string, IndexPlace> {
    const spans = spansIn(
      bytes,
      Object.keys(index!).filter((key) => isObject(index![key])),
    );
    const placeOf = (key: string, span = spans.get(key)): IndexPlace => ({
      digest: digestOf(span ? bytes.subarray(...span) : JSON.stringify([key, index![key]])),
      span,
    });
    return Object.fromEntries([...keys].map(([id, key]) => [id, placeOf(key)]));
  }
  return { entries: { get, keys: () => keys.keys() }, titleOf, places, problem: null };
}

/** Each entry reaches from its key to the next one's. There are none if a key stands twice, or also inside an entry. */
function spansIn(bytes: Buffer, keys: readonly string[]): Map<string, IndexSpan> {
  const written = new Set(keys.map((key) => Buffer.from(key).toString("latin1")));
  const found = [...bytes.toString("latin1").matchAll(OBJECT_KEY)].filter(([, key]) => written.has(key));
  const isSure = found.length === written.size && [...written].every((key, place) => key === found[place][1]);
  if (!isSure) return new Map();
  return new Map(
    keys.map((key, place) => [key, [found[place].index, found[place + 1]?.index ?? bytes.lastIndexOf("}")]]),
  );
}

/** Spares parsing megabytes for one title. Undefined if the span does not hold that session's entry. */
export function titleAt(folder: string, id: string, [start, end]: IndexSpan): string | null | undefined {
  const text = withFile(join(folder, "sessions.json"), ({ source }) =>
    source.read(Buffer.alloc(end - start), start).toString(),
  );
  const [[key, entry] = [""]] = Object.entries(parseObject(`{${text.trimEnd().replace(/,$/, "")}}`) ?? {});
  return objectOf(entry).sessionId === id ? titleIn(objectOf(entry), key) : undefined;
}

export const brokenIndexNotice = (): string =>
  t(
    "The sessions.json beside the transcript is not a readable file of whole JSON, so the title, window and prompt size that it records were not used.",
  );

function bytesOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch {
    return Buffer.alloc(0);
  }
}
