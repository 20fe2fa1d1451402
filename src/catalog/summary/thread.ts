// A thread of the pool.
import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import { FolderPass } from "../../sources/folder-pass";
import type { Batch, Done, ThreadData } from "./pool";
import { readSummaries, type ReadContext } from "./read";

const port = parentPort as MessagePort;
const context: ReadContext = { ...(workerData as ThreadData), pass: new FolderPass(), records: new Map() };

async function work({ id, jobs, next }: Batch): Promise<void> {
  for (let place; (place = Atomics.add(next, 0, 1)) < jobs.length;) {
    const { session, order } = jobs[place];
    const summaries = await readSummaries(session, context, order).catch(() => null);
    port.postMessage({ batch: id, place, summaries } satisfies Done);
  }
}

let queue = Promise.resolve();
port.on("message", (batch: Batch) => (queue = queue.then(() => work(batch))));
