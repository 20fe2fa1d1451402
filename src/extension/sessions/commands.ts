import * as vscode from "vscode";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { withoutIcons } from "../plain-text";
import { onSettingChange, saveFolders, writtenFolders } from "../settings";
import { SessionFeed } from "./feed";
import { findSession, openListed } from "./find";
import { nameOf } from "./items";
import { agentsOf, type AgentNode, type Order, type SessionNode } from "./tree";
import { SessionsView } from "./view";

const LIST_SETTINGS = ["stateFolders", "listOtherPrograms", "configPath"] as const;

export function registerSessionsView(host: Host): void {
  const feed = new SessionFeed(host);
  const view = new SessionsView(host, feed);
  const tree = vscode.window.createTreeView("prunescope.sessions", { treeDataProvider: view });
  let held = tree.visible ? feed.hold() : null;
  host.context.subscriptions.push(
    feed,
    view,
    tree,
    feed.onChange(() => view.redraw()),
    tree.onDidChangeVisibility(({ visible }) => {
      held?.dispose();
      held = visible ? feed.hold() : null;
      // "Today" may have passed.
      if (visible) view.redraw();
    }),
    ...LIST_SETTINGS.map((name) => onSettingChange(name, () => feed.restart())),
  );

  host.memory.onConfigChange = () => feed.restart();

  host.addCommand("findSession", () => findSession(feed));
  host.addCommand("refreshSessions", () => feed.restart());
  host.addCommand("sortSessions", () => sort(view));
  host.addCommand("addFolder", addFolder);
  host.addCommand("removeFolder", () => removeFolder(host));
  host.addCommand<SessionNode>("openListed", (node) => openListed(node!.session));
  host.addCommand<string>("showMoreSessions", (parent) => view.showMore(parent!));
  host.addCommand("advise", async () => {
    const agent = await pickAgent(host, feed);
    if (agent) await vscode.commands.executeCommand("prunescope.openOverviewOf", agent);
  });
}

async function sort(view: SessionsView): Promise<void> {
  const orders: { order: Order; label: string }[] = [
    { order: "date", label: t("Date") },
    { order: "cost", label: t("Cost") },
    { order: "cacheWriteShare", label: t("Share of the cost spent on cache writes") },
  ];
  const choice = await vscode.window.showQuickPick(
    orders.map((item) => ({ ...item, description: item.order === view.order ? t("current") : undefined })),
    { placeHolder: t("Sort sessions by") },
  );
  if (choice) await view.sortBy(choice.order);
}

async function addFolder(): Promise<void> {
  const picked = await vscode.window.showOpenDialog({
    title: t("Choose an OpenClaw state folder, or any folder of transcripts"),
    openLabel: t("Add Folder"),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (!picked) return;
  if (picked[0].scheme !== "file") {
    throw new UsageError(t("Sessions can only be listed from the disk of the computer that runs Prunescope."));
  }
  await saveFolders([...writtenFolders(), picked[0].fsPath]);
  await vscode.commands.executeCommand("prunescope.sessions.focus");
}

async function removeFolder(host: Host): Promise<void> {
  const folders = writtenFolders();
  if (folders.length === 0) return host.inform(t("You have added no folder. OpenClaw's own are always listed."));
  const items = folders.map((folder) => ({ label: withoutIcons(folder), folder }));
  const choice = await vscode.window.showQuickPick(items, { placeHolder: t("Stop listing which folder?") });
  if (choice) await saveFolders(folders.filter((folder) => folder !== choice.folder));
}

async function pickAgent(host: Host, feed: SessionFeed): Promise<AgentNode | undefined> {
  const { folders, notices } = await feed.fresh();
  const agents = agentsOf(folders).filter(({ heads }) => heads.length > 0);
  if (agents.length === 0) host.inform(notices[0] ?? t("No sessions were found."), { [t("Add Folder")]: addFolder });
  if (agents.length <= 1) return agents[0];
  const items = agents.map((agent) => ({
    label: withoutIcons(nameOf(agent)),
    description: withoutIcons(agent.folder),
    agent,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: t("Advise on which agent's sessions?") }))?.agent;
}
