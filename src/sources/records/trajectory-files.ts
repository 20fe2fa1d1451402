import { basename, dirname, join } from "node:path";
import { parseObject, stringOf, timeOf } from "../../util/json";
import { childrenOf } from "../containers/files";
import { isArchiveName } from "../discovery/file-names";
import { IMPORT_ARCHIVE } from "../discovery/state-folders";
import { FIELDS, takeFields, type RunEvent } from "./events";

const SUFFIX = ".trajectory.jsonl";

/** An event's own type comes before its data, within this many bytes. */
const HEAD_BYTES = 512;

/** Where releases before the database may have left a session's trajectory. Not all of these files exist. */
export function trajectoryFiles(
  transcriptFile: string,
  session: string,
  agentFolder: string | null,
  list: (folder: string) => { name: string }[] = childrenOf,
): string[] {
  const [folder, name] = [dirname(transcriptFile), basename(transcriptFile)];
  const renamedIn = (place: string): string[] =>
    list(place)
      .filter((child) => child.name.includes(session) && child.name.includes(`${SUFFIX}.`))
      .map((child) => join(place, child.name));
  const files = [
    ...(agentFolder ? renamedIn(join(agentFolder, IMPORT_ARCHIVE)) : []),
    ...(isArchiveName(name) ? renamedIn(folder) : []),
    join(folder, name.replace(/\.jsonl.*/i, "") + SUFFIX),
    join(folder, basename(session) + SUFFIX),
  ];
  return [...new Set(files)].filter((file) => !file.endsWith(".zst"));
}

/** Null for an event that is not needed or belongs to another session. Only the needed ones are parsed. */
export function eventOfLine(line: Buffer, session: string): RunEvent | "damaged" | null {
  const type = /"type":\s*"([^"]*)"/.exec(line.toString("latin1", 0, HEAD_BYTES))?.[1];
  if (type !== undefined && !Object.hasOwn(FIELDS, type)) return null;
  const event = type === undefined ? null : parseObject(line.toString());
  if (!event) return "damaged";
  const [at, provider] = [timeOf(event.ts), stringOf(event.provider)];
  if (!at || event.type !== type || event.sessionId !== session) return null;
  return { type: type!, at, runId: stringOf(event.runId), provider, fields: takeFields(type!, provider, event.data) };
}
