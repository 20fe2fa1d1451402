import { dirname } from "node:path";
import { statOf, type OpenFile } from "./containers/files";
import { idFromName } from "./discovery/file-names";
import { NOT_INDEXED, readIndex } from "./discovery/session-index";
import { agentOf } from "./discovery/state-folders";
import { readLines, resultOf, type Loaded, type ReadResult, type RefreshResult } from "./loaded";
import type { ReadOptions } from "./reading";

/** Reads a transcript file or an archive of one. */
export async function loadFile(path: string, file: OpenFile, options: ReadOptions): Promise<Loaded> {
  let seen = file.stats();
  const { reader, finish, container } = await readLines(file.source, options);
  const id = idFromName(path);

  function result(): ReadResult {
    const linked = finish(options.session === id ? undefined : options.session);
    const indexed = linked.info.format === "session" ? readIndex(dirname(path)).get(linked.info.id || id) : undefined;
    return resultOf(linked, { id, container, agent: agentOf(path), bytes: seen.size, index: indexed ?? NOT_INDEXED });
  }

  async function readAppended(): Promise<RefreshResult | "stale"> {
    const now = file.stats();
    const untouched = now.size === seen.size && now.mtimeMs === seen.mtimeMs;
    if (container === "zstd") return untouched ? "unchanged" : "stale";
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
