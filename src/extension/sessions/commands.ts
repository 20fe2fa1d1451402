import * as vscode from "vscode";
import { isStoreName } from "../../sources/discovery/file-names";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import { openInspector } from "../editor/opening";
import type { Host } from "../host";
import { onSettingChange, saveFolders, writtenFolders } from "../settings";
import { advise } from "./advise";
import { nameOf } from "./items";
import type { AgentNode, Order, SessionNode, TreeNode } from "./tree";
import { SessionsView } from "./view";

export function registerSessionsView(host: Host): void {
  const view = new SessionsView(host);
  const tree = vscode.window.createTreeView("prunescope.sessions", { treeDataProvider: view });
  host.context.subscriptions.push(
    view,
    tree,
    // What was listed before the view was hidden may be days old.
    tree.onDidChangeVisibility(({ visible }) => visible || view.refresh()),
    onSettingChange("stateFolders", () => view.refresh()),
    onSettingChange("configPath", () => view.refresh()),
  );

  host.memory.onConfigChange = () => view.refresh();

  host.addCommand("refreshSessions", () => view.refresh());
  host.addCommand("sortSessions", () => sort(view));
  host.addCommand("addFolder", addFolder);
  host.addCommand("removeFolder", () => removeFolder(host));
  host.addCommand<SessionNode>("openListed", (node) => {
    const { file, id } = (node as SessionNode).session;
    return openInspector(vscode.Uri.file(file), isStoreName(file) ? id : undefined);
  });
  host.addCommand<TreeNode>("advise", async (node) => {
    const agent = node?.kind === "agent" ? node : await pickAgent(host, view);
    if (!agent) return;
    await advise(host, agent);
    host.reach("hasAdvice");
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
}

async function removeFolder(host: Host): Promise<void> {
  const folders = writtenFolders();
  if (folders.length === 0) return host.inform(t("You have added no folder. OpenClaw's own are always listed."));
  const choice = await vscode.window.showQuickPick(folders, { placeHolder: t("Stop listing which folder?") });
  if (choice) await saveFolders(folders.filter((folder) => folder !== choice));
}

async function pickAgent(host: Host, view: SessionsView): Promise<AgentNode | undefined> {
  view.refresh();
  const { agents, notices } = await view.listed();
  if (agents.length === 0) host.inform(notices[0] ?? t("No sessions were found."), { [t("Add Folder")]: addFolder });
  if (agents.length <= 1) return agents[0];
  const items = agents.map((agent) => ({ label: nameOf(agent), description: agent.folder, agent }));
  return (await vscode.window.showQuickPick(items, { placeHolder: t("Advise on which agent's sessions?") }))?.agent;
}
