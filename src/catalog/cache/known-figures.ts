// Loading a folder's summaries takes longer than checking that none has changed, so the last overviews are kept too.
import { usesVariables } from "../../config/file/variables";
import { findRelease } from "../../engine";
import type { Member, SessionSummary } from "../../overview/summary";
import type { OverviewQuery } from "../../overview/types";
import { NO_COSTS } from "../family";
import type { Figured } from "../report/shown";
import type { FolderSummaries } from "../types";
import { CacheFile } from "./cache-file";

interface Known {
  /** Its installation has no config, and only the name of its release. */
  figured: Figured;
  release: string | null;
  usesConfig: boolean;
  /** The sessions that the figures lead to: their places among the members and in the listing. */
  leads: { member: number; listed: number; isInner: boolean; summary: SessionSummary }[];
  midnights: string;
}

interface Content {
  fingerprint: string;
  byQuery: [query: string, known: Known][];
}

const MOST_QUERIES = 8;

/** When each day of the figures begins and ends, which another time zone would change. */
function midnightsOf({ overview: { days, previous, by } }: Figured): string {
  const earlier = by === "day" ? (previous?.groups ?? []).map(({ key }) => key) : [];
  return [...days.map(({ day }) => day), ...earlier]
    .map((day) => [Date.parse(`${day}T00:00`), Date.parse(`${day}T24:00`)])
    .join();
}

/** One query's figures for one folder. They hold only while nothing at all has changed there. */
export class KnownFigures {
  private readonly file: CacheFile<Content>;
  private readonly query: string;
  private content: Content = { fingerprint: "", byQuery: [] };
  private found: Known | undefined;

  constructor(subject: string, query: OverviewQuery) {
    this.file = new CacheFile(`figures ${subject}`);
    this.query = JSON.stringify(query);
  }

  readonly holds = (fingerprint: string): boolean => {
    const stored = this.file.read();
    this.content = stored?.fingerprint === fingerprint ? stored : { fingerprint, byQuery: [] };
    const known = new Map(this.content.byQuery).get(this.query);
    this.found = known && known.midnights === midnightsOf(known.figured) ? known : undefined;
    return this.found !== undefined;
  };

  /** If they held: the figures, and the members that they lead to. `listed` has no summaries. */
  recall({ members: listed, folders }: FolderSummaries): { figured: Figured; members: Member[] } | null {
    if (!this.found) return null;
    const { figured, release, usesConfig, leads } = this.found;
    const config = usesConfig ? folders[0].configs[0] : null;
    const members: Member[] = [];
    for (const { member, listed: place, isInner, summary } of leads) {
      const session = { ...listed[place].session, ...(isInner && { id: summary.id }) };
      const indexSpan = isInner ? undefined : listed[place].indexSpan;
      members[member] = {
        session,
        indexSpan,
        isInner,
        summary,
        config,
        costs: NO_COSTS,
        problem: null,
        configProblem: null,
      };
    }
    const { installation } = figured.ranked;
    if (installation) Object.assign(installation, { release: findRelease(release!), config });
    return { figured, members };
  }

  /** A problem may pass, and is told in words, so figures that come with one are not kept. */
  keep({ members, folders }: FolderSummaries, figured: Figured): void {
    // The advice can repeat what a variable put into a setting.
    if (folders[0].configs.some(usesVariables)) return;
    if (folders[0].configs.length > 1 || members.some(({ problem, configProblem }) => problem ?? configProblem)) return;
    const led = new Set<unknown>();
    const plain = JSON.stringify(figured, (key, value: unknown) => {
      if (key === "member") led.add(value);
      return key === "installation" && value ? { ...value, release: null, config: null } : value;
    });
    let listed = -1;
    const leads = members.flatMap(({ isInner, summary }, member) => {
      if (!isInner) listed++;
      return led.has(member)
        ? { member, listed, isInner, summary: { ...summary!, calls: "", slots: [], analysis: null } }
        : [];
    });
    const { installation } = figured.ranked;
    const known: Known = {
      figured: JSON.parse(plain) as Figured,
      release: installation?.release.version ?? null,
      usesConfig: Boolean(installation?.config),
      leads,
      midnights: midnightsOf(figured),
    };
    const others = this.content.byQuery.filter(([query]) => query !== this.query).slice(1 - MOST_QUERIES);
    this.file.write({ fingerprint: this.content.fingerprint, byQuery: [...others, [this.query, known]] });
  }
}
