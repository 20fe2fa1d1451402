import { posix } from "node:path";
import * as vscode from "vscode";
import type { ViewParams } from "../../inspection/protocol";
import { InputError, UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { baseFolder } from "../settings";
import type { SessionDocument } from "./document";
import { holdsTranscript } from "./overwrite-guard";

export async function exportCsv(host: Host, document: SessionDocument, viewParams: ViewParams): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: t("Export the table of requests"),
    defaultUri: vscode.Uri.joinPath(baseFolder(), "requests.csv"),
    filters: { CSV: ["csv"] },
  });
  if (!target) return;
  const name = posix.basename(target.path);
  const { transcript } = await document.files();
  if (target.toString() === document.file.toString() || holdsTranscript(target.fsPath, transcript)) {
    throw new UsageError(t("{0} is a transcript, and Prunescope never writes to one. Choose another name.", name));
  }
  const csv = await document.ask("csv", viewParams, {});
  try {
    await vscode.workspace.fs.writeFile(target, Buffer.from(csv));
  } catch (error) {
    throw new InputError(t("{0} cannot be written ({1}).", name, (error as vscode.FileSystemError).code));
  }
  host.inform(t("Exported the requests to {0}.", name), {
    [t("Open File")]: () => vscode.commands.executeCommand("vscode.open", target),
  });
}
