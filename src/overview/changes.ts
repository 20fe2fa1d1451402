import { stepsOf, type Step } from "./steps";
import type { Member, OldReplay, Summaries } from "./summary";
import { NONE, type ConditionsChange, type Lead } from "./types";

/** The latest first. */
export function changesOf({ members, folders }: Summaries, agent: string | undefined): ConditionsChange[] {
  const isChosen = ({ session }: Member): boolean => agent === undefined || session.agent === agent;
  const places = new Map(members.map((member, place) => [member, place]));
  const steps = stepsOf(members.filter(isChosen)).sort((a, b) => a.at - b.at);
  const changes = together(steps).map((same): ConditionsChange => {
    const [{ at, editedAt, after, before }] = same;
    const keys = Object.keys(after);
    return {
      at: editedAt ?? at,
      isEdit: editedAt !== null,
      before: Object.fromEntries(keys.map((key) => [key, before[key]])),
      after,
      keys,
      agents: [...new Set(same.map((step) => step.members[0]?.session.agent ?? NONE))].sort(),
      ...verdictOn(same, places),
    };
  });
  for (const { members, edits } of folders) {
    const spans = members
      .filter(isChosen)
      .flatMap(({ summary }) => (summary?.ranBy === "openclaw" ? [summary.span] : []));
    for (const { at, keys, isLost } of edits) {
      const isFollowedUp = changes.some((change) => change.at === at) || steps.some((step) => step.editedAt === at);
      const isBeforeWork = spans.some(([, last]) => last >= at);
      // Any write renews a file's date, so one that names no key matters only in the middle of the work.
      if (isFollowedUp || (!keys && !isBeforeWork) || !spans.some(([first]) => first > 0 && first < at)) continue;
      const why = !isBeforeWork ? "no-work" : isLost ? "config-lost" : "not-seen";
      const verdict = { kind: "cannot-tell", why } as const;
      changes.push({ at, isEdit: true, before: {}, after: {}, keys, agents: [], verdict, lead: null });
    }
  }
  return changes.sort((a, b) => b.at - a.at);
}

/** Each agent meets a change at its own next request. Steps to the same values are one change until it is undone. */
function together(steps: readonly Step[]): Step[][] {
  const all: Step[][] = [];
  const latest = new Map<string, Step[]>();
  for (const step of steps) {
    const key = JSON.stringify([step.editedAt, step.after, Object.keys(step.after).map((name) => step.before[name])]);
    const same = latest.get(key);
    if (same?.every(({ until }) => step.at < until)) same.push(step);
    else all.push(latest.set(key, [step]).get(key)!);
  }
  return all;
}

function verdictOn(steps: Step[], places: ReadonlyMap<Member, number>): Pick<ConditionsChange, "verdict" | "lead"> {
  const sum = { requests: 0, cost: 0, extra: { value: 0, low: 0, high: 0 }, leftOut: 0 };
  let untold: Extract<OldReplay, { untold: string }> | undefined;
  let [lead, most]: [Lead | null, number] = [null, -1];
  for (const { members, key } of steps) {
    for (const member of members) {
      const replay = member.summary!.analysis!.replays[key];
      if (!replay) return { verdict: { kind: "cannot-tell", why: "pending" }, lead: null };
      if ("untold" in replay) {
        sum.leftOut += replay.requests;
        if (replay.requests > (untold?.requests ?? 0)) untold = replay;
        continue;
      }
      sum.requests += replay.requests;
      sum.cost += replay.cost;
      for (const end of ["value", "low", "high"] as const) sum.extra[end] += replay.extra[end];
      if (replay.requests > 0 && replay.top[1] > most)
        [lead, most] = [{ member: places.get(member)!, request: replay.top[0] }, replay.top[1]];
    }
  }
  if (sum.requests === 0) return { verdict: { kind: "cannot-tell", why: untold?.untold ?? "no-work" }, lead };
  const until = Math.max(...steps.map((step) => step.until));
  return { verdict: { kind: "estimated", ...sum, until: until === Infinity ? null : until }, lead };
}
