import { failureOf } from "../failure";
import type { Host } from "../host";
import { listOptions } from "../settings";
import { Ended, type WorkerClient } from "../worker-client";
import type { ListOptions } from "../worker/messages";
import type { Reading } from "./protocol";

/** Time for a cancelled reading to save what it has in the cache. */
const SAVING_MS = 5000;

/** Has a worker read the chosen folders, and knows how far it is. */
export class OverviewReader {
  private client: WorkerClient | null = null;
  private reading: Reading = { phase: "reading", text: "", share: null, folders: [], version: null };
  private run = 0;
  private running: Promise<void> = Promise.resolve();
  private last: { folders: string[]; options: ListOptions } | null = null;

  constructor(
    private readonly host: Host,
    private readonly onChange: (reading: Reading) => void,
  ) {}

  get worker(): WorkerClient {
    if (!this.client) throw new Ended();
    return this.client;
  }

  read(folders: string[]): void {
    const isAlive = this.client?.isEnded === false;
    if (!isAlive) {
      this.client = this.host.startWorker((news) => {
        if (news.type === "reading" && news.run === this.run) this.update(news.reading);
      });
    }
    const run = ++this.run;
    // The figures of other folders must not stay on the page, even if this reading is cancelled.
    const version = isAlive && folders.join() === this.last?.folders.join() ? this.reading.version : null;
    this.last = { folders, options: this.options() };
    this.update({ phase: "reading", text: "", share: null, version });
    this.running = this.worker.call("readOverview", { ...this.last, run }).then(
      () => void (run === this.run && this.update({ phase: "done", text: "" })),
      (error: unknown) => {
        if (run !== this.run || error instanceof Ended) return;
        this.update({ phase: "failed", text: this.host.explain(failureOf(error)), version: null });
      },
    );
  }

  /** Reads again if a setting, or a correction of some session, is no longer what it was. */
  catchUp(): void {
    const { last } = this;
    if (last && JSON.stringify(last.options) !== JSON.stringify(this.options())) this.read(last.folders);
  }

  /** The page hears of it at once, although the worker finishes the session that it is at. */
  cancel(): void {
    if (this.reading.phase !== "reading") return;
    this.run++;
    this.client?.call("cancelOverview", null).catch(() => {});
    this.update({ phase: "cancelled", text: "" });
  }

  dispose(): void {
    this.cancel();
    const end = (): void => this.client?.end();
    const timer = setTimeout(end, SAVING_MS);
    void this.running.then(() => {
      clearTimeout(timer);
      end();
    });
  }

  private options(): ListOptions {
    return listOptions(this.host.memory.recallAll());
  }

  private update(changes: Partial<Reading>): void {
    this.onChange((this.reading = { ...this.reading, ...changes }));
  }
}
