import { summariseFolders } from "../catalog/summarise";
import type { FolderSummaries, Stage, SummariseOptions } from "../catalog/types";
import { readConfig } from "../config/file/read";
import type { Overrides } from "../config/types";
import { cutsOf, totalsOf } from "../overview/groups";
import type { Member } from "../overview/summary";
import type { OverviewQuery } from "../overview/types";
import { InputError } from "../util/errors";
import { formatMoney } from "../util/format";
import { t } from "../util/translate";
import { describeProgress } from "../wording/overview";
import type { Call } from "./arguments";
import { checkAgent, chooseFolder } from "./find-sessions";
import { withProgress } from "./output";

export interface ReadFolder {
  folder: string;
  summaries: FolderSummaries;
  /** The sessions of the agent that the call names, or all. */
  chosen: Member[];
}

/**
 * Inlining takes the compiler longer than it saves, and the heap would otherwise grow to four times what is in
 * use. The flags hold for the whole process, so the editor does without them.
 */
async function tuneForReading(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--no-turbo-inlining --heap-growing-percent=80");
}

/** With a query, a terminal is shown its cost while the rest is worked out. */
export async function readFolder(
  { path, flags }: Call,
  upTo: Stage,
  assume: Overrides = {},
  query?: OverviewQuery,
  isKnown?: SummariseOptions["isKnown"],
): Promise<ReadFolder> {
  const { agent, config } = flags;
  // An unreadable config is one error, not a notice for every session.
  if (config !== undefined) await readConfig(config, process.env);
  const { folder, notices } = chooseFolder(path);
  let costSoFar = "";
  function onCosts({ members }: FolderSummaries): void {
    const { cost } = totalsOf(cutsOf(members, query!));
    if (cost !== null) costSoFar = `${t("Cost: {0}.", formatMoney(cost))} `;
  }
  const summaries = await withProgress((show) =>
    summariseFolders([folder], {
      upTo,
      agent,
      config,
      assume,
      isKnown,
      cache: !flags["no-cache"],
      onListed: (listing) => checkAgent(listing, agent),
      onProgress(stage, done, total) {
        if (done === 0) void tuneForReading();
        show(costSoFar + describeProgress(stage, done, total));
      },
      onCosts: query && process.stderr.isTTY ? onCosts : undefined,
    }),
  );
  summaries.notices.push(...notices);
  const chosen = summaries.members.filter(({ session }) => agent === undefined || session.agent === agent);
  return { folder, summaries, chosen };
}

/** Fails unless some session could be read. */
export function needSessions(read: ReadFolder): ReadFolder {
  const { folder, summaries, chosen } = read;
  if (chosen.length === 0) throw new InputError(t("No sessions were found in {0}.", folder));
  if (chosen.some(({ summary }) => summary)) return read;
  throw summaries.failure?.message === chosen[0].problem ? summaries.failure : new InputError(chosen[0].problem!);
}
