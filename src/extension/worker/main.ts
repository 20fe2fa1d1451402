import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import { loadTranslations } from "../../text/translate";
import { failureOf } from "../failure";
import { folderCalls } from "./folder-calls";
import { inspectionCalls } from "./inspection-calls";
import type { Call, Calls, FromWorker, WorkerData } from "./messages";

const port = parentPort as MessagePort;
const post = (message: FromWorker): void => port.postMessage(message);

const { bundle } = workerData as WorkerData;
if (bundle) loadTranslations({ contents: bundle });

const calls: Calls = { ...inspectionCalls(post), ...folderCalls(post) };

port.on("message", async ({ id, name, params }: Call) => {
  try {
    post({ type: "result", id, value: await calls[name](params as never) });
  } catch (error) {
    post({ type: "failure", id, failure: failureOf(error) });
  }
});
