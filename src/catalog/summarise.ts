// Brings the summaries of some folders up to date, with one session open at a time on each thread.
import { resolve } from "node:path";
import { FolderPass } from "../sources/folder-pass";
import { isUsersError } from "../util/errors";
import type { Notice } from "../wording/notice";
import { SummaryCache } from "./cache/summary-cache";
import { listFolder } from "./list-folder";
import type { Folder } from "./summary/items";
import { Pool } from "./summary/pool";
import { Summariser } from "./summary/stages";
import type { FolderSummaries, SummariseOptions } from "./types";

/** Fails only if no folder can be listed. A session that cannot be read has a `problem`, and the others still count. */
export async function summariseFolders(
  paths: readonly string[],
  options: SummariseOptions = {},
): Promise<FolderSummaries> {
  const pass = new FolderPass();
  const folders: Folder[] = [];
  const failures: Error[] = [];
  // One folder may lie inside another.
  const earlierFiles = new Set<string>();
  for (const path of paths) {
    const cache = new SummaryCache(options.cache === false ? null : subjectOf(path, options));
    try {
      const listing = await listFolder(path, { pass, recall: cache.recall });
      folders.push({
        ...listing,
        sessions: listing.sessions.filter(({ file }) => !earlierFiles.has(file)),
        path,
        cache,
      });
      for (const { file } of listing.sessions) earlierFiles.add(file);
    } catch (error) {
      if (!isUsersError(error)) throw error;
      failures.push(error);
    }
  }
  if (folders.length === 0 && failures.length > 0) throw failures[0];
  for (const folder of folders) options.onListed?.(folder);
  const notices = failures.map(({ message }): Notice => ({ kind: "reading", text: message }));
  const context = { ...options, pass, records: new Map() };
  const pool = new Pool(context);
  try {
    const summaries = await new Summariser(folders, notices, { ...context, pool }).run();
    for (const { cache } of folders) cache.dropUnasked();
    return summaries;
  } finally {
    const closed = pool.close();
    for (const { cache } of folders) cache.save();
    await closed;
  }
}

/** Options that bear on every session get a cache of their own, so that runs with and without them spoil none. */
export const subjectOf = (path: string, { config, assume = {} }: SummariseOptions): string =>
  JSON.stringify([resolve(path), config && resolve(config), assume]);
