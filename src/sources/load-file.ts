import { dirname } from "node:path";
import { statOf, type OpenFile } from "./containers/files";
import { idFromName } from "./discovery/file-names";
import { NO_INDEX, readIndex, type SessionIndex } from "./discovery/session-index";
import { agentOf } from "./discovery/state-folders";
import { resultOf, type Loaded, type ReadResult, type RefreshResult } from "./loaded";
import { readLines } from "./read-lines";
import type { ReadOptions } from "./read-options";

/** Reads a transcript file, an archive of one, or an export. */
export async function loadFile(path: string, file: OpenFile, options: ReadOptions): Promise<Loaded> {
  let seen = file.stats();
  const { reader, finish, container, index: own } = await readLines(file.source, options);
  const id = idFromName(path);

  function result(): ReadResult {
    const linked = finish(options.session === id ? undefined : options.session);
    const folder = dirname(path);
    const folderIndex = (): SessionIndex => options.pass?.once(folder, () => readIndex(folder)) ?? readIndex(folder);
    const { entries, problem } = linked.info.format === "session" ? folderIndex() : NO_INDEX;
    const index = entries.get(linked.info.id || id) ?? own;
    const notices = problem ? [...linked.notices, problem] : linked.notices;
    const agent = agentOf(path) ?? options.agent ?? null;
    return resultOf({ ...linked, notices }, { id, container, agent, bytes: seen.size, index });
  }

  async function readAppended(): Promise<RefreshResult | "stale"> {
    const now = file.stats();
    const untouched = now.size === seen.size && now.mtimeMs === seen.mtimeMs;
    if (container !== "jsonl") return untouched ? "unchanged" : "stale";
    if ((!untouched && now.size <= seen.size) || !reader.text.isIntact()) return "stale";
    if (untouched) return "unchanged";
    const [end, amendments] = [reader.text.end, reader.assembly.amendments];
    await reader.readOn({});
    seen = now;
    if (reader.text.end === end) return "unchanged";
    return reader.assembly.amendments === amendments ? "appended" : "reloaded";
  }

  async function catchUp(): Promise<RefreshResult | "stale"> {
    const atPath = statOf(path);
    if (atPath) return atPath.ino === seen.ino && atPath.dev === seen.dev ? readAppended() : "stale";
    // The last lines may have been written just before the file was archived.
    await readAppended();
    return "gone";
  }

  return { watchPaths: [path], result, catchUp, close: () => file.close() };
}
