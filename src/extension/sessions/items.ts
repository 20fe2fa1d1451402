// How each row of the Sessions view looks. Labels and tooltips are plain strings, which VS Code never reads as Markdown.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { SessionCosts } from "../../catalog/family";
import { maskCredentials } from "../../util/credentials";
import { formatCount, formatMoney, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import { keyOf } from "./cost-cache";
import { dayOf, type AgentNode, type DayNode, type Order, type SessionNode } from "./tree";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const DATE_STYLES = {
  day: { dateStyle: "medium" },
  time: { timeStyle: "short" },
  both: { dateStyle: "medium", timeStyle: "short" },
} as const;
const dateFormats: Partial<Record<keyof typeof DATE_STYLES, Intl.DateTimeFormat>> = {};

const formatDate = (time: number, style: keyof typeof DATE_STYLES): string =>
  (dateFormats[style] ??= new Intl.DateTimeFormat(vscode.env.language, DATE_STYLES[style])).format(time);

const countOf = ({ sessions }: AgentNode | DayNode): string =>
  sessions.length === 1 ? t("1 session") : t("{0} sessions", formatCount(sessions.length));

export const nameOf = ({ agent, folder }: AgentNode): string => agent ?? maskCredentials(basename(folder));

export function agentItem(node: AgentNode): vscode.TreeItem {
  return {
    id: node.id,
    label: nameOf(node),
    description: node.agent ? `${countOf(node)} · ${maskCredentials(basename(node.folder))}` : countOf(node),
    tooltip: maskCredentials(node.folder),
    iconPath: new vscode.ThemeIcon(node.agent ? "hubot" : "folder"),
    collapsibleState: Expanded,
    contextValue: "agent",
  };
}

function dayLabel(time: number): string {
  const date = new Date();
  if (dayOf(time) === dayOf(date.getTime())) return t("Today");
  return dayOf(time) === dayOf(date.setDate(date.getDate() - 1)) ? t("Yesterday") : formatDate(time, "day");
}

export function dayItem(node: DayNode): vscode.TreeItem {
  return {
    id: node.id,
    label: dayLabel(node.sessions[0].updatedAt),
    description: countOf(node),
    collapsibleState: node.isNewest ? Expanded : Collapsed,
  };
}

function figuresOf(costs: SessionCosts | undefined): { short: string[]; long: string[] } {
  if (!costs) return { short: ["…"], long: [t("The cost is being worked out.")] };
  const { cost, cacheWriteShare } = costs;
  if (cost === null)
    return { short: [t("cost unknown")], long: [t("The cost is unknown. Open the session to see why.")] };
  const money = formatMoney(cost);
  if (cacheWriteShare === null) return { short: [money], long: [t("It cost {0}.", money)] };
  const share = formatPercent(cacheWriteShare);
  return {
    short: [money, t("{0} writes", share)],
    long: [t("It cost {0}, of which {1} went on writing to the prompt cache.", money, share)],
  };
}

function originOf({ relation, parent }: SessionCosts): string[] {
  if (parent === null) return relation === "subagent" ? [t("It is a subagent.")] : [];
  const id = maskCredentials(parent);
  return [
    relation === "subagent"
      ? t("It is a subagent of {0}.", id)
      : t("It is a fork of {0}, which paid for what it copied.", id),
  ];
}

const ICONS = { subagent: "type-hierarchy-sub", fork: "repo-forked" };

export function sessionItem(node: SessionNode, costs: SessionCosts | undefined, order: Order): vscode.TreeItem {
  const { title, id, updatedAt, archived, file } = node.session;
  const { short, long } = figuresOf(costs);
  if (costs) long.push(...originOf(costs));
  if (costs?.descendantsCost) {
    const money = formatMoney(costs.descendantsCost);
    short[0] += ` + ${money}`;
    long.push(t("Its subagents and forks cost another {0}.", money));
  }
  const when = formatDate(updatedAt, "both");
  const label = title ?? id.slice(0, 8);
  return {
    id: keyOf(node.session),
    // The figures lead, since a narrow side bar cuts off the end of the row.
    label: short.join(" · "),
    description: `${formatDate(updatedAt, order === "date" ? "time" : "day")} · ${label}`,
    tooltip: [
      title ?? maskCredentials(id),
      archived ? t("Archived, last active {0}", when) : t("Last active {0}", when),
      ...long,
      maskCredentials(file),
    ].join("\n"),
    accessibilityInformation: { label: [label, when, ...long].join(", ") },
    iconPath: new vscode.ThemeIcon(
      archived ? "archive" : costs?.relation ? ICONS[costs.relation] : "comment-discussion",
    ),
    command: { command: "prunescope.openListed", title: t("Inspect"), arguments: [node] },
  };
}

export function noticeItem(sentence: string): vscode.TreeItem {
  return { label: sentence, tooltip: sentence, iconPath: new vscode.ThemeIcon("warning") };
}
