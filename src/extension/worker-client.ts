import { Worker } from "node:worker_threads";
import { InputError } from "../util/errors";
import { t } from "../util/translate";
import { failureOf } from "./failure";
import type { Call, CallName, Calls, Failure, FromWorker, WorkerData, WorkerEvent } from "./worker/messages";

export interface WorkerSetup extends WorkerData {
  script: string;
  /** Puts a failure into a sentence for the user. */
  explain(failure: Failure): string;
}

/** The worker was ended on purpose, so nobody needs to be told. */
export class Ended extends Error {}

/** A thread that reads and replays, so that the extension host never does. */
export class WorkerClient {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private lastId = 0;
  private endedBy: Error | null = null;

  constructor(
    private readonly setup: WorkerSetup,
    private readonly onNews: (news: WorkerEvent) => void = () => {},
  ) {
    this.worker = new Worker(setup.script, { workerData: { bundle: setup.bundle } satisfies WorkerData });
    this.worker.on("message", (message: FromWorker) => this.receive(message));
    this.worker.on("error", (error: NodeJS.ErrnoException) => {
      const outOfMemory = error.code === "ERR_WORKER_OUT_OF_MEMORY";
      const message = outOfMemory ? t("There is not enough memory for this session.") : setup.explain(failureOf(error));
      this.receive({ type: "broken", failure: { message } });
      this.end(new InputError(message));
    });
  }

  get isEnded(): boolean {
    return this.endedBy !== null;
  }

  /** Rejects with an InputError that is fit to show, or with `Ended`. */
  call<Name extends CallName>(
    name: Name,
    params: Parameters<Calls[Name]>[0],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.endedBy) return reject(this.endedBy);
      this.waiting.set(++this.lastId, { resolve, reject });
      this.worker.postMessage({ id: this.lastId, name, params } satisfies Call);
    });
  }

  /** Stops whatever it is doing, and frees its memory and its files. */
  end(reason: Error = new Ended()): void {
    this.endedBy ??= reason;
    void this.worker.terminate();
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  private receive(message: FromWorker): void {
    if (this.endedBy) return;
    if (message.type !== "result" && message.type !== "failure") return this.onNews(message);
    const caller = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.type === "result") caller?.resolve(message.value as never);
    else caller?.reject(new InputError(this.setup.explain(message.failure)));
  }
}
