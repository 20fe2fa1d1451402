import { posix } from "node:path";
import * as vscode from "vscode";
import type { ViewParams } from "../../inspection/protocol";
import { InputError, UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { baseFolder } from "../settings";
import type { SessionDocument } from "./document";
import { holdsTranscript } from "./overwrite-guard";

interface CsvExport {
  title: string;
  /** The file name to offer. */
  name: string;
  /** The transcripts that it is made from: their paths, and the address of one that may have none. */
  sources(): Promise<string[]>;
  source?: vscode.Uri;
  text(): Promise<string>;
  confirmation(name: string): string;
}

export async function saveCsv(host: Host, csv: CsvExport): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: csv.title,
    defaultUri: vscode.Uri.joinPath(baseFolder(), csv.name),
    filters: { CSV: ["csv"] },
  });
  if (!target) return;
  const name = posix.basename(target.path);
  if (target.toString() === csv.source?.toString() || holdsTranscript(target.fsPath, await csv.sources())) {
    throw new UsageError(t("{0} is a transcript, and Prunescope never writes to one. Choose another name.", name));
  }
  const text = await csv.text();
  try {
    await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  } catch (error) {
    throw new InputError(t("{0} cannot be written ({1}).", name, (error as vscode.FileSystemError).code));
  }
  host.inform(csv.confirmation(name), {
    [t("Open File")]: () => vscode.commands.executeCommand("vscode.open", target),
  });
}

export const exportCsv = (host: Host, document: SessionDocument, viewParams: ViewParams): Promise<void> =>
  saveCsv(host, {
    title: t("Export the table of requests"),
    name: "requests.csv",
    sources: async () => (await document.files()).transcript,
    source: document.file,
    text: () => document.ask("csv", viewParams, {}),
    confirmation: (name) => t("Exported the requests to {0}.", name),
  });
