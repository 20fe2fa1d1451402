import * as vscode from "vscode";
import { t } from "../../util/translate";
import { openInspectorAt } from "../editor/destination";
import { saveCsv } from "../editor/export-csv";
import { pageHtml } from "../editor/page-html";
import { questionIdOf } from "../editor/page-messages";
import { failureOf } from "../failure";
import type { Host } from "../host";
import { Ended } from "../worker-client";
import { parseOverviewMessage } from "./page-messages";
import type { Action, Question, Scope, ToPage } from "./protocol";
import { OverviewReader } from "./reader";

/** Joins the overview's page to the worker that reads for it. */
export class OverviewPanel {
  private readonly reader: OverviewReader;
  private state: "loading" | "ready" | "closed" = "loading";
  private scope: Scope | null = null;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly host: Host,
  ) {
    const { webview } = panel;
    const dist = host.asset("dist");
    this.reader = new OverviewReader(host, (reading) => this.post({ type: "reading", reading }));
    const catchUp = (): void => void (panel.visible && this.reader.catchUp());
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((data) => this.receive(data)),
      panel.onDidChangeViewState(catchUp),
      vscode.workspace.onDidChangeConfiguration(catchUp),
    );
    panel.onDidDispose(() => {
      this.state = "closed";
      listeners.dispose();
      this.reader.dispose();
    });
    panel.iconPath = host.asset("media/icon.png");
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = pageHtml(webview, dist, "overview");
  }

  show(scope: Scope): void {
    if (this.state === "ready") this.post({ type: "scope", scope });
    else this.scope = scope;
  }

  private post(message: ToPage): void {
    if (this.state !== "closed") void this.panel.webview.postMessage(message);
  }

  private receive(data: unknown): void {
    const message = parseOverviewMessage(data);
    if (!message) this.refuse(questionIdOf(data));
    else if (message.type === "ready") this.start();
    else if (message.type === "ask") void this.answer(message.id, message.question);
    else void this.host.attempt(() => this.act(message.action));
  }

  private start(): void {
    this.post({ type: "start", language: vscode.env.language, bundle: vscode.l10n.bundle ?? null, scope: this.scope });
    [this.state, this.scope] = ["ready", null];
  }

  private async answer(id: number, question: Question): Promise<void> {
    try {
      const value = await this.reader.worker.call("askOverview", question);
      if (question.name === "advice" && value) this.host.reach("hasAdvice");
      this.post({ type: "answer", id, reply: { value } });
    } catch (error) {
      if (error instanceof Ended) return;
      this.post({ type: "answer", id, reply: { refusal: this.host.explain(failureOf(error)) } });
    }
  }

  private refuse(id: number | null): void {
    this.host.log.warn("Refused a message from the overview");
    if (id !== null) this.post({ type: "answer", id, reply: { refusal: t("A value is too long or out of range.") } });
  }

  private async act(action: Action): Promise<void> {
    const { host, reader } = this;
    switch (action.name) {
      case "read":
        return reader.read(action.folders);
      case "cancel":
        return reader.cancel();
      case "addFolder":
        return vscode.commands.executeCommand("prunescope.addFolder");
      case "open": {
        const { file, session, name, destination } = await reader.worker.call("locateSession", action);
        return openInspectorAt(vscode.Uri.file(file), session, name, destination);
      }
      case "copyConfig": {
        const snippet = await reader.worker.call("overviewSnippet", action);
        return host.copy(snippet, t("Copied. Merge it into your openclaw.json."));
      }
      case "copyMarkdown":
        return host.copy(
          await reader.worker.call("exportOverview", { ...action, format: "markdown" }),
          t("Copied the report as Markdown. It holds no message text or paths."),
        );
      case "exportCsv":
        return saveCsv(host, {
          title: t("Export the costs in the chart"),
          name: `cost-by-${action.by}.csv`,
          sources: async () => (await reader.worker.call("overviewFiles", null)).files,
          text: () => reader.worker.call("exportOverview", { ...action, format: "csv" }),
          confirmation: (name) => t("Exported the costs to {0}.", name),
        });
    }
  }
}
