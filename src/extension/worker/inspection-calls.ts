import { hidingVariables } from "../../config/file/variables";
import { rememberConfig } from "../../config/records/remembered";
import { glimpseOf } from "../../inspection/glimpse";
import { Inspection } from "../../inspection/inspection";
import { QuestionHandler } from "../../inspection/question-handler";
import { statOf } from "../../sources/containers/files";
import { readTranscript, type ReadOptions } from "../../sources/open";
import { isUsersError } from "../../util/errors";
import { mapStrings } from "../../util/strings";
import { failureOf } from "../failure";
import { follow } from "./follow";
import { EXACT_KEYS, type InspectionCalls, type WorkerEvent } from "./messages";
import { memoryKeyOf } from "./remembered";

const PROGRESS_MS = 100;
/** A smaller file is open before a glimpse could be read. */
const GLIMPSE_BYTES = 2_000_000;

async function inspectBytes(bytes: Uint8Array, options: ReadOptions): Promise<Inspection> {
  const transcript = await readTranscript(bytes, options);
  return Inspection.of(
    { transcript, sessions: [], watchPaths: [], refresh: async () => "unchanged", close() {} },
    null,
  );
}

export function inspectionCalls(tell: (news: WorkerEvent) => void): InspectionCalls {
  let inspection: Inspection;
  const pages = new Map<number, QuestionHandler>();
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

  async function showGlimpse(file: string, session: string | undefined): Promise<void> {
    if ((statOf(file)?.size ?? 0) < GLIMPSE_BYTES) return;
    try {
      const glimpse = await glimpseOf(file, session);
      if (glimpse) tell({ type: "glimpse", glimpse });
    } catch (error) {
      // Reading it whole says better what is wrong.
      if (!isUsersError(error)) throw error;
    }
  }

  function handlerOf(page: number): QuestionHandler {
    if (!pages.has(page)) pages.set(page, new QuestionHandler(inspection));
    return pages.get(page)!;
  }

  return {
    async open({ source, session }) {
      if (typeof source === "string") await showGlimpse(source, session);
      const options = { session, onProgress };
      inspection = await (typeof source === "string"
        ? Inspection.open(source, options)
        : inspectBytes(source, options));
      inspection.pasts.onSearchEnded = () => tell({ type: "changed", gone });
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
    async closePage(page) {
      pages.get(page)?.leave();
      pages.delete(page);
    },
    answer: async ({ page, name, viewParams, params }) =>
      mapStrings(
        await handlerOf(page).answer(name, viewParams, params),
        hidingVariables(inspection.config),
        EXACT_KEYS.answer,
      ),
  };
}
