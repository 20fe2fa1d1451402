// The shape of the Sessions view: agents and their days, other programs and their projects, and subagents.
import type { ListedFolder, SidebarSession } from "../worker/messages";

export type Order = "date" | "cost" | "cacheWriteShare";

interface Group {
  id: string;
  /** Those without a parent in the list, newest first. */
  heads: SessionNode[];
}

/** An agent, or all in a folder that belongs to none. */
export interface AgentNode extends Group {
  kind: "agent";
  folder: string;
  agent: string | null;
  program: string | null;
}

export interface PeriodNode extends Group {
  kind: "day" | "month";
  isOpen: boolean;
}

interface ProjectNode extends Group {
  kind: "project";
  path: string;
  isOpen: boolean;
}

export interface SessionNode extends Group {
  kind: "session";
  session: SidebarSession;
  /** It stands under its day, so its time says enough. */
  isUnderDay?: boolean;
}

export type TreeNode =
  | AgentNode
  | PeriodNode
  | ProjectNode
  | SessionNode
  | { kind: "more"; parent: string; count: number }
  | { kind: "notices"; sentences: string[] }
  | { kind: "notice"; sentence: string };

/** Older sessions are grouped by month. */
const DAYS_APART = 7;

export const dayOf = (time: number): string => new Date(time).toDateString();

function groupsOf<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Puts each subagent under its parent, and returns the others. */
function nested(sessions: SidebarSession[]): SessionNode[] {
  const nodes = sessions.map((session): SessionNode => ({ kind: "session", id: session.key, session, heads: [] }));
  const byId = new Map(nodes.toReversed().map((node) => [node.session.id, node]));
  const parents = new Map<SessionNode, SessionNode>();
  return nodes.filter((node) => {
    const parent = node.session.parent === null ? undefined : byId.get(node.session.parent);
    let above = parent;
    while (above && above !== node) above = parents.get(above);
    // Damaged files can name each other.
    if (!parent || above === node) return true;
    parents.set(node, parent);
    parent.heads.push(node);
    return false;
  });
}

/** A folder without sessions has a row too. */
export function agentsOf(folders: ListedFolder[]): AgentNode[] {
  return folders.flatMap(({ path, program, sessions }) => {
    const heads = groupsOf(nested(sessions), ({ session }) => session.agent);
    const agents = sessions.length > 0 ? [...heads.keys()] : [null];
    // By name, so that rows do not change places as agents take turns.
    return agents
      .sort((a, b) => Number(a === null) - Number(b === null) || (a! < b! ? -1 : 1))
      .map((agent): AgentNode => ({
        kind: "agent",
        id: `${path} ${agent}`,
        folder: path,
        agent,
        program,
        heads: heads.get(agent) ?? [],
      }));
  });
}

function periodsOf({ id, heads }: Group, now: number): PeriodNode[] {
  const today = new Date(now);
  const since = new Date(today.getFullYear(), today.getMonth(), today.getDate() - (DAYS_APART - 1)).getTime();
  const periods = groupsOf(heads, ({ session: { updatedAt } }) => {
    const date = new Date(updatedAt);
    return updatedAt >= since ? dayOf(updatedAt) : `${date.getFullYear()} ${date.getMonth()}`;
  });
  return [...periods].map(([period, heads], place) => ({
    kind: heads[0].session.updatedAt >= since ? "day" : "month",
    id: `${id} ${period}`,
    isOpen: place < 2,
    heads,
  }));
}

function projectsOf({ id, heads }: Group): TreeNode[] {
  const groups = groupsOf(heads, ({ session }) => session.project);
  const projects = [...groups].filter((group): group is [string, SessionNode[]] => group[0] !== null);
  return [
    ...projects.map(([path, heads], place): TreeNode => ({
      kind: "project",
      id: `${id} ${path}`,
      path,
      isOpen: place === 0,
      heads,
    })),
    ...(groups.get(null) ?? []),
  ];
}

/** By date, sessions are grouped. By a figure they are one list, with the unknown ones last. */
export function childrenOf(node: TreeNode, order: Order, now: number): TreeNode[] {
  if (node.kind === "notices") return node.sentences.map((sentence) => ({ kind: "notice", sentence }));
  if (!("heads" in node)) return [];
  if (order !== "date") {
    const figureOf = ({ session: { costs } }: SessionNode): number =>
      order === "cost" && costs?.descendantsCost ? (costs.cost ?? 0) + costs.descendantsCost : (costs?.[order] ?? -1);
    return node.heads.toSorted((a, b) => figureOf(b) - figureOf(a));
  }
  if (node.kind === "day") return node.heads.map((head) => ({ ...head, isUnderDay: true }));
  if (node.kind !== "agent") return node.heads;
  return node.heads.some(({ session }) => session.project !== null) ? projectsOf(node) : periodsOf(node, now);
}
