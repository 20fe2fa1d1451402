import type { Transcript } from "../../transcript/model";
import { Forms } from "../form";
import type { Scenario } from "../outcome";
import type { Rules } from "../rules";
import { findContexts, type Contexts } from "./context";
import { findRuns, type Runs } from "./runs";

/** What every replay of a transcript shares. */
interface Shared {
  forms: Forms;

  runs: Map<string, Runs>;
  contexts: Map<boolean, Contexts>;
  toolNames: Set<string> | null;
}

const sharedByTranscript = new WeakMap<Transcript, Shared>();

function sharedOf(transcript: Transcript, forms?: Forms): Shared {
  let shared = sharedByTranscript.get(transcript);
  if (!shared) {
    forms ??= new Forms(transcript.messageOf);
    shared = { forms, runs: new Map(), contexts: new Map(), toolNames: null };
    sharedByTranscript.set(transcript, shared);
  }
  return shared;
}

/** Lets a transcript that only adds to an earlier one keep the sizes derived from that one's text. */
export function inheritForms(earlier: Transcript, grown: Transcript): void {
  const forms = formsOf(earlier);
  forms.readMessage = grown.messageOf;
  sharedOf(grown, forms);
}

export const formsOf = (transcript: Transcript): Forms => sharedOf(transcript).forms;

export function contextsOf(transcript: Transcript, { rules: { adoptsOrphans } }: Scenario): Contexts {
  const { contexts, forms } = sharedOf(transcript);
  if (!contexts.has(adoptsOrphans)) contexts.set(adoptsOrphans, findContexts(transcript, forms, adoptsOrphans));
  return contexts.get(adoptsOrphans)!;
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
