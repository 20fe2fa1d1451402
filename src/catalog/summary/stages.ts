// Takes what the cache still holds, and reads the rest: first the costs, then the analyses, then the changes.
import { stepsOf, type StepToReplay } from "../../overview/steps";
import type { Member } from "../../overview/summary";
import { digestOf } from "../../sources/digest";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import type { Notice } from "../../wording/notice";
import { Stamps } from "../cache/stamps";
import type { CacheEntry } from "../cache/stored-entries";
import type { FolderSummaries, Stage, SummariseOptions } from "../types";
import { membersOf, summariesOf, type Folder, type Item } from "./items";
import { kinOf } from "./kin";
import type { Pool } from "./pool";
import type { Order, ReadContext } from "./read";

const nameOf = ({ file, id, archived }: ListedSession): string => `${file} ${id} ${archived}`;
const copiesStamp = (copies: Order["copies"]): string =>
  copies?.some(({ size }) => size > 0) ? digestOf(JSON.stringify(copies.map((each) => [...each]))) : "";
const copiesOf = ({ kin }: Item): Order["copies"] => kin.map(({ copies }) => copies);

export class Summariser {
  private readonly items: Item[] = [];
  private readonly upTo: Stage;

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
        const item: Item = { session, folder, stamps: null, entry: null, failure: null, kin: [] };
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

  private lacksAnalysis({ session, entry, failure }: Item): boolean {
    const { agent } = this.options;
    return !failure && (entry?.evidence ?? null) === null && (agent === undefined || agent === session.agent);
  }

  /** Which calls are copies shows only once all sessions are read, so a session that holds some is read again. */
  private async bringUpTo(stage: "costs" | "analysis"): Promise<void> {
    const analyses = (item: Item): boolean => stage === "analysis" && this.lacksAnalysis(item);
    const unread = this.items.filter(({ entry, failure }) => !entry && !failure);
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
        const summaries = made ?? (await (await import("./read")).readSummaries(session, this.options, order));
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
      [item.entry, item.failure, item.kin] = [null, error, []];
    }
  }

  private settle(): void {
    const kin = kinOf(this.items.flatMap(({ entry }) => entry?.summaries ?? []));
    let place = 0;
    for (const item of this.items) item.kin = kin.slice(place, (place += item.entry?.summaries.length ?? 0));
  }

  private result(): FolderSummaries {
    return summariesOf(this.items, this.folders, this.notices);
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
