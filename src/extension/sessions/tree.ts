// The shape of the Sessions view: agents, then days, then sessions.
import { settle, type SessionBill, type SessionCosts } from "../../catalog/family";
import type { ListedFolder, SidebarSession } from "../worker/messages";

export type Order = "date" | "cost" | "cacheWriteShare";

export interface AgentNode {
  kind: "agent";
  id: string;
  folder: string;
  agent: string | null;
  /** Newest first. */
  sessions: SidebarSession[];
}

export interface DayNode {
  kind: "day";
  id: string;
  isNewest: boolean;
  sessions: SidebarSession[];
}

export interface SessionNode {
  kind: "session";
  session: SidebarSession;
}

export type TreeNode = AgentNode | DayNode | SessionNode | { kind: "notice"; sentence: string };

export const dayOf = (time: number): string => new Date(time).toDateString();

function groupsOf<Key>(sessions: SidebarSession[], keyOf: (session: SidebarSession) => Key): [Key, SidebarSession[]][] {
  const groups = new Map<Key, SidebarSession[]>();
  for (const session of sessions) {
    const key = keyOf(session);
    if (!groups.get(key)?.push(session)) groups.set(key, [session]);
  }
  return [...groups];
}

/** The folders with the sessions inside files added, and the costs that are certain from the bills read so far. */
export function pricedFolders(
  listed: ListedFolder[],
  billsOf: (session: SidebarSession) => SessionBill[] | undefined,
): { folders: ListedFolder[]; costs: Map<SidebarSession, SessionCosts> } {
  const costs = new Map<SidebarSession, SessionCosts>();
  const folders = listed.map(({ path, sessions }) => {
    const unread = new Set(sessions.filter((session) => !billsOf(session)));
    const members = settle(sessions, (session) => billsOf(session) ?? []);
    for (const { session, isInner, bill, costs: own } of members) {
      if (isInner) session.isInner = true;
      if (unread.size === 0) costs.set(session, own);
      // A session that is still unread may be the parent of this one, or its child.
      else if (!unread.has(session) && !bill?.mayHoldCopies) costs.set(session, { ...own, descendantsCost: null });
    }
    return { path, sessions: members.map(({ session }) => session).sort((a, b) => b.updatedAt - a.updatedAt) };
  });
  return { folders, costs };
}

export function agentsOf(folders: ListedFolder[]): AgentNode[] {
  return folders.flatMap(({ path, sessions: all }) =>
    groupsOf(all, ({ agent }) => agent).map(([agent, sessions]): AgentNode => ({
      kind: "agent",
      id: `${path} ${agent}`,
      folder: path,
      agent,
      sessions,
    })),
  );
}

/** By date an agent's sessions are grouped into days. By a figure they are one list, with the unknown ones last. */
export function childrenOf(
  node: TreeNode,
  order: Order,
  costsOf: (session: SidebarSession) => SessionCosts | undefined,
): TreeNode[] {
  if (node.kind !== "agent" && node.kind !== "day") return [];
  if (order === "date" && node.kind === "agent") {
    const days = groupsOf(node.sessions, ({ updatedAt }) => dayOf(updatedAt));
    return days.map(([day, sessions], place) => ({
      kind: "day",
      id: `${node.id} ${day}`,
      isNewest: place < 2,
      sessions,
    }));
  }
  const figureOf = (session: SidebarSession): number => (order === "date" ? 0 : (costsOf(session)?.[order] ?? -1));
  return node.sessions.toSorted((a, b) => figureOf(b) - figureOf(a)).map((session) => ({ kind: "session", session }));
}
