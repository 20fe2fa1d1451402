import * as vscode from "vscode";
import { PAGE_COMMANDS } from "../../inspection/protocol";
import type { Host } from "../host";
import { SessionDocument } from "./document";
import { InspectorEditor } from "./editor";
import { VIEW_TYPE } from "./opening";

export function registerInspector(host: Host): void {
  const editors = new Set<InspectorEditor>();
  const provider: vscode.CustomReadonlyEditorProvider<SessionDocument> = {
    openCustomDocument: (uri) => new SessionDocument(uri, host),
    resolveCustomEditor(document, panel) {
      const editor = new InspectorEditor(document, panel, host);
      editors.add(editor);
      panel.onDidDispose(() => editors.delete(editor));
    },
  };
  host.context.subscriptions.push(
    vscode.window.registerCustomEditorProvider(VIEW_TYPE, provider, {
      supportsMultipleEditorsPerDocument: true,
      // A search and the place being read must outlast a look at another editor, and no text may be saved for that.
      webviewOptions: { retainContextWhenHidden: true },
    }),
  );

  const active = (): InspectorEditor | undefined => [...editors].find(({ panel }) => panel.active);
  for (const command of PAGE_COMMANDS) host.addCommand(command, () => active()?.post({ type: "command", command }));
  for (const name of ["chooseConfig", "reopenAsText"] as const) host.addCommand(name, () => active()?.act({ name }));
}
