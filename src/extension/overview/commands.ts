import * as vscode from "vscode";
import { t } from "../../util/translate";
import type { Host } from "../host";
import type { AgentNode } from "../sessions/tree";
import { keyOf } from "./keys";
import { OverviewPanel } from "./panel";

const VIEW_TYPE = "prunescope.overview";

/** There is one overview in a window. */
export function registerOverview(host: Host): void {
  let current: OverviewPanel | null = null;

  function adopt(panel: vscode.WebviewPanel): OverviewPanel {
    const adopted = new OverviewPanel(panel, host);
    panel.onDidDispose(() => current === adopted && (current = null));
    return (current = adopted);
  }

  function open(): OverviewPanel {
    current?.panel.reveal();
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    return (
      current ?? adopt(vscode.window.createWebviewPanel(VIEW_TYPE, t("Overview"), vscode.ViewColumn.Active, options))
    );
  }

  host.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      // After a reload, VS Code hands over a hidden tab only when it is shown. Another may have been opened by then.
      async deserializeWebviewPanel(panel) {
        current?.panel.dispose();
        adopt(panel);
      },
    }),
  );
  // A command in a view's title is passed the row that has the focus, so rows have a command of their own.
  host.addCommand("openOverview", () => void open());
  host.addCommand<AgentNode>("openOverviewOf", (row) => {
    const overview = open();
    if (row) overview.show({ folder: keyOf(row.folder), agent: row.agent });
  });
}
