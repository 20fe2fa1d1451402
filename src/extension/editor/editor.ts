import { posix } from "node:path";
import * as vscode from "vscode";
import type { Action, Question, Reply, ToHost, ToWebview } from "../../inspection/protocol";
import { maskCredentials } from "../../util/credentials";
import { nameFromId } from "../../util/name-from-id";
import { t } from "../../util/translate";
import { failureOf } from "../failure";
import type { Host } from "../host";
import { followsNewest } from "../settings";
import { Ended } from "../worker-client";
import { applyConfig } from "./apply-config";
import { chooseConfig, copyConfig } from "./config-actions";
import { onDestination, takeDestination } from "./destination";
import type { SessionDocument } from "./document";
import { exportCsv } from "./export-csv";
import { addressOf, openInspector, tabTitleOf } from "./opening";
import { pageHtml } from "./page-html";
import { parsePageMessage, questionIdOf } from "./page-messages";
import { showDiff, showLine } from "./show-entry";

/** Joins a page to its document. A page that is loaded anew, as in another window, says "ready" again. */
export class InspectorEditor {
  private closed = false;
  private isReady = false;
  private readonly page: number;

  constructor(
    private readonly document: SessionDocument,
    readonly panel: vscode.WebviewPanel,
    private readonly host: Host,
  ) {
    const { webview } = panel;
    const dist = host.asset("dist");
    this.page = document.addPage((message) => {
      this.showName();
      if (this.isReady) this.post(message);
      else this.workAhead();
    });
    const listening = vscode.Disposable.from(
      webview.onDidReceiveMessage((data) => this.receive(data)),
      onDestination(() => this.goToDestination()),
      panel.onDidChangeViewState(() => this.goToDestination()),
    );
    panel.onDidDispose(() => {
      this.closed = true;
      listening.dispose();
      document.removePage(this.page);
    });
    this.showName();
    this.workAhead();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = pageHtml(webview, dist, "inspector");
  }

  post(message: ToWebview): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  async act(action: Action): Promise<void> {
    const { document, host } = this;
    switch (action.name) {
      case "copyConfig":
        return copyConfig(host, document, action.viewParams);
      case "applyConfig":
        return applyConfig(host, document, action.viewParams);
      case "chooseConfig":
        return chooseConfig(document);
      case "copyReport":
        return host.copy(
          await document.ask("markdown", action.viewParams, {}),
          t("Copied the report as Markdown. It holds no message text or paths."),
        );
      case "exportCsv":
        return exportCsv(host, document, action.viewParams);
      case "showDiff":
        return showDiff(host, document, action);
      case "showLine":
        return showLine(host, document, action);
      case "saveAssumptions":
        return document.saveAssumptions(action.assume, this.page);
      case "openSession":
        return openInspector(document.file, action.session);
      case "openSuccessor":
        return document.openSuccessor();
      case "openAnother":
        return vscode.commands.executeCommand("prunescope.inspect");
      case "reopenAsText":
        if (document.isBinary) return host.inform(t("A database or a compressed archive cannot be shown as text."));
        await vscode.commands.executeCommand("vscode.openWith", document.file, "default", this.panel.viewColumn);
        return this.panel.dispose();
      case "cancel":
        return document.cancel();
      case "retry":
        return document.load();
    }
  }

  private showName(): void {
    const { name, uri } = this.document;
    const { session } = addressOf(uri);
    const title = name ? tabTitleOf(name) : session && nameFromId(session);
    if (title && !this.closed) this.panel.title = title;
  }

  /** A small session is read before its page has loaded, so the worker replays it meanwhile. */
  private workAhead(): void {
    const { status } = this.document;
    if (status.phase !== "open") return;
    const viewParams = { assume: status.assume, set: {}, branch: null };
    const firstRows = { request: null, filter: null, query: "", around: "line", count: 1 } as const;
    // The page asks again, and is then told of any failure.
    void Promise.allSettled([
      this.document.ask("overview", viewParams, {}),
      this.document.ask("conversation", viewParams, firstRows),
    ]);
  }

  private receive(data: unknown): void {
    const message = parsePageMessage(data);
    if (!message) this.refuse(questionIdOf(data));
    else if (message.type === "ready") this.start();
    else if (message.type === "ask") void this.answer(message);
    else void this.host.attempt(() => this.act(message.action));
  }

  private start(): void {
    this.post({
      type: "start",
      language: vscode.env.language,
      bundle: vscode.l10n.bundle ?? null,
      fileName: maskCredentials(posix.basename(this.document.file.path)),
      followNewest: followsNewest(),
    });
    if (this.document.glimpse) this.post({ type: "glimpse", glimpse: this.document.glimpse });
    this.post({ type: "status", status: this.document.status });
    this.isReady = true;
    this.goToDestination();
  }

  /** Of several editors on one session, the one that was brought to the front goes there. */
  private goToDestination(): void {
    const destination = this.isReady && this.panel.active && takeDestination(this.document.uri);
    if (destination) this.post({ type: "destination", destination });
  }

  private async answer({ id, questions }: Extract<ToHost, { type: "ask" }>): Promise<void> {
    if (questions.some(({ viewParams }) => Object.keys(viewParams.set).length > 0)) this.host.reach("hasPreviewed");
    this.post({ type: "answers", id, replies: await Promise.all(questions.map((question) => this.replyTo(question))) });
  }

  private async replyTo(question: Question): Promise<Reply> {
    try {
      return { value: await this.document.answer({ ...question, page: this.page }) };
    } catch (error) {
      return { refusal: error instanceof Ended ? t("The session is not open.") : this.host.explain(failureOf(error)) };
    }
  }

  private refuse(id: number | null): void {
    this.host.log.warn("Refused a message from the page");
    if (id !== null) this.post({ type: "refusal", id, message: t("A value is too long or out of range.") });
  }
}
