import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { failureOf } from "../failure";
import type { Host } from "../host";
import { listOptions } from "../settings";
import { Ended, type WorkerClient } from "../worker-client";
import type { Listing } from "../worker/messages";

const POLL_MS = 1500;
/** Looking takes no more than about a tenth of the time, however many sessions there are. */
const REST_PER_WORK = 9;
const MOST_REST_MS = 10_000;
/** The worker knows every name, which is worth its memory for a while after the list was last seen. */
const KEPT_MS = 15 * 60_000;

/** The list of sessions, which a worker keeps up to date for as long as something shows it. */
export class SessionFeed implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Listing>();
  readonly onChange = this.changed.event;
  private listing: Listing | null = null;
  private worker: WorkerClient | null = null;
  private holders = 0;
  private wake = new AbortController();

  constructor(private readonly host: Host) {}

  /** Keeps the list up to date until the result is disposed. */
  hold(): vscode.Disposable {
    this.holders++;
    if (this.worker) this.wake.abort();
    else void this.run();
    return new vscode.Disposable(() => this.holders--);
  }

  /** The list as last seen, or else the first that comes. */
  async latest(): Promise<Listing> {
    return this.listing ?? this.next();
  }

  /** A list that is no older than this call. */
  fresh(): Promise<Listing> {
    this.restart();
    return this.next();
  }

  /** Forgets all that the worker knew, and takes the settings anew. */
  restart(): void {
    this.stop();
    if (this.holders > 0) void this.run();
  }

  dispose(): void {
    this.stop();
    this.changed.dispose();
  }

  private next(): Promise<Listing> {
    const held = this.hold();
    return new Promise((resolve) => {
      const listening = this.onChange((listing) => {
        vscode.Disposable.from(listening, held).dispose();
        resolve(listing);
      });
    });
  }

  private stop(): void {
    this.worker?.end();
    this.worker = null;
    this.wake.abort();
  }

  private async run(): Promise<void> {
    const { host } = this;
    const worker = (this.worker = host.startWorker((news) => {
      if (news.type === "listing") this.show(news.listing);
      else if (news.type === "broken") this.showProblem(host.explain(news.failure));
    }));
    const options = listOptions(host.memory.recallAll());
    try {
      for (let seenAt = Date.now(); this.worker === worker && Date.now() - seenAt < KEPT_MS;) {
        let rest = KEPT_MS;
        if (this.holders > 0) {
          seenAt = Date.now();
          await worker.call("lookAtSessions", options);
          rest = Math.min(MOST_REST_MS, Math.max(POLL_MS, REST_PER_WORK * (Date.now() - seenAt)));
        }
        await sleep(rest, null, { signal: (this.wake = new AbortController()).signal, ref: false }).catch(() => {});
        if (this.holders > 0) seenAt = Date.now();
      }
    } catch (error) {
      if (!(error instanceof Ended)) this.showProblem(host.explain(failureOf(error)));
    }
    if (this.worker === worker) this.stop();
  }

  private showProblem(sentence: string): void {
    this.show({ folders: this.listing?.folders ?? [], notices: [sentence] });
  }

  private show(listing: Listing): void {
    this.listing = listing;
    this.changed.fire(listing);
  }
}
