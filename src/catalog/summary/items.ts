// The sessions of some folders while they are read, and what callers get of them.
import type { ConfigVersion } from "../../config/records/types";
import type { Config } from "../../config/types";
import type { ConfigEdit, Member } from "../../overview/summary";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { t } from "../../util/translate";
import { isUsersError } from "../../util/errors";
import type { Notice } from "../../wording/notice";
import type { SessionStamps } from "../cache/stamps";
import type { CacheEntry } from "../cache/stored-entries";
import type { SummaryCache } from "../cache/summary-cache";
import { NO_COSTS } from "../family";
import type { FolderListing } from "../list-folder";
import type { FolderSummaries } from "../types";
import { costsOf, type Kin } from "./kin";

export interface Folder extends FolderListing {
  path: string;
  cache: SummaryCache;
}

/** A listed session, with what is known of it. */
export interface Item {
  session: ListedSession;
  folder: Folder;
  stamps: SessionStamps | null;
  entry: CacheEntry | null;
  /** Why it cannot be read. */
  failure: Error | null;
  /** One for each of the entry's summaries. */
  kin: Kin[];
}

export function summariesOf(items: Item[], listed: Folder[], notices: Notice[]): FolderSummaries {
  const byItem = items.map(membersOf);
  const members = byItem.flat();
  const read = members.filter(({ summary }) => summary);
  const costs = costsOf(
    read.map(({ summary }) => summary!),
    items.flatMap(({ kin }) => kin),
    read.map(({ session }) => session.id),
  );
  read.forEach((member, place) => (member.costs = costs[place]));
  const folders = listed.map((folder) => ({
    path: folder.path,
    members: byItem.filter((_, place) => items[place].folder === folder).flat(),
    ...configsOf(items.filter((item) => item.folder === folder)),
    isInPostgres: folder.isInPostgres,
  }));
  return {
    members,
    folders,
    notices: [...listed.flatMap((folder) => folder.notices), ...notices],
    failure: items.find(({ failure }) => failure)?.failure ?? null,
  };
}

const problemOf = (error: Error): string =>
  isUsersError(error) ? error.message : t("Something unexpected went wrong: {0}", (error as Error).message);

export function membersOf({ session, entry, failure, stamps }: Item): Member[] {
  const problem = failure && problemOf(failure);
  return (entry?.summaries ?? [null]).map((summary, place) => {
    const { config = null, problem: configProblem = null } =
      (summary?.ranBy === "openclaw" && stamps?.setupOf(summary)) || {};
    const updatedAt = summary?.updatedAt || session.updatedAt;
    const listed = place === 0 ? { ...session, updatedAt } : { ...session, id: summary!.id, updatedAt, bytes: null };
    const indexSpan = place === 0 ? stamps?.indexSpan : undefined;
    return { session: listed, indexSpan, isInner: place > 0, summary, problem, costs: NO_COSTS, config, configProblem };
  });
}

function configsOf(items: Item[]): { configs: (Config | null)[]; edits: ConfigEdit[] } {
  const setups = [...new Set(items.flatMap(({ stamps }) => stamps?.setupOf(null) ?? []))];
  const editsIn = (versions: readonly ConfigVersion[]): ConfigEdit[] =>
    versions.slice(1).map(({ from, changedKeys, config }, before) => ({
      at: from,
      keys: changedKeys,
      isLost: !config || !versions[before].config,
    }));
  return {
    configs: setups.map(({ config }) => config),
    edits: setups.flatMap(({ records }) => editsIn(records.configs)),
  };
}
