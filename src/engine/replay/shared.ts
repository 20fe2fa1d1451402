import type { Transcript } from "../../transcript/model";
import { VariantCache } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import type { Scenario } from "../types";
import { findHistoryDeltas, type HistoryDeltas } from "./history-deltas";
import { findRuns, type Runs } from "./runs";

/** What every replay of a transcript shares. */
interface Shared {
  variants: VariantCache;
  runs: Map<string, Runs>;
  deltas: Map<boolean, HistoryDeltas>;
  toolNames: Set<string> | null;
}

const sharedByTranscript = new WeakMap<Transcript, Shared>();

function sharedOf(transcript: Transcript, variants?: VariantCache): Shared {
  let shared = sharedByTranscript.get(transcript);
  if (!shared) {
    variants ??= new VariantCache(transcript.messageOf);
    shared = { variants, runs: new Map(), deltas: new Map(), toolNames: null };
    sharedByTranscript.set(transcript, shared);
  }
  return shared;
}

/** Lets a transcript that only adds to an earlier one keep the sizes derived from that one's text. */
export function inheritVariants(earlier: Transcript, grown: Transcript): void {
  const variants = variantsOf(earlier);
  variants.readMessage = grown.messageOf;
  sharedOf(grown, variants);
}

export const variantsOf = (transcript: Transcript): VariantCache => sharedOf(transcript).variants;

export function historyDeltasOf(transcript: Transcript, { rules: { adoptsOrphans } }: Scenario): HistoryDeltas {
  const { deltas, variants } = sharedOf(transcript);
  if (!deltas.has(adoptsOrphans)) deltas.set(adoptsOrphans, findHistoryDeltas(transcript, variants, adoptsOrphans));
  return deltas.get(adoptsOrphans)!;
}

export function runsOf(transcript: Transcript, markerAt: Rules["markerAt"], byMarkers: boolean): Runs {
  const known = sharedOf(transcript).runs;
  const key = `${markerAt} ${byMarkers}`;
  if (!known.has(key)) known.set(key, findRuns(transcript, markerAt, byMarkers));
  return known.get(key)!;
}

/** Every tool that the transcript calls or lists. Most releases do not store those that were merely on offer. */
export function toolNamesOf(transcript: Transcript): ReadonlySet<string> {
  const shared = sharedOf(transcript);
  if (!shared.toolNames) {
    shared.toolNames = new Set(transcript.pinnedPrompt.tools);
    for (const { facts } of transcript.entries)
      if (facts) for (const { name } of facts.calls) shared.toolNames.add(name);
  }
  return shared.toolNames;
}
