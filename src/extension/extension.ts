import * as vscode from "vscode";
import { loadTranslations } from "../util/translate";
import { registerOpeningCommands } from "./editor/opening";
import { registerInspector } from "./editor/provider";
import { Host } from "./host";
import { registerOverview } from "./overview/commands";
import { registerSessionsView } from "./sessions/commands";

export function activate(context: vscode.ExtensionContext): void {
  if (vscode.l10n.bundle) loadTranslations({ contents: vscode.l10n.bundle });
  const host = new Host(context);
  registerInspector(host);
  registerOpeningCommands(host);
  registerSessionsView(host);
  registerOverview(host);
  host.addCommand("showLog", () => host.log.show());
  host.log.info(`Prunescope ${context.extension.packageJSON.version} on Node ${process.versions.node}`);
}
