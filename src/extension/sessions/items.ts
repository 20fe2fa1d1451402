// How each row of the Sessions view looks. Labels and tooltips are plain strings, which VS Code never reads as Markdown.
import { basename } from "node:path";
import * as vscode from "vscode";
import { maskCredentials } from "../../util/credentials";
import { formatCount, formatMoney, formatPercent } from "../../util/format";
import { nameFromId } from "../../util/name-from-id";
import { t } from "../../util/translate";
import { shortened, withoutIcons } from "../plain-text";
import type { ListedFolder, SidebarSession } from "../worker/messages";
import { dayOf, type AgentNode, type Order, type PeriodNode, type SessionNode, type TreeNode } from "./tree";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
/** What fits a side bar of the usual width, with a cost after it. */
const NAME_COLUMNS = 24;
const ICONS = { subagent: "type-hierarchy-sub", fork: "repo-forked" };
const DATE_STYLES = {
  time: { timeStyle: "short" },
  weekday: { weekday: "long", month: "short", day: "numeric" },
  day: { month: "short", day: "numeric" },
  date: { dateStyle: "medium" },
  month: { year: "numeric", month: "long" },
  both: { dateStyle: "medium", timeStyle: "short" },
} as const;
const dateFormats: Partial<Record<keyof typeof DATE_STYLES, Intl.DateTimeFormat>> = {};

function formatDate(time: number, style: keyof typeof DATE_STYLES): string {
  dateFormats[style] ??= new Intl.DateTimeFormat(vscode.env.language, DATE_STYLES[style]);
  return Number.isNaN(new Date(time).getTime()) ? "" : dateFormats[style].format(time);
}

function countOf(count: number): string {
  if (count === 0) return t("no sessions");
  return count === 1 ? t("1 session") : t("{0} sessions", formatCount(count));
}

const lastPartOf = (path: string): string => maskCredentials(basename(path.replaceAll("\\", "/")) || path);

export const nameOf = ({ agent, program, folder }: Pick<AgentNode, "agent" | "program" | "folder">): string =>
  agent ?? program ?? lastPartOf(folder);

const titleOf = ({ name, id }: SidebarSession): string => name ?? nameFromId(id);

function agentItem(node: AgentNode): vscode.TreeItem {
  const { id, agent, program, folder, heads } = node;
  const count = countOf(heads.length);
  return {
    id,
    label: nameOf(node),
    description: agent ? `${count} · ${lastPartOf(folder)}` : count,
    tooltip: maskCredentials(folder),
    iconPath: new vscode.ThemeIcon(agent ? "hubot" : program ? "terminal" : "folder-library"),
    collapsibleState: heads.length > 0 ? Expanded : None,
    contextValue: heads.length > 0 ? "agent" : undefined,
  };
}

function periodLabel({ kind, heads }: PeriodNode): string {
  const [time, date] = [heads[0].session.updatedAt, new Date()];
  if (kind === "month") return formatDate(time, "month");
  if (dayOf(time) === dayOf(date.getTime())) return t("Today");
  return dayOf(time) === dayOf(date.setDate(date.getDate() - 1)) ? t("Yesterday") : formatDate(time, "weekday");
}

function costOf({ costs }: SidebarSession): string[] {
  if (!costs || costs.cost === null) return [];
  const own = formatMoney(costs.cost);
  return [costs.descendantsCost ? `${own} + ${formatMoney(costs.descendantsCost)}` : own];
}

function costSentences({ costs }: SidebarSession): string[] {
  if (!costs) return [t("The cost is being worked out.")];
  const { cost, cacheWriteShare, descendantsCost } = costs;
  const others = descendantsCost ? [t("Its subagents and forks cost another {0}.", formatMoney(descendantsCost))] : [];
  if (cost === null) return [t("The cost is unknown. Open the session to see why."), ...others];
  const money = formatMoney(cost);
  if (cacheWriteShare === null) return [t("It cost {0}.", money), ...others];
  return [
    t("It cost {0}, of which {1} went on writing to the prompt cache.", money, formatPercent(cacheWriteShare)),
    ...others,
  ];
}

const relationOf = ({ parent, costs }: SidebarSession): keyof typeof ICONS | null =>
  parent === null ? (costs?.relation ?? null) : "subagent";

function originSentences(session: SidebarSession): string[] {
  if (relationOf(session) === "subagent") return [t("It is a subagent.")];
  const source = session.costs?.parent;
  return source ? [t("It is a fork of {0}, which paid for what it copied.", maskCredentials(source))] : [];
}

function iconOf(session: SidebarSession): vscode.ThemeIcon | undefined {
  const relation = relationOf(session);
  if (relation) return new vscode.ThemeIcon(ICONS[relation]);
  return session.archived ? new vscode.ThemeIcon("archive") : undefined;
}

function sessionItem(node: SessionNode, order: Order): vscode.TreeItem {
  const { id, session, heads, isUnderDay } = node;
  const { updatedAt, archived, file, costs } = session;
  const share = order === "cacheWriteShare" ? (costs?.cacheWriteShare ?? null) : null;
  const isThisYear = new Date(updatedAt).getFullYear() === new Date().getFullYear();
  const when = formatDate(updatedAt, "both");
  const sentences = [
    titleOf(session),
    archived ? t("Archived, last active {0}", when) : t("Last active {0}", when),
    ...costSentences(session),
    ...originSentences(session),
  ];
  return {
    id,
    label: shortened(titleOf(session), NAME_COLUMNS),
    description: [
      ...(share === null ? [] : [t("{0} writes", formatPercent(share))]),
      ...costOf(session),
      formatDate(updatedAt, isUnderDay ? "time" : isThisYear ? "day" : "date"),
    ].join(" · "),
    tooltip: [...sentences, maskCredentials(file)].join("\n"),
    accessibilityInformation: { label: sentences.join(", ") },
    iconPath: iconOf(session),
    collapsibleState: heads.length > 0 ? Collapsed : None,
    command: { command: "prunescope.openListed", title: t("Inspect"), arguments: [node] },
  };
}

export function itemOf(node: TreeNode, order: Order): vscode.TreeItem {
  switch (node.kind) {
    case "agent":
      return agentItem(node);
    case "day":
    case "month":
    case "project":
      return {
        id: node.id,
        label: node.kind === "project" ? lastPartOf(node.path) : periodLabel(node),
        description: countOf(node.heads.length),
        tooltip: node.kind === "project" ? node.path : undefined,
        collapsibleState: node.isOpen ? Expanded : Collapsed,
      };
    case "session":
      return sessionItem(node, order);
    case "more": {
      const label = t("Show more ({0} left)", formatCount(node.count));
      const command = { command: "prunescope.showMoreSessions", title: label, arguments: [node.parent] };
      return { label, command, iconPath: new vscode.ThemeIcon("ellipsis") };
    }
    case "notices":
      return {
        id: node.kind,
        label: t("{0} notices", formatCount(node.sentences.length)),
        iconPath: new vscode.ThemeIcon("warning"),
        collapsibleState: Collapsed,
      };
    case "notice":
      return { label: node.sentence, tooltip: node.sentence, iconPath: new vscode.ThemeIcon("warning") };
  }
}

/** A session as a row of the search. */
export function choiceOf(session: SidebarSession, { path, program }: ListedFolder): vscode.QuickPickItem {
  const { agent, project, updatedAt } = session;
  const place = [nameOf({ agent, program, folder: path }), ...(project ? [lastPartOf(project)] : [])];
  return {
    label: withoutIcons(titleOf(session)),
    detail: withoutIcons([...place, formatDate(updatedAt, "both"), ...costOf(session)].join(" · ")),
    iconPath: iconOf(session) ?? new vscode.ThemeIcon("comment"),
  };
}
