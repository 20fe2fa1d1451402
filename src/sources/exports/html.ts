// The page that /export-session saves. It is searched as text, and never rendered.
import { InputError } from "../../util/errors";
import { isObject, parseObject, type JsonObject } from "../../util/json";
import { t } from "../../util/translate";
import { readHead, type ByteSource } from "../containers/byte-source";
import { promptPinOf } from "../formats/session/later-entries";
import { checkBrackets, checkNesting, checkPageSize } from "../limits";
import { linesOfEntries, type Exported } from "./export";

const PROBE_BYTES = 64;
const DATA_TAG = /<script\s[^<>]{0,200}?\bid="session-data"[^<>]{0,200}>/;

export const isPage = (source: ByteSource): boolean => readHead(source, PROBE_BYTES).toString().trimStart()[0] === "<";

/** What a page holds of its session. Null if it is no export. */
export function pageDataOf(source: ByteSource): (JsonObject & { header: unknown; entries: unknown[] }) | null {
  checkPageSize(source.size());
  const page = readHead(source, source.size()).toString("latin1");
  const tag = DATA_TAG.exec(page);
  if (!tag) return null;
  const start = tag.index + tag[0].length;
  const json = Buffer.from(page.slice(start, page.indexOf("<", start)), "base64").toString();
  const line = page.slice(0, start).split("\n").length;
  checkBrackets(json, line);
  const { header, entries, ...rest } = parseObject(json) ?? {};
  if (!Array.isArray(entries)) throw new InputError(t("The session in this exported page is damaged or incomplete."));
  checkNesting([header, entries, rest], line);
  return { ...rest, header, entries };
}

export function readPage(source: ByteSource): Exported | null {
  const data = pageDataOf(source);
  if (!data) return null;
  const { header, entries, systemPrompt, tools } = data;
  return {
    container: "html",
    lines: linesOfEntries(isObject(header) ? [header, ...entries] : entries),
    index: { overheadChars: promptPinOf({ prefix: systemPrompt, tools }).overheadChars },
    release: null,
    notices: [],
  };
}
