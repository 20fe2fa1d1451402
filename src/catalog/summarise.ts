// Brings the summaries of some folders up to date, with one session open at a time on each thread.
import { resolve } from "node:path";
import type { ConfigVersion } from "../config/records/types";
import type { Config, Overrides } from "../config/types";
import { stepsOf, type StepToReplay } from "../overview/steps";
import type { ConfigEdit, Member, Summaries } from "../overview/summary";
import { digestOf } from "../sources/digest";
import type { ListedSession } from "../sources/discovery/list-sessions";
import { FolderPass } from "../sources/folder-pass";
import { isUsersError } from "../util/errors";
import { t } from "../util/translate";
import type { Notice } from "../wording/notice";
import { Stamps, type SessionStamps } from "./cache/stamps";
import type { CacheEntry } from "./cache/stored-entries";
import { SummaryCache } from "./cache/summary-cache";
import type { Choices } from "./choices";
import { NO_COSTS } from "./family";
import { listFolder, type FolderListing } from "./list-folder";
import { costsOf, kinOf, type Kin } from "./summary/kin";
import { Pool } from "./summary/pool";
import type { Order, ReadContext } from "./summary/read";

/** Each includes those before it. "analysis" brings the causes and the advice, and "changes" whether a change worked. */
export type Stage = "costs" | "analysis" | "changes";

export interface SummariseOptions {
  /** How far to go. By default, all the way. */
  upTo?: Stage;
  /** Only this agent's sessions go beyond their costs. */
  agent?: string;
  /** A config and corrections for every session, and those that the user has given single sessions. */
  config?: string;
  assume?: Overrides;
  choices?: Choices;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  signal?: AbortSignal;
  /** Called before any session is read. It may throw, to refuse. */
  onListed?(listing: FolderListing): void;
  /** Gets a digest of all that the summaries depend on. If it says yes, none is loaded and the members have none. */
  isKnown?(fingerprint: string): boolean;
  /** Counts the sessions that the cache lacks. */
  onProgress?(stage: Stage, done: number, total: number): void;
  /** If given, and some analysis is missing, all costs are read first and passed here. That takes a little longer. */
  onCosts?(summaries: FolderSummaries): void;
}

export interface FolderSummaries extends Summaries {
  /** `configs` are those that its sessions have unless another was chosen. */
  folders: (Summaries["folders"][number] & { configs: (Config | null)[] })[];
  /** From listing the folders. */
  notices: Notice[];
  /** The error behind the first of the members' problems. */
  failure: Error | null;
}

interface Folder extends FolderListing {
  path: string;
  cache: SummaryCache;
}

/** A listed session, with what is known of it. */
interface Item {
  session: ListedSession;
  folder: Folder;
  stamps: SessionStamps | null;
  entry: CacheEntry | null;
  problem: string | null;
  /** One for each of the entry's summaries. */
  kin: Kin[];
}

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

const nameOf = ({ file, id, archived }: ListedSession): string => `${file} ${id} ${archived}`;
const copiesStamp = (copies: Order["copies"]): string =>
  copies?.some(({ size }) => size > 0) ? digestOf(JSON.stringify(copies.map((each) => [...each]))) : "";
const copiesOf = ({ kin }: Item): Order["copies"] => kin.map(({ copies }) => copies);

class Summariser {
  private readonly items: Item[] = [];
  private readonly upTo: Stage;
  private readonly failures = new Map<Item, Error>();

  constructor(
    private readonly folders: Folder[],
    private readonly notices: Notice[],
    private readonly options: SummariseOptions & ReadContext & { pool: Pool },
  ) {
    this.upTo = options.upTo ?? "changes";
  }

  async run(): Promise<FolderSummaries> {
    const { onCosts, isKnown } = this.options;
    await this.stamp();
    if (isKnown?.(this.fingerprint())) return this.result();
    this.lookUp();
    if (this.upTo === "costs" || (onCosts && this.items.some((item) => this.lacksAnalysis(item)))) {
      await this.bringUpTo("costs");
      if (this.upTo === "costs") return this.result();
      onCosts?.(this.result());
    }
    await this.bringUpTo("analysis");
    if (this.upTo === "changes") await this.replayChanges();
    return this.result();
  }

  private async stamp(): Promise<void> {
    for (const folder of this.folders) {
      const stamper = new Stamps(folder.cache, { ...this.options, analyses: this.upTo !== "costs" });
      for (const session of folder.sessions) {
        const item: Item = { session, folder, stamps: null, entry: null, problem: null, kin: [] };
        this.items.push(item);
        await this.attempt(item, async () => void (item.stamps = await stamper.of(session)));
      }
    }
  }

  private fingerprint(): string {
    const lines = this.items.map(
      ({ session, stamps }) => `${nameOf(session)} ${session.agent} ${session.updatedAt} ${stamps?.whole}`,
    );
    return digestOf(lines.join("\n"));
  }

  private lookUp(): void {
    for (const item of this.items) {
      const { session, folder, stamps } = item;
      const known = folder.cache.get(nameOf(session));
      if (!stamps || !known || known.source !== stamps.source(known.summaries)) continue;
      // An analysis that was not checked, or that no longer holds, must not be seen.
      const isCurrent = this.upTo !== "costs" && known.evidence === stamps.evidence(known.summaries);
      item.entry = isCurrent ? known : withoutAnalysis(known);
    }
  }

  private lacksAnalysis({ session, entry, problem }: Item): boolean {
    const { agent } = this.options;
    return problem === null && (entry?.evidence ?? null) === null && (agent === undefined || agent === session.agent);
  }

  /** Which calls are copies shows only once all sessions are read, so a session that holds some is read again. */
  private async bringUpTo(stage: "costs" | "analysis"): Promise<void> {
    const analyses = (item: Item): boolean => stage === "analysis" && this.lacksAnalysis(item);
    const unread = this.items.filter(({ entry, problem }) => !entry && problem === null);
    const waiting = this.items.filter((item) => item.entry && analyses(item)).length;
    await this.read(stage, unread, (item) => ({ analyses: analyses(item), copies: null }), 0, waiting);
    this.settle();
    for (const item of this.items) {
      if (item.entry && item.entry.copies !== copiesStamp(copiesOf(item)))
        item.entry = { ...item.entry, evidence: null };
    }
    const again = this.items.filter(
      (item) => item.entry && (analyses(item) || item.entry.copies !== copiesStamp(copiesOf(item))),
    );
    await this.read(stage, again, (item) => ({ analyses: analyses(item), copies: copiesOf(item) }), unread.length);
    if (again.length > 0) this.settle();
  }

  private async replayChanges(): Promise<void> {
    const members = new Map(this.items.map((item) => [item, membersOf(item)]));
    const wanted = new Map<Member, StepToReplay[]>();
    for (const { members: met, ...step } of stepsOf([...members.values()].flat()))
      for (const member of met) wanted.set(member, [...(wanted.get(member) ?? []), step]);
    const lacks = (member: Member): boolean =>
      wanted.get(member)?.some(({ key }) => !member.summary!.analysis!.replays[key]) ?? false;
    const items = this.items.filter((item) => members.get(item)!.some(lacks));
    await this.read("changes", items, (item) => ({
      analyses: true,
      copies: copiesOf(item),
      steps: members.get(item)!.map((member) => wanted.get(member) ?? []),
      earlier: item.entry!.summaries,
    }));
    if (items.length > 0) this.settle();
  }

  /** `before` and `after` count the stage's other readings. */
  private async read(
    stage: Stage,
    items: Item[],
    orderFor: (item: Item) => Order,
    before = 0,
    after = 0,
  ): Promise<void> {
    if (items.length === 0) return;
    const { signal, onProgress } = this.options;
    const jobs = items.map((item) => ({ item, session: item.session, order: orderFor(item) }));
    const total = before + items.length + after;
    let done = before;
    for await (const [{ item, session, order }, made] of this.options.pool.share(jobs)) {
      onProgress?.(stage, done++, total);
      signal?.throwIfAborted();
      await this.attempt(item, async () => {
        const summaries = made ?? (await (await import("./summary/read")).readSummaries(session, this.options, order));
        const evidence = summaries.every(({ analysis }) => analysis) ? item.stamps!.evidence(summaries) : null;
        item.entry = { summaries, source: item.stamps!.source(summaries), copies: copiesStamp(order.copies), evidence };
        item.folder.cache.set(nameOf(item.session), item.entry);
      });
    }
    onProgress?.(stage, before + items.length, total);
  }

  /** A failure may pass, as a lock on a database does, so it is never cached. */
  private async attempt(item: Item, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.options.signal?.throwIfAborted();
      if (!(error instanceof Error)) throw error;
      const { message } = error;
      const problem = isUsersError(error) ? message : t("Something unexpected went wrong: {0}", message);
      [item.entry, item.problem, item.kin] = [null, problem, []];
      this.failures.set(item, error);
    }
  }

  private settle(): void {
    const kin = kinOf(this.items.flatMap(({ entry }) => entry?.summaries ?? []));
    let place = 0;
    for (const item of this.items) item.kin = kin.slice(place, (place += item.entry?.summaries.length ?? 0));
  }

  private result(): FolderSummaries {
    const byItem = this.items.map(membersOf);
    const members = byItem.flat();
    const read = members.filter(({ summary }) => summary);
    const costs = costsOf(
      read.map(({ summary }) => summary!),
      this.items.flatMap(({ kin }) => kin),
      read.map(({ session }) => session.id),
    );
    read.forEach((member, place) => (member.costs = costs[place]));
    const folders = this.folders.map((folder) => ({
      path: folder.path,
      members: byItem.filter((_, place) => this.items[place].folder === folder).flat(),
      ...configsOf(this.items.filter((item) => item.folder === folder)),
      isInPostgres: folder.isInPostgres,
    }));
    const notices = [...this.folders.flatMap((folder) => folder.notices), ...this.notices];
    const failed = this.items.find((item) => this.failures.has(item));
    return { members, folders, notices, failure: failed ? this.failures.get(failed)! : null };
  }
}

function withoutAnalysis(entry: CacheEntry): CacheEntry {
  const summaries = entry.summaries.map((summary) => ({
    ...summary,
    slots: summary.slots.map(({ misses, pruning, underpriced, ...slot }) => slot),
    analysis: null,
  }));
  return { ...entry, summaries, evidence: null };
}

function membersOf({ session, entry, problem, stamps }: Item): Member[] {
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
