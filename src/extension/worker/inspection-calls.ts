import { hidingVariables } from "../../config/file/variables";
import { rememberConfig } from "../../config/records/remembered";
import { Inspection } from "../../inspection/inspection";
import { QuestionHandler } from "../../inspection/question-handler";
import { readTranscript, type ReadOptions } from "../../sources/open";
import { mapStrings } from "../../util/strings";
import { failureOf } from "../failure";
import { follow } from "./follow";
import { EXACT_KEYS, type InspectionCalls, type WorkerEvent } from "./messages";
import { memoryKeyOf } from "./remembered";

const PROGRESS_MS = 100;

async function inspectBytes(bytes: Uint8Array, options: ReadOptions): Promise<Inspection> {
  const transcript = await readTranscript(bytes, options);
  return Inspection.of(
    { transcript, sessions: [], watchPaths: [], refresh: async () => "unchanged", close() {} },
    null,
  );
}

export function inspectionCalls(tell: (news: WorkerEvent) => void): InspectionCalls {
  let inspection: Inspection;
  let inspector: QuestionHandler;
  let gone = false;
  let toldAt = 0;

  function onProgress(done: number, total: number): void {
    if (Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    tell({ type: "progress", done, total });
  }

  const broken = (error: unknown): void => tell({ type: "broken", failure: failureOf(error) });

  async function readOn(): Promise<void> {
    const change = await inspection.refresh();
    if (change === "unchanged" && !gone) return;
    gone = change === "gone";
    tell({ type: "changed", gone });
  }

  async function useConfig(file?: string): Promise<void> {
    await inspection.reloadConfig(file);
    tell({ type: "changed", gone });
  }

  return {
    async open({ source, session }) {
      const options = { session, onProgress };
      inspection = await (typeof source === "string"
        ? Inspection.open(source, options)
        : inspectBytes(source, options));
      inspection.pasts.onSearchEnded = () => tell({ type: "changed", gone });
      inspector = new QuestionHandler(inspection);
      follow(
        () => inspection.watchPaths.transcript,
        () => readOn().catch(broken),
        { behind: true },
      );
      follow(
        () => inspection.watchPaths.config,
        () => useConfig().catch(broken),
      );
      const { transcript } = inspection;
      return {
        session: transcript.info.id,
        identity: memoryKeyOf(transcript),
        isText: transcript.info.container === "jsonl",
      };
    },
    useConfig,
    async rememberConfig() {
      const [file] = inspection.watchPaths.config;
      if (file) await rememberConfig(file);
    },
    files: async () => inspection.watchPaths,
    answer: async ({ name, viewParams, params }) =>
      mapStrings(
        await inspector.answer(name, viewParams, params),
        hidingVariables(inspection.config),
        EXACT_KEYS.answer,
      ),
  };
}
