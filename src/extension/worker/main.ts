import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import { maskData } from "../../util/strings";
import { loadTranslations } from "../../util/translate";
import { failureOf } from "../failure";
import { inspectionCalls } from "./inspection-calls";
import { EXACT_KEYS, type Call, type Calls, type FromWorker, type Question, type WorkerData } from "./messages";
import { overviewCalls } from "./overview/calls";
import { sidebarCalls } from "./sidebar-calls";

const port = parentPort as MessagePort;
const post = (message: FromWorker, exactKeys?: string[]): void => port.postMessage(maskData(message, exactKeys));

const { bundle } = workerData as WorkerData;
if (bundle) loadTranslations({ contents: bundle });

const calls: Calls = {
  ...inspectionCalls(post),
  ...sidebarCalls((event) => post(event, EXACT_KEYS.lookAtSessions)),
  ...overviewCalls(post),
};

port.on("message", async ({ id, name, params }: Call) => {
  // An image is never shown as text, and some of its base64 can look like a key.
  const isImages = name === "answer" && (params as Question).name === "images";
  try {
    post({ type: "result", id, value: await calls[name](params as never) }, isImages ? ["value"] : EXACT_KEYS[name]);
  } catch (error) {
    post({ type: "failure", id, failure: failureOf(error) });
  }
});
