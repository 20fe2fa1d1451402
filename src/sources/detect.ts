import { InputError } from "../util/errors";
import { isObject, type JsonObject } from "../util/json";
import { t } from "../util/translate";
import { readHead, type ByteSource } from "./containers/byte-source";
import { isFile, isLink, realFileOf, statOf, withFile } from "./containers/files";
import { ChunkReader, parseLines } from "./containers/lines";
import { isColdHeader } from "./containers/sqlite/cold-archive";
import { startsAsZstd } from "./containers/zstd-frames";
import { isTrajectoryEvent } from "./exports/export";
import { claudeCodeFormat } from "./formats/claude-code/format";
import type { Format } from "./formats/format";
import { sessionFormat } from "./formats/session/format";

const FORMATS: Format[] = [sessionFormat, claudeCodeFormat];

const PROBE_BYTES = 512;
const LIST_PROBE_BYTES = 64;
const PROBE_LINES = 200;
const HEAD_BYTES = 64 * 1024;

const SQLITE = "SQLite format 3\0";

export function containerOf(source: ByteSource): "sqlite" | "zstd" | "jsonl" {
  const head = readHead(source, SQLITE.length);
  return head.toString("latin1") === SQLITE ? "sqlite" : startsAsZstd(head) ? "zstd" : "jsonl";
}

/** A database in use is not opened to look at it, since closing a descriptor drops all this process's locks on it. */
export function isDatabase(path: string): boolean {
  const stats = statOf(path);
  if (stats?.isFile() && stats.size > 0 && isFile(`${isLink(path) ? realFileOf(path) : path}-shm`)) return true;
  return withFile(path, ({ source }) => containerOf(source) === "sqlite");
}

/**
 * Finds the first line that belongs to a known format, or to a trajectory, which has none. Otherwise the error says
 * what the file seems to be.
 */
export function detectFormat(source: ByteSource): { format: Format | "trajectory"; firstLine: JsonObject } {
  const chunks = new ChunkReader(source, PROBE_BYTES);
  // The last item of a JSON list can look like a line of a transcript.
  const isList = /^\s*\[\s*\{/.test(readHead(source, LIST_PROBE_BYTES).toString());
  let hasJsonLines = false;
  for (let position = 0, line = 1, seen = 0; seen < PROBE_LINES && !isList;) {
    const chunk = chunks.read(position, line);
    if (chunk.length === 0) break;
    const { lines, nextLine } = parseLines(chunk, position, line, (object) => object);
    for (const { record } of lines) {
      if (!record) continue;
      hasJsonLines = true;
      if (isTrajectoryEvent(record)) return { format: "trajectory", firstLine: record };
      const refusal = describeLine(record);
      if (refusal) throw new InputError(refusal);
      const format = FORMATS.find((candidate) => candidate.recognises(record));
      if (format) return { format, firstLine: record };
    }
    position += chunk.length;
    line = nextLine;
    seen += lines.length;
  }
  throw new InputError(describeText(readHead(source, HEAD_BYTES).toString("latin1"), hasJsonLines));
}

const branchCopyMessage = (): string =>
  t("This is a trajectory bundle's shortened copy of its session. Open the events.jsonl beside it.");

function describeLine(line: JsonObject): string {
  if (isColdHeader(line)) {
    return t("This is one of OpenClaw's cold archives, unpacked. Open the .zst file or the agent's database.");
  }
  return isObject(line.header) && Array.isArray(line.entries) ? branchCopyMessage() : "";
}

function describeText(bytes: string, hasJsonLines: boolean): string {
  const head = bytes.replace(/^\xef\xbb\xbf/, "").trimStart();
  const has = (...keys: string[]): boolean => keys.every((key) => head.includes(`"${key}"`));
  if (!head) return t("The file is empty.");
  if (/^(\xff\xfe|\xfe\xff|\0?([^\0]\0){4})/.test(head)) {
    return t("The file is saved as UTF-16 or UTF-32. Save it as UTF-8 and open it again.");
  }
  if (["\x1f\x8b", "PK"].some((magic) => head.startsWith(magic)) && head.includes("\0"))
    return t("This is a gzip or zip archive. Unpack it first.");
  if (head.includes("\0")) return t("This is a binary file, not a transcript.");
  if (head.startsWith("<")) return t("This is an HTML or XML page that holds no exported session.");
  if (/^[{[]/.test(head)) {
    if (head.includes("}\r{")) return t("The file's lines end in a bare carriage return. Save it with LF or CRLF.");
    if (has("header", "entries")) return branchCopyMessage();
    if (has("traceSchema")) return t("This is a part of a trajectory bundle. Open the events.jsonl beside it.");
    if (has("sessionId", "updatedAt")) {
      return t("This is OpenClaw's index of sessions. Open one of the .jsonl files beside it.");
    }
    if (has("type", "session") || has("type", "message", "role") || has("parentUuid")) {
      return head.startsWith("[") || /^\{\s*[\r\n]/.test(head)
        ? t("This transcript was pretty-printed or made into a JSON list. It needs one JSON object on each line.")
        : t("This looks like a transcript, but none of its first lines is one whole JSON object.");
    }
  }
  if (/^[{/]/.test(head) && /\b(agents|gateway|contextPruning)["']?\s*:/.test(head)) {
    return t("This looks like OpenClaw's configuration, not a transcript.");
  }
  return hasJsonLines || /^[{[]/.test(head)
    ? t("This is JSON, but not a transcript of OpenClaw, pi or Claude Code.")
    : t("This is plain text, not a transcript of OpenClaw, pi or Claude Code.");
}
