// The inside of a cold archive: JSON Lines that wrap the rows of a session's tables.
import { formatCount } from "../../../util/format";
import { amountOf, objectOf, parseObject, type JsonObject } from "../../../util/json";
import { t } from "../../../util/translate";
import type { Linked } from "../../formats/format";
import { withUnknown } from "../../formats/with-unknown";
import { checkEntryCount, checkSkippedCount } from "../../limits";
import type { ReadOptions } from "../../read-options";
import { memorySource, readHead, type ByteSource } from "../byte-source";
import { objectLines } from "../lines";

export interface ColdRows {
  /** The session's rows in order. Each holds one entry's JSON. */
  rows: { seq: number; stored: Buffer }[];
  /** The count of lines of a kind, version or shape that no known release writes. */
  unknownLines: number;
}

const VERSION = 1;
const HEADER_BYTES = 4096;
/** Lines of these kinds only repeat what the events say. */
const DERIVED_KINDS: unknown[] = ["identity", "active", "index", "fts"];

export const isColdHeader = (line: JsonObject): boolean => line.kind === "header" && Boolean(line.sessionId);

/** Takes the events out of a decompressed cold archive. Null if the bytes are something else. */
export async function unwrapCold(source: ByteSource, options: ReadOptions): Promise<ColdRows | null> {
  const [firstLine] = readHead(source, HEADER_BYTES).toString().split("\n", 1);
  if (!isColdHeader(parseObject(firstLine) ?? {})) return null;
  const cold: ColdRows = { rows: [], unknownLines: 0 };
  for await (const { record } of objectLines(source, options)) add(cold, record ?? {});
  cold.rows.sort((a, b) => a.seq - b.seq);
  return cold;
}

function add(cold: ColdRows, { kind, version, row }: JsonObject): void {
  const { seq, event_json: json } = objectOf(row);
  const place = amountOf(seq);
  if (kind === "event" && place !== null && typeof json === "string") {
    checkEntryCount(cold.rows.length);
    cold.rows.push({ seq: place, stored: Buffer.from(json) });
  } else if (kind === "header" ? version !== VERSION : !DERIVED_KINDS.includes(kind)) {
    checkSkippedCount(++cold.unknownLines);
  }
}

/** The events as a transcript file. */
export function linesOf(rows: ColdRows["rows"]): ByteSource {
  const newline = Buffer.from("\n");
  return memorySource(rows.flatMap(({ stored }) => [stored, newline]));
}

export function withUnknownColdLines(linked: Linked, count: number): Linked {
  if (count === 0) return linked;
  const notice = t(
    "Lines of the cold archive that Prunescope does not understand, which may hold a part of the session: {0}.",
    formatCount(count),
  );
  return withUnknown(linked, { kind: "row", from: 0 }, notice);
}
