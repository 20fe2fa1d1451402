// Shares the reading of many sessions among the cores. Each thread takes the next job that no other has taken.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { pause } from "../../inspection/pause";
import type { SessionSummary } from "../../overview/summary";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import type { Order, ReadContext } from "./read";

export interface Job {
  session: ListedSession;
  order: Order;
}

export interface Batch {
  id: number;
  jobs: Job[];
  /** In shared memory, the place of the first job that has not been taken. */
  next: Int32Array;
}

export type ThreadData = Pick<ReadContext, "config" | "assume" | "choices">;

/** Without summaries where the reading failed. */
export interface Done {
  batch: number;
  place: number;
  summaries: SessionSummary[] | null;
}

/** Only a build has the threads' script. */
const SCRIPT = process.env.PRUNESCOPE_BUILD && join(__dirname, "summary-thread.js");
/** Each takes about 100 MB. */
const MOST_THREADS = 3;
/** Below 2 GB, V8 lets a heap grow in smaller steps. A session that needs more is left to the caller. */
const LIMITS = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };
/** A thread has to compile its code anew, which only so much reading pays for. */
const BYTES_PER_THREAD = 25e6;
/** Where no core is left over, the compilers take their time from the threads. */
const WITHOUT_SPARE_CORE = 4;
/** Stands in for the size of a session in a database. */
const USUAL_BYTES = 300_000;

const sizeOf = ({ session }: Job): number => session.bytes ?? USUAL_BYTES;

/** Beside the one that asks. */
function threadsFor(jobs: readonly Job[]): number {
  const work = jobs.reduce((sum, job) => sum + sizeOf(job), 0) / BYTES_PER_THREAD;
  const cores = availableParallelism();
  const worth = Math.floor(cores > 2 ? work : work / WITHOUT_SPARE_CORE);
  return Math.min(cores - 1, MOST_THREADS, jobs.length - 1, worth);
}

export class Pool {
  private readonly threads: Worker[] = [];
  private readonly done: Done[] = [];
  private batches = 0;
  private hasLostThread = false;
  private wake = (): void => {};

  constructor(
    private readonly context: ReadContext,
    private readonly setup = { script: SCRIPT, threadsFor },
  ) {}

  /**
   * Gives each job once, in no fixed order: with its summaries if another thread made them, and otherwise with null
   * for the caller to read. That includes what failed elsewhere, so errors are only ever made on this thread.
   */
  async *share<Own extends Job>(unsorted: readonly Own[]): AsyncGenerator<[Own, SessionSummary[] | null]> {
    this.startThreadsFor(unsorted);
    // With the largest first, no thread is left alone with a long job at the end.
    const jobs = this.threads.length > 0 ? unsorted.toSorted((a, b) => sizeOf(b) - sizeOf(a)) : unsorted;
    const batch: Batch = {
      id: ++this.batches,
      jobs: jobs.map(({ session, order }) => ({ session, order })),
      next: new Int32Array(new SharedArrayBuffer(4)),
    };
    for (const thread of this.threads) thread.postMessage(batch);
    const open = new Set(jobs.keys());
    while (open.size > 0) {
      await pause();
      for (const { batch: id, place, summaries } of this.done.splice(0))
        if (id === batch.id && open.delete(place)) yield [jobs[place], summaries];
      const taken = Atomics.add(batch.next, 0, 1);
      // Nothing tells which job a lost thread had.
      const [place] = taken >= jobs.length && this.hasLostThread ? open : [taken];
      if (open.delete(place)) yield [jobs[place], null];
      else if (open.size > 0 && this.done.length === 0) await this.news();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.terminate()));
  }

  private async news(): Promise<void> {
    const { signal } = this.context;
    signal?.throwIfAborted();
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      signal?.addEventListener("abort", this.wake);
    });
    signal?.removeEventListener("abort", this.wake);
  }

  private startThreadsFor(jobs: readonly Job[]): void {
    const { script, threadsFor } = this.setup;
    const wanted = threadsFor(jobs);
    const { config, assume, choices } = this.context;
    while (script && this.threads.length < wanted) {
      const thread = new Worker(script, {
        workerData: { config, assume, choices } satisfies ThreadData,
        resourceLimits: LIMITS,
      });
      thread.on("message", (done: Done) => {
        this.done.push(done);
        this.wake();
      });
      thread.on("error", () => {
        this.hasLostThread = true;
        this.wake();
      });
      this.threads.push(thread);
    }
  }
}
