// Shares out what the sessions of a folder cost. It reads nothing, so the editor can run it on bills from its cache.
import type { SessionCosts } from "../overview/summary";
import type { ListedSession } from "../sources/discovery/list-sessions";
import type { Origin } from "../transcript/model";

/** A model call: what identifies it in every copy, its cost, and the part of that which went on cache writes. */
export type PaidCall = [identity: number, cost: number | null, writes: number];

/** Every call that a session holds, copies included. It depends on no other session, and is plain JSON. */
export interface SessionBill {
  id: string;
  title: string | null;
  createdAt: number;
  updatedAt: number;
  origin: Origin | null;
  /** Digests of its key in the session index, and of the key of the session that started it. */
  key: number | null;
  spawnedBy: number | null;
  /** It names an origin, or holds calls that are older than itself. */
  mayHoldCopies: boolean;
  hasResponseIds: boolean;
  /** In storage order. */
  calls: PaidCall[];
}

export type { SessionCosts };

export const NO_COSTS: SessionCosts = {
  cost: null,
  cacheWriteShare: null,
  parent: null,
  relation: null,
  descendantsCost: null,
};

export interface Member<Session> {
  session: Session;
  /** It lies inside the file of a listed session. */
  isInner: boolean;
  /** Null for a session that has not been read, or cannot be. */
  bill: SessionBill | null;
  costs: SessionCosts;
}

export type Birth = Pick<SessionBill, "createdAt" | "updatedAt" | "origin">;

/** The order in which sessions claim the calls that they hold. A subagent's copies keep their times, so it comes last. */
export const eldestFirst = (a: Birth, b: Birth): number =>
  Number(a.origin?.relation === "subagent") - Number(b.origin?.relation === "subagent") ||
  a.createdAt - b.createdAt ||
  Number(a.origin !== null) - Number(b.origin !== null) ||
  a.updatedAt - b.updatedAt;

/** The listed sessions, each followed by the others inside its file, with what each paid itself. */
export function settle<Session extends ListedSession>(
  sessions: readonly Session[],
  billsOf: (session: Session) => readonly SessionBill[],
): Member<Session>[] {
  const members = sessions.flatMap((session): Member<Session>[] => {
    const [own = null, ...inner] = billsOf(session);
    return [
      { session, isInner: false, bill: own, costs: { ...NO_COSTS } },
      ...inner.map((bill) => {
        const { id, title, updatedAt } = bill;
        const listed = { ...session, id, title, updatedAt: updatedAt || session.updatedAt, bytes: null };
        return { session: listed, isInner: true, bill, costs: { ...NO_COSTS } };
      }),
    ];
  });
  const read = members.filter((member): member is Member<Session> & Relative => member.bill !== null);
  const family = new Family();
  for (const member of read.sort((a, b) => eldestFirst(a.bill, b.bill))) family.add(member);
  family.addUpDescendants();
  return members;
}

type Relative = Member<ListedSession> & { bill: SessionBill };

/** Takes sessions from the eldest on. A parent is always an elder, so the links have no cycles. */
class Family {
  private readonly payers = new Map<number, Relative>();
  private readonly byId = new Map<string, Relative>();
  /** A key passes to a new session at each reset or rewind, so this holds its owner at the time. */
  private readonly byKey = new Map<number, Relative>();
  private readonly links: { child: SessionCosts; parent: SessionCosts }[] = [];

  add(member: Relative): void {
    const { session, bill, costs } = member;
    const copiedFrom = this.claimCalls(member);
    const spawner = bill.spawnedBy === null ? undefined : this.byKey.get(bill.spawnedBy);
    const parent = (bill.origin && this.byId.get(bill.origin.id)) || spawner || copiedFrom;
    costs.relation = bill.spawnedBy !== null ? "subagent" : (bill.origin?.relation ?? (copiedFrom ? "fork" : null));
    if (parent) {
      costs.parent = parent.session.id;
      this.links.push({ child: costs, parent: parent.costs });
    }
    this.byId.set(bill.id, member).set(session.id, member);
    if (bill.key !== null) this.byKey.set(bill.key, member);
  }

  addUpDescendants(): void {
    for (const { child, parent } of this.links.toReversed()) {
      if (child.cost === null && child.descendantsCost === null) continue;
      parent.descendantsCost = (parent.descendantsCost ?? 0) + (child.cost ?? 0) + (child.descendantsCost ?? 0);
    }
  }

  /** Prices the calls that no elder holds, and returns the one that paid for the last of the others. */
  private claimCalls(member: Relative): Relative | undefined {
    const { bill, costs } = member;
    let copiedFrom: Relative | undefined;
    let [own, writes] = [0, 0];
    for (const [identity, cost, written] of bill.calls) {
      const payer = this.payers.get(identity) ?? member;
      this.payers.set(identity, payer);
      // Without response ids, calls that merely look alike are copies only where something else says so.
      if (payer !== member && (bill.hasResponseIds || bill.mayHoldCopies || payer.bill.id === bill.id)) {
        copiedFrom = payer;
        continue;
      }
      own++;
      if (cost !== null) costs.cost = (costs.cost ?? 0) + cost;
      writes += written;
    }
    if (copiedFrom && own === 0) costs.cost = 0;
    costs.cacheWriteShare = costs.cost ? writes / costs.cost : null;
    return copiedFrom;
  }
}
