import { posix } from "node:path";
import * as vscode from "vscode";
import { fileToOpen, isPageName, isStoreName, isTranscriptName } from "../../sources/discovery/file-names";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { shortened } from "../plain-text";
import { baseFolder } from "../settings";

export const VIEW_TYPE = "prunescope.inspector";

/** After a reload, VS Code names a tab after its address until it is shown. These addresses end in the session's name. */
const NAMED_SCHEME = "prunescope-session";
const TAB_COLUMNS = 32;

interface Address {
  file: vscode.Uri;
  session?: string;
}

export const tabTitleOf = (name: string): string => shortened(name, TAB_COLUMNS);

/** The query names the session, so that each one in a file has its own editor. Other schemes' queries are their own. */
export function addressOf(uri: vscode.Uri): Address {
  const query = new URLSearchParams(uri.query);
  const session = query.get("session") ?? undefined;
  if (uri.scheme === NAMED_SCHEME) return { file: vscode.Uri.file(query.get("file") ?? ""), session };
  return uri.scheme === "file" && session ? { file: uri.with({ query: "" }), session } : { file: uri };
}

function uriOf({ file, session }: Address, name: string | null | undefined): vscode.Uri {
  const query = new URLSearchParams(session ? { session } : {});
  if (!name) return session ? file.with({ query: query.toString() }) : file;
  query.set("file", file.fsPath);
  const path = `/${tabTitleOf(name).replace(/[\\/]/g, "\u2215")}`;
  return vscode.Uri.from({ scheme: NAMED_SCHEME, path, query: query.toString() });
}

/** A session's name can change, so one that is open keeps the address that it has. */
function openUriOf({ file, session }: Address): vscode.Uri | undefined {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputCustom && input.viewType === VIEW_TYPE ? input.uri : []))
    .find((uri) => addressOf(uri).session === session && addressOf(uri).file.toString() === file.toString());
}

/** `name` is the session's title or first prompt, masked, and only for a file on disk. */
export const inspectorUriOf = (file: vscode.Uri, session?: string, name?: string | null): vscode.Uri =>
  openUriOf({ file, session }) ?? uriOf({ file, session }, name);

export async function openInspector(...address: Parameters<typeof inspectorUriOf>): Promise<void> {
  await vscode.commands.executeCommand("vscode.openWith", inspectorUriOf(...address), VIEW_TYPE);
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
