import { createHash } from "node:crypto";
import { CHARS_PER_TOKEN, cleanupEdit, DEFAULT_RELEASE, holdsMedia, TURNS_WITH_IMAGES } from "../../engine";
import { blocksOf, textsOf } from "../../transcript/message";
import type { LateHash, Model, Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import { markersIn, type MarkerEvidence } from "./markers";

/** What a transcript's entries say about the settings that it ran under. */
export interface SessionEvidence extends MarkerEvidence {
  /** Each model that was called, with its largest recorded prompt in tokens. */
  largestPrompts: Map<Model, number>;
  lastModel: Model | null;
  /** The latest placeholder that a snapshot gives a cleared result. */
  placeholder: string | null;
  /** Every request that wrote to the cache wrote for an hour. */
  writesForAnHour: boolean;
  /** A marker gives a result the hash of its cleaned text. */
  provesCleanup: boolean;
  /** An image or file reference is old enough for cleanup, so it matters whether the release has that. */
  hasOldMedia: boolean;
  tools: string[];
  /** The first recorded prompt less its messages, in tokens. */
  overheadTokens: number;
}

export const evidenceOf = remembered(survey);

function survey(transcript: Transcript): SessionEvidence {
  const { entries, requests } = transcript;
  const lastTurn = requests.at(-1)?.turn ?? 0;
  const evidence: SessionEvidence = {
    ...markersIn(transcript, { from: 0, until: requests.length }),
    largestPrompts: new Map(),
    lastModel: requests.at(-1)?.model ?? null,
    placeholder: null,
    writesForAnHour:
      requests.some(({ usage }) => usage?.cacheWrite1h) &&
      requests.every(({ usage }) => !usage?.cacheWrite || usage.cacheWrite1h),
    provesCleanup: transcript.lateHashes.some((late) => isHashOfCleanedText(late, transcript)),
    hasOldMedia: false,
    tools: [],
    overheadTokens: 0,
  };
  const tools = new Set<string>();
  let made = 0;
  const firstBilled = requests.find((request) => request.usage);
  let firstChars = 0;
  for (const { index, facts } of entries) {
    while (made < requests.length && requests[made].entry.index <= index) made++;
    if (facts && firstBilled && index < firstBilled.entry.index) firstChars += facts.textLength + facts.callLength;
    if (facts && made < requests.length && holdsMedia(facts))
      evidence.hasOldMedia ||= lastTurn - requests[made].turn > TURNS_WITH_IMAGES;
    if (facts?.role === "toolResult") tools.add(facts.toolName);
  }
  for (const { model, usage } of requests)
    evidence.largestPrompts.set(model, Math.max(evidence.largestPrompts.get(model) ?? 0, usage?.promptTokens ?? 0));
  return {
    ...evidence,
    tools: [...tools],
    placeholder: evidence.pruned ? latestPlaceholder(entries) : null,
    overheadTokens: Math.max(0, Math.round((firstBilled?.usage?.promptTokens ?? 0) - firstChars / CHARS_PER_TOKEN)),
  };
}

function isHashOfCleanedText({ entry, hash }: LateHash, { messageOf }: Transcript): boolean {
  const message = messageOf(entry);
  const stored = blocksOf(message);
  const cleaned = cleanupEdit(DEFAULT_RELEASE.rules).apply(stored, message);
  return (
    cleaned !== stored &&
    createHash("sha256")
      .update(JSON.stringify(textsOf(cleaned)))
      .digest("base64url") === hash
  );
}

function latestPlaceholder(entries: Transcript["entries"]): string | null {
  let searched;
  for (let i = entries.length - 1; i >= 0; i--) {
    const { event } = entries[i];
    if (event?.type !== "marker" || !event.snapshot || event.snapshot === searched) continue;
    searched = event.snapshot;
    const placeholder = searched.pruned.findLast((result) => result.placeholder)?.placeholder;
    if (placeholder) return placeholder;
  }
  return null;
}

export const modelName = ({ provider, id }: Model): string => `${provider}/${id}`;
