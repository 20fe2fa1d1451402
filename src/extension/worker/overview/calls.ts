import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { summariseFolders } from "../../../catalog/summarise";
import type { FolderSummaries } from "../../../catalog/types";
import { isFolder } from "../../../sources/containers/files";
import { findFiles } from "../../../sources/discovery/find-files";
import { InputError } from "../../../util/errors";
import { t } from "../../../util/translate";
import { describeProgress } from "../../../wording/overview";
import { keyOf } from "../../overview/keys";
import type { Folder, Reading } from "../../overview/protocol";
import type { ListOptions, OverviewCalls, WorkerEvent } from "../messages";
import { placesOf } from "../places";
import { OverviewAnswers } from "./answers";

const PROGRESS_MS = 100;

const holdsSessions = ({ path }: Folder): boolean => isFolder(path) && findFiles(path, []).files.length > 0;

function foldersOf(options: ListOptions, wanted: string[]): Folder[] {
  const folders = placesOf(options).map(({ path, program }) => {
    const key = keyOf(path);
    return { key, name: program ?? basename(path), path, isChosen: wanted.includes(key) };
  });
  const first = folders.some(({ isChosen }) => isChosen) ? null : (folders.find(holdsSessions) ?? folders.at(0));
  if (first) first.isChosen = true;
  return folders;
}

export function overviewCalls(tell: (event: WorkerEvent) => void): OverviewCalls {
  let shown: { paths: string; answers: OverviewAnswers; isWhole: boolean; version: string } | null = null;
  let stop = new AbortController();
  let running: Promise<unknown> = Promise.resolve();

  function answers(): OverviewAnswers {
    if (!shown) throw new InputError(t("The sessions have not been read yet."));
    return shown.answers;
  }

  async function read(
    folders: Folder[],
    options: ListOptions,
    signal: AbortSignal,
    say: (news: Partial<Reading>) => void,
  ): Promise<void> {
    const paths = folders.filter(({ isChosen }) => isChosen).map(({ path }) => path);
    if (shown?.paths !== paths.join()) shown = null;
    say({ folders, version: shown?.version ?? null });
    const take = (summaries: FolderSummaries, isWhole: boolean): void => {
      signal.throwIfAborted();
      shown = { paths: paths.join(), answers: new OverviewAnswers(summaries), isWhole, version: randomUUID() };
      say({ version: shown.version });
    };
    let toldAt = 0;
    const summaries = await summariseFolders(paths, {
      config: options.config,
      choices: options.memories,
      signal,
      // A refresh leaves the whole page standing until it has another.
      onCosts: shown?.isWhole ? undefined : (costs) => take(costs, false),
      onProgress(stage, done, total) {
        if (Date.now() - toldAt < PROGRESS_MS) return;
        toldAt = Date.now();
        say({ text: describeProgress(stage, done, total), share: done / total });
      },
    });
    take(summaries, true);
  }

  return {
    async readOverview({ folders, options, run }) {
      stop.abort();
      const { signal } = (stop = new AbortController());
      // The reading before this one first saves what it has.
      const reading = running.then(() => {
        signal.throwIfAborted();
        return read(foldersOf(options, folders), options, signal, (news) =>
          tell({ type: "reading", run, reading: news }),
        );
      });
      running = reading.catch(() => {});
      await reading.catch((error: unknown) => (error === signal.reason ? null : Promise.reject(error)));
    },
    cancelOverview: async () => stop.abort(),
    askOverview: async (question) => answers().answer(question),
    locateSession: async ({ target, selection, option }) => answers().locate(target, selection, option),
    overviewSnippet: async ({ selection, option }) => answers().snippetOf(selection, option),
    exportOverview: async ({ selection, by, format }) => answers().export(selection, by, format),
    overviewFiles: async () => ({ files: answers().files }),
  };
}
