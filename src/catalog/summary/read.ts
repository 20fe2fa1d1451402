import { SEARCHED_BYTES } from "../../analysis/advice/later-uses";
import type { SharedRecords } from "../../config/records/reader";
import type { Overrides } from "../../config/types";
import { Inspection } from "../../inspection/inspection";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import type { FolderPass } from "../../sources/folder-pass";
import { savedCorrections, useChosenConfig, type Choices } from "../choices";
import type { StepToReplay } from "../../overview/steps";
import { summariseAnalysis } from "./analysis";
import { replayWithout } from "./conditions";
import { summariseCosts } from "./costs";
import { Slots } from "./slots";
import type { SessionSummary } from "../../overview/summary";

export interface ReadContext {
  config?: string;
  assume?: Overrides;
  choices?: Choices;
  signal?: AbortSignal;
  pass: FolderPass;
  records: SharedRecords;
}

/** What to work out. Each list has an item for each session in the file, as an earlier reading found them. */
export interface Order {
  analyses: boolean;
  /** Null while it is not known which calls are copies. A session that may hold some is then not analysed. */
  copies: ReadonlySet<string>[] | null;
  steps?: StepToReplay[][];
  /** Summaries that still hold, and lack only the replays for `steps`. */
  earlier?: SessionSummary[];
}

const NO_COPIES: ReadonlySet<string> = new Set();

/** The summary of a listed session, then those of the others inside its file. */
export async function readSummaries(
  { file, id, listedBy }: ListedSession,
  { config, assume, choices = {}, signal, pass, records }: ReadContext,
  order: Order,
): Promise<SessionSummary[]> {
  const options = {
    session: id,
    listedBy,
    config,
    signal,
    pass,
    records: order.analyses && records,
    skims: !order.analyses,
    keptBytes: order.analyses ? SEARCHED_BYTES : 0,
  };
  const opened = await Inspection.open(file, options);
  try {
    const summaries: SessionSummary[] = [];
    for (const [place, inspection] of [opened, ...opened.neighbours()].entries()) {
      await useChosenConfig(inspection, choices);
      const prices = await inspection.loadPrices();
      const slots = new Slots(inspection.transcript, prices, inspection.records);
      const costed = summariseCosts(inspection.transcript, prices, slots, order.copies?.[place] ?? NO_COPIES);
      const earlier = order.earlier?.[place];
      const summary = earlier?.calls === costed.summary.calls ? earlier : costed.summary;
      summaries.push(summary);
      if (!order.analyses || (!order.copies && summary.mayHoldCopies)) continue;
      const view = await inspection.view({ assume: { ...assume, ...savedCorrections(inspection, choices) } });
      const analysis = (summary.analysis ??= await summariseAnalysis(inspection, view, costed, slots, signal));
      const known = analysis.replays;
      analysis.replays = {};
      for (const step of order.steps?.[place] ?? []) {
        analysis.replays[step.key] =
          known[step.key] ?? (await replayWithout(inspection, view, step, analysis.advice.inherited));
        signal?.throwIfAborted();
      }
    }
    for (const { slots } of summaries) for (const slot of slots) slot.byToken = slot.byToken.map(tidy);
    return summaries;
  } finally {
    opened.close();
  }
}

/** Drops the digits that only rounding errors fill, which would double the size of the cache. */
const tidy = (dollars: number): number => Math.round(dollars * 1e12) / 1e12 + 0;
