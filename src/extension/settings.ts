import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";
import type { ListOptions } from "./worker/messages";
import { pathsIn } from "./written-paths";

const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("prunescope");

/** Where relative paths and file dialogs start. */
export const baseFolder = (): vscode.Uri => vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());

const absolute = (path: string): string => resolve(baseFolder().fsPath, path.trim().replace(/^~(?=$|[\\/])/, homedir));

export const followsNewest = (): boolean => settings().get("followNewest", true);

const listsOtherPrograms = (): boolean => settings().get("listOtherPrograms", true);

export const configPath = (): string | undefined => pathsIn(settings().get("configPath")).map(absolute).at(0);

/** As the user wrote them. */
export const writtenFolders = (): string[] => pathsIn(settings().get("stateFolders"));

export const extraFolders = (): string[] => writtenFolders().map(absolute);

/** All that decides which sessions are listed, and how they are read. */
export const listOptions = (memories: ListOptions["memories"]): ListOptions => ({
  extra: extraFolders(),
  listsOtherPrograms: listsOtherPrograms(),
  config: configPath(),
  memories,
});

export async function saveFolders(folders: string[]): Promise<void> {
  // A workspace's list hides the user's, so a change to the user's would not show.
  const inWorkspace = vscode.workspace.isTrusted && settings().inspect("stateFolders")?.workspaceValue !== undefined;
  await settings().update("stateFolders", [...new Set(folders)], !inWorkspace);
}

export function onSettingChange(
  name: "stateFolders" | "listOtherPrograms" | "configPath",
  listener: () => void,
): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`prunescope.${name}`)) listener();
  });
}
