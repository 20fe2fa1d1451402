import { titlesOf } from "../../../catalog/titles";
import { glimpseOf } from "../../../inspection/glimpse";
import { pause } from "../../../inspection/pause";
import { mostExpensiveFirst } from "../../../overview/groups";
import { overviewOf, sessionsBehind } from "../../../overview/overview";
import type { Member, Summaries } from "../../../overview/summary";
import type { Lead, OverviewQuery, SessionRow } from "../../../overview/types";
import { InputError, isUsersError } from "../../../util/errors";
import { t } from "../../../util/translate";
import { describeFindingIn } from "../../../wording/overview";
import { keyOf } from "../../overview/keys";
import type { Row, Target } from "../../overview/protocol";
import { sessionKeyOf } from "../session-key";

/** The sessions as the page knows them: by keys that outlast a refresh. */
export class KeyedSessions {
  private readonly keys: string[];
  private readonly byKey: Map<string, Member>;
  private readonly names = new Map<string, string | null>();

  constructor(private readonly members: readonly Member[]) {
    this.keys = members.map(({ session }) => keyOf(sessionKeyOf(session)));
    this.byKey = new Map(members.map((member, place) => [this.keys[place], member]));
  }

  find(key: string): Member {
    const member = this.byKey.get(key);
    if (!member) throw new InputError(t("That session is no longer there."));
    return member;
  }

  targetOf(lead: Lead | null | undefined): Target | null {
    return lead ? { session: this.keys[lead.member], request: lead.request } : null;
  }

  rowOf(row: SessionRow): Row {
    const { session, summary } = this.members[row.member];
    const { lastActive, cost, missCost, finding } = row;
    return {
      ...this.targetOf(row)!,
      ...{ id: session.id, agent: session.agent, lastActive, cost, missCost },
      finding: finding && { text: describeFindingIn(row, summary!.ranBy === "openclaw"), request: finding.request },
    };
  }

  async namesOf(keys: string[]): Promise<(string | null)[]> {
    const unknown = keys.filter((key) => this.byKey.has(key) && !this.names.has(key));
    const titles = await titlesOf(unknown.map((key) => this.find(key)));
    for (const [place, key] of unknown.entries())
      this.names.set(key, titles[place] ?? (await firstPromptOf(this.find(key))));
    return keys.map((key) => this.names.get(key) ?? null);
  }
}

/** Each has the cost of all its misses, and leads to the worst one of its most expensive cause. */
export function sessionsWithMisses(summaries: Summaries, query: OverviewQuery): SessionRow[] {
  const { causes } = overviewOf(summaries, query);
  const parts = causes.flatMap(({ key }) => sessionsBehind(summaries, query, { group: { by: "cause", key } }));
  const rows = new Map<number, SessionRow>();
  for (const part of parts.sort(mostExpensiveFirst)) {
    const row = rows.get(part.member);
    if (!row) rows.set(part.member, part);
    else if (part.cost !== null) row.cost = row.cost! + part.cost;
  }
  return [...rows.values()].sort(mostExpensiveFirst);
}

async function firstPromptOf({ session: { file, id } }: Member): Promise<string | null> {
  await pause();
  const glimpse = await glimpseOf(file, id).catch((error: unknown) =>
    isUsersError(error) ? null : Promise.reject(error),
  );
  return glimpse?.name ?? null;
}
