import * as vscode from "vscode";
import type { Action } from "../../inspection/protocol";
import { t } from "../../util/translate";
import type { Host } from "../host";
import type { SessionDocument } from "./document";

/** VS Code keeps larger documents from extensions. */
const MAX_TEXT_BYTES = 50 * 1024 * 1024;

export async function showDiff(
  host: Host,
  document: SessionDocument,
  { viewParams, request, entry }: Extract<Action, { name: "showDiff" }>,
): Promise<void> {
  if (entry === null) return host.inform(t("To compare a message, first open its row in the conversation."));
  const { title, stored, sent } = await document.ask("texts", viewParams, { request, entry });
  if (stored === sent) await host.documents.show(`${t("Entry")}.txt`, stored);
  else await host.documents.showDiff("entry.txt", title, stored, sent);
}

export async function showLine(
  host: Host,
  document: SessionDocument,
  { viewParams, entry }: Extract<Action, { name: "showLine" }>,
): Promise<void> {
  const { line, text } = await document.ask("record", viewParams, { entry });
  const { status, file } = document;
  const isText = status.phase === "open" && status.canOpenAsText;
  if (isText && (await vscode.workspace.fs.stat(file)).size < MAX_TEXT_BYTES) {
    await vscode.window.showTextDocument(file, { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
  } else {
    await host.documents.show(`${t("Line {0}", line)}.json`, text);
  }
}
