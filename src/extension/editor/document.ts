import { unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import type {
  AnswerTo,
  Following,
  Glimpse,
  ParamsOf,
  QuestionName,
  SettingInputs,
  Status,
  ToWebview,
  ViewParams,
} from "../../inspection/protocol";
import { isStoreName } from "../../sources/discovery/file-names";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import { failureOf } from "../failure";
import type { Host } from "../host";
import type { Remembered } from "../session-memory";
import { configPath, extraFolders, onSettingChange } from "../settings";
import { Ended, type WorkerClient } from "../worker-client";
import type { Opened, Question, WorkerEvent } from "../worker/messages";
import { addressOf, openInspector } from "./opening";

const UNDISTURBED: Following = { gone: false, notice: null, hasSuccessor: false };
const POLL_MS = 500;
/** A file that took longer to fail is not read again at each change. */
const QUICK_FAILURE_MS = 3000;

/** One opened session, and the worker that holds it. */
export class SessionDocument implements vscode.CustomDocument {
  readonly file: vscode.Uri;
  status: Status = { phase: "loading", doneBytes: 0, totalBytes: 0 };
  glimpse: Glimpse | null = null;
  /** The session's title or first prompt, as soon as that is known. */
  name: string | null = null;
  /** How to reach each page that shows it. */
  private readonly pages = new Map<number, (message: ToWebview) => void>();
  private lastPage = 0;
  private readonly subscriptions: vscode.Disposable[] = [];
  private worker: WorkerClient | null = null;
  private opened: Opened | null = null;
  private revision = 0;
  private following = UNDISTURBED;
  /** The file was refused, and may yet become a session, as an empty one does. */
  private awaitsChange = false;
  private changes = 0;
  private isDisposed = false;

  constructor(
    readonly uri: vscode.Uri,
    private readonly host: Host,
  ) {
    this.file = addressOf(uri).file;
    const reload = (): void => void this.load();
    this.subscriptions.push(onSettingChange("configPath", reload));
    if (this.file.scheme === "file") this.retryOnChange();
    else {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(this.file, "*"));
      this.subscriptions.push(watcher, watcher.onDidChange(reload));
    }
    reload();
  }

  /** `meanwhile` is shown until there is progress. */
  async load(meanwhile: Status = { phase: "loading", doneBytes: 0, totalBytes: 0 }): Promise<void> {
    // A question to the user can outlast the editor, and nothing would end that worker.
    if (this.isDisposed) return;
    const [started, changes] = [Date.now(), this.changes];
    this.stop(meanwhile);
    const worker = (this.worker = this.host.startWorker((news) => this.hear(news)));
    try {
      const { session } = addressOf(this.uri);
      const opened = await worker.call("open", { source: await this.source(), session, folders: extraFolders() });
      const preferred = this.host.isSample(this.file.fsPath) ? undefined : configPath();
      const config = this.host.memory.recall(opened.identity).config ?? preferred;
      if (config) await worker.call("useConfig", config);
      this.opened = opened;
      this.name = opened.name;
      this.announce();
      // An edit by hand leaves no backup either, and would take the only record of these settings with it.
      if (!this.host.isSample(this.file.fsPath)) void this.rememberConfig();
      this.host.log.info(`Read a session in ${Date.now() - started} ms`);
    } catch (error) {
      if (worker.isEnded) return;
      this.halt("failed", this.host.explain(failureOf(error)));
      this.awaitsChange = Date.now() - started < QUICK_FAILURE_MS;
      if (this.awaitsChange && changes !== this.changes) await this.load(this.status);
    }
  }

  /** A session counts as open while it is first replayed, which can take longer than reading it. */
  cancel(): void {
    if (this.worker) this.halt("cancelled", t("Reading was cancelled."));
  }

  /** Returns the number by which the page asks. */
  addPage(post: (message: ToWebview) => void): number {
    this.pages.set(++this.lastPage, post);
    return this.lastPage;
  }

  removePage(page: number): void {
    this.pages.delete(page);
    this.worker?.call("closePage", page).catch(() => {});
  }

  answer(question: Question): Promise<unknown> {
    return this.reader.call("answer", question);
  }

  /** The host asks as a page of its own, so that no later preview can supersede what the user asked for. */
  async ask<Name extends QuestionName>(
    name: Name,
    viewParams: ViewParams,
    params: ParamsOf<Name>,
  ): Promise<AnswerTo<Name>> {
    const page = ++this.lastPage;
    try {
      return (await this.answer({ page, name, viewParams, params })) as AnswerTo<Name>;
    } finally {
      this.removePage(page);
    }
  }

  /** The paths that the session and its config were read from. */
  files(): Promise<{ transcript: string[]; config: string[] }> {
    return this.reader.call("files", null);
  }

  async openSuccessor(): Promise<void> {
    const successor = await this.reader.call("successor", null);
    if (successor) await openInspector(vscode.Uri.file(successor.file), successor.session);
  }

  /** Corrections belong to the session, so the other pages follow the one that made them. */
  async saveAssumptions(assume: SettingInputs, from: number): Promise<void> {
    for (const [page, post] of this.pages) if (page !== from) post({ type: "corrections", assume });
    await this.remember({ assume });
    if (this.status.phase === "open") this.status = { ...this.status, assume };
  }

  async useConfig(config: string): Promise<void> {
    await this.reader.call("useConfig", config);
    await this.remember({ config });
  }

  /** Runs an edit of the config, and remembers the config on both sides of it. */
  async editConfig<Result>(edit: () => Promise<Result>): Promise<Result> {
    await this.rememberConfig();
    const result = await edit();
    await this.rememberConfig();
    return result;
  }

  async forgetConfig(): Promise<void> {
    await this.remember({ config: undefined });
    await this.load();
  }

  get isBinary(): boolean {
    return this.opened?.isBinary ?? (isStoreName(this.file.path) || this.file.path.endsWith(".zst"));
  }

  get chosenConfig(): string | undefined {
    return this.remembered?.config;
  }

  dispose(): void {
    this.isDisposed = true;
    this.worker?.end();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private get remembered(): Remembered | null {
    return this.opened && this.host.memory.recall(this.opened.identity);
  }

  private get reader(): WorkerClient {
    if (!this.worker || !this.opened) throw new Ended();
    return this.worker;
  }

  /** The worker follows a file that it could open, so this is only for one that it could not. */
  private retryOnChange(): void {
    const { fsPath } = this.file;
    const onChange = (): void => {
      this.changes++;
      if (this.awaitsChange) void this.load(this.status);
    };
    for (const path of isStoreName(fsPath) ? [fsPath, `${fsPath}-wal`] : [fsPath]) {
      watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
      this.subscriptions.push({ dispose: () => unwatchFile(path, onChange) });
    }
  }

  private async source(): Promise<string | Uint8Array> {
    if (this.file.scheme === "file") return this.file.fsPath;
    try {
      return await vscode.workspace.fs.readFile(this.file);
    } catch (error) {
      throw new InputError(t("{0} cannot be read ({1}).", this.file.path, (error as vscode.FileSystemError).code));
    }
  }

  private async remember(change: Partial<Remembered>): Promise<void> {
    if (this.opened) await this.host.memory.remember(this.opened.identity, change);
  }

  /** An edit can be undone after the session was closed, and must not fail for lack of a worker. */
  private async rememberConfig(): Promise<void> {
    await this.worker?.call("rememberConfig", null).catch(() => {});
  }

  private hear(news: WorkerEvent): void {
    if (news.type === "progress") this.show({ phase: "loading", doneBytes: news.done, totalBytes: news.total });
    else if (news.type === "glimpse") this.showGlimpse(news.glimpse);
    else if (news.type === "broken") this.halt("failed", this.host.explain(news.failure));
    else if (news.type === "changed") {
      [this.name, this.following] = [news.name, news.following];
      this.announce();
    }
  }

  private announce(): void {
    if (!this.opened) return;
    const { session, identity, isText } = this.opened;
    const { assume } = this.host.memory.recall(identity);
    const canOpenAsText = isText && !this.following.gone;
    this.show({ phase: "open", revision: ++this.revision, session, assume, canOpenAsText, ...this.following });
  }

  private halt(phase: "cancelled" | "failed", message: string): void {
    this.stop({ phase, message, canOpenAsText: !this.isBinary });
  }

  private stop(status: Status): void {
    this.worker?.end();
    this.worker = this.opened = null;
    this.following = UNDISTURBED;
    this.awaitsChange = false;
    this.showGlimpse(null);
    this.show(status);
  }

  private show(status: Status): void {
    this.status = status;
    for (const post of this.pages.values()) post({ type: "status", status });
  }

  private showGlimpse(glimpse: Glimpse | null): void {
    this.glimpse = glimpse;
    this.name = glimpse?.name ?? this.name;
    for (const post of this.pages.values()) post({ type: "glimpse", glimpse });
  }
}
