import * as vscode from "vscode";
import { maskCredentials } from "../util/credentials";
import { t } from "../util/translate";
import { failureOf } from "./failure";
import { withoutLinks } from "./plain-text";
import { ReadOnlyDocuments } from "./read-only-documents";
import { SessionMemory } from "./session-memory";
import { Ended, WorkerClient } from "./worker-client";
import type { Failure, WorkerEvent } from "./worker/messages";

const CONFIRMATION_MS = 8000;

/** What the inspector, the Sessions view and the overview share. */
export class Host {
  /** Never given transcript text, a config's content or an error's message. */
  readonly log = vscode.window.createOutputChannel("Prunescope", { log: true });
  readonly documents = new ReadOnlyDocuments();
  readonly memory: SessionMemory;
  private readonly reached = new Set<string>();

  constructor(readonly context: vscode.ExtensionContext) {
    this.memory = new SessionMemory(context.globalState);
    context.subscriptions.push(this.log, this.documents);
  }

  /** A file that is installed with the extension. */
  asset(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.context.extensionUri, path);
  }

  isSample(file: string): boolean {
    return vscode.Uri.file(file).path.startsWith(`${vscode.Uri.file(this.asset("sample").fsPath).path}/`);
  }

  startWorker(onNews?: (news: WorkerEvent) => void): WorkerClient {
    const script = this.asset("dist/worker.js").fsPath;
    return new WorkerClient(
      { script, bundle: vscode.l10n.bundle, explain: (failure) => this.explain(failure) },
      onNews,
    );
  }

  explain(failure: Failure): string {
    if ("message" in failure) return failure.message;
    this.log.error(failure.trace);
    return t('Prunescope ran into a fault of its own. The command "Prunescope: Show Log" has the details.');
  }

  /** Does what the user asked for, and tells them if it fails. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Ended)) void vscode.window.showErrorMessage(withoutLinks(this.explain(failureOf(error))));
    }
  }

  addCommand<Argument>(name: string, run: (argument?: Argument) => unknown): void {
    this.context.subscriptions.push(
      vscode.commands.registerCommand(`prunescope.${name}`, (argument) => this.attempt(() => run(argument))),
    );
  }

  /** Ticks a step of the walkthrough. */
  reach(step: "hasPreviewed" | "hasAdvice"): void {
    if (!this.reached.has(step)) void vscode.commands.executeCommand("setContext", `prunescope.${step}`, true);
    this.reached.add(step);
  }

  /** Shows a notification, and does what the button that the user presses stands for. */
  inform(message: string, buttons: Record<string, () => unknown> = {}): void {
    void this.attempt(async () => {
      const pressed = await vscode.window.showInformationMessage(withoutLinks(message), ...Object.keys(buttons));
      if (pressed) await buttons[pressed]();
    });
  }

  /** In the status bar, since a notification would cover the page's buttons. */
  private confirm(message: string): void {
    vscode.window.setStatusBarMessage(`$(check) ${message}`, CONFIRMATION_MS);
  }

  async copy(text: string, confirmation: string): Promise<void> {
    await vscode.env.clipboard.writeText(maskCredentials(text));
    this.confirm(confirmation);
  }
}
