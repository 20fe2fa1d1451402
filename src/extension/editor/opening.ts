import { posix } from "node:path";
import * as vscode from "vscode";
import { fileToOpen, isPageName, isStoreName, isTranscriptName } from "../../sources/discovery/file-names";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { baseFolder } from "../settings";

export const VIEW_TYPE = "prunescope.inspector";

/** The query names the session, so that each one in a file has its own editor. Other schemes' queries are their own. */
export function addressOf(uri: vscode.Uri): { file: vscode.Uri; session?: string } {
  const session = uri.scheme === "file" && new URLSearchParams(uri.query).get("session");
  return session ? { file: uri.with({ query: "" }), session } : { file: uri };
}

export async function openInspector(file: vscode.Uri, session?: string): Promise<void> {
  const uri = session ? file.with({ query: new URLSearchParams({ session }).toString() }) : file;
  await vscode.commands.executeCommand("vscode.openWith", uri, VIEW_TYPE);
}

function activeTranscript(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputText)) return undefined;
  const name = posix.basename(input.uri.path);
  return isTranscriptName(name) || isStoreName(name) || isPageName(name) ? input.uri : undefined;
}

async function pickTranscript(): Promise<vscode.Uri | undefined> {
  // No filter, since an archive's name ends in a date.
  const picked = await vscode.window.showOpenDialog({
    title: t("Choose a transcript, an archive, an export or an agent's database"),
    openLabel: t("Inspect"),
    defaultUri: baseFolder(),
  });
  return picked?.[0];
}

export function registerOpeningCommands(host: Host): void {
  host.addCommand("inspect", async (clicked) => {
    const file = clicked instanceof vscode.Uri ? clicked : (activeTranscript() ?? (await pickTranscript()));
    if (file)
      await openInspector(
        file.scheme === "file" ? file.with({ path: vscode.Uri.file(fileToOpen(file.fsPath)).path }) : file,
      );
  });
  host.addCommand("openSample", () => openInspector(host.asset("sample/agents/main/sessions/sample.jsonl")));
}
