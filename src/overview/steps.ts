// Finds where the conditions changed, by holding each agent's sessions against those of the same kind before them.
import { isContextPruning } from "../config/keys";
import type { Overrides } from "../config/types";
import type { Member, Observation } from "./summary";

/** A change as one agent's sessions of one kind met it. */
export interface Step {
  /** The first request under the new values, and the first after one of them changed again. */
  at: number;
  until: number;
  /** When the config was edited, if that explains it. */
  editedAt: number | null;
  before: Overrides;
  after: Overrides;
  /** Tells it from the other steps of a session. */
  key: string;
  /** The sessions with requests in that time. */
  members: Member[];
}

export type StepToReplay = Omit<Step, "members">;

/** Each step takes a replay of the work since, so only the latest are followed up. */
const MOST_STEPS = 8;

export function stepsOf(members: readonly Member[]): Step[] {
  const series = new Map<string, { members: Member[]; seen: Observation[] }>();
  for (const member of members) {
    const seen = member.summary?.analysis?.conditions ?? [];
    if (seen.length === 0) continue;
    const key = `${member.session.agent} ${seen[0].kind}`;
    if (!series.has(key)) series.set(key, { members: [], seen: [] });
    series.get(key)!.members.push(member);
    series.get(key)!.seen.push(...seen);
  }
  return [...series.values()].flatMap(({ members, seen }) =>
    changesIn(seen.sort((a, b) => a.at - b.at))
      .slice(-MOST_STEPS)
      .map((change, place, all): Step => {
        const next = all.slice(place + 1).find(({ after }) => Object.keys(after).some((name) => name in change.after));
        const until = next?.at ?? Infinity;
        return {
          ...change,
          until,
          key: JSON.stringify([change.at, until, change.before]),
          members: members.filter(({ summary }) => summary!.span[1] >= change.at && summary!.span[0] < until),
        };
      }),
  );
}

function changesIn(seen: Observation[]): Pick<Step, "at" | "editedAt" | "before" | "after">[] {
  const known: Overrides = {};
  return seen.flatMap(({ at, values, configSince }, place) => {
    if (values === seen[place - 1]?.values) return [];
    const now = JSON.parse(values) as Overrides;
    const changed = Object.keys(now).filter((name) => name in known && String(known[name]) !== String(now[name]));
    const before = Object.fromEntries(changed.map((name) => [name, known[name]]));
    const after = Object.fromEntries(changed.map((name) => [name, now[name]]));
    // Without the mode, a preview of any other pruning key would switch pruning on.
    if (changed.some(isContextPruning) && known.mode) before.mode = known.mode;
    Object.assign(known, now);
    if (changed.length === 0) return [];
    const isEdit = configSince !== null && configSince > seen[place - 1].at && !("release" in after);
    return { at, editedAt: isEdit ? configSince : null, before, after };
  });
}
