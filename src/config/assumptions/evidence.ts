import { createHash } from "node:crypto";
import { CHARS_PER_TOKEN, cleanupEdit, DEFAULT_RELEASE, holdsMedia, TURNS_WITH_IMAGES } from "../../engine";
import { blocksOf, textsOf } from "../../transcript/message";
import type { LateHash, Model, Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";

/** What a transcript's entries say about the settings that it ran under. */
export interface SessionEvidence {
  /** Each model that was called, with its largest recorded prompt in tokens. */
  largestPrompts: Map<Model, number>;
  lastModel: Model | null;
  /** Models that finished a run without compacting, so that a clock marker was due if pruning was on. */
  finishers: Model[];
  clocked: boolean;
  snapshots: boolean;
  /** A snapshot lists a pruned result; and the latest placeholder among them. */
  pruned: boolean;
  placeholder: string | null;
  /** A tool result was followed by another request. */
  sentResults: boolean;
  /** Every request that wrote to the cache wrote for an hour. */
  writesForAnHour: boolean;
  /** A marker gives a result the hash of its cleaned text. */
  provesCleanup: boolean;
  /** An image or file reference is old enough for cleanup, so it matters whether the release has that. */
  hasOldMedia: boolean;
  tools: string[];
  /** The first recorded prompt less its messages, in tokens. */
  overheadTokens: number;
  endedAt: number;
}

export const evidenceOf = remembered(survey);

function survey(transcript: Transcript): SessionEvidence {
  const { entries, requests } = transcript;
  const lastTurn = requests.at(-1)?.turn ?? 0;
  const evidence: SessionEvidence = {
    largestPrompts: new Map(),
    lastModel: requests.at(-1)?.model ?? null,
    finishers: [],
    clocked: false,
    snapshots: false,
    pruned: false,
    placeholder: null,
    sentResults: false,
    writesForAnHour:
      requests.some(({ usage }) => usage?.cacheWrite1h) &&
      requests.every(({ usage }) => !usage?.cacheWrite || usage.cacheWrite1h),
    provesCleanup: transcript.lateHashes.some((late) => isHashOfCleanedText(late, transcript)),
    hasOldMedia: false,
    tools: [],
    overheadTokens: 0,
    endedAt: 0,
  };
  const tools = new Set<string>();
  const compactedTurns = new Set<number>();
  let made = 0;
  const firstBilled = requests.find((request) => request.usage);
  let firstChars = 0;
  for (const { index, facts, event, storedAt } of entries) {
    while (made < requests.length && requests[made].entry.index <= index) made++;
    if (storedAt > evidence.endedAt) evidence.endedAt = storedAt;
    if (facts && firstBilled && index < firstBilled.entry.index) firstChars += facts.textLength + facts.callLength;
    if (facts && made < requests.length && holdsMedia(facts))
      evidence.hasOldMedia ||= lastTurn - requests[made].turn > TURNS_WITH_IMAGES;
    if (facts?.role === "toolResult") {
      tools.add(facts.toolName);
      evidence.sentResults ||= made < requests.length;
    }
    if (event?.type === "compaction" && made > 0) compactedTurns.add(requests[made - 1].turn);
    if (event?.type !== "marker") continue;
    evidence.clocked ||= event.clock !== null;
    evidence.snapshots ||= event.snapshot !== null;
    evidence.pruned ||= Boolean(event.snapshot?.pruned.length);
  }
  const finishers = new Set<Model>();
  for (const { model, usage, stopReason, turn } of requests) {
    evidence.largestPrompts.set(model, Math.max(evidence.largestPrompts.get(model) ?? 0, usage?.promptTokens ?? 0));
    if (stopReason !== "toolUse" && !compactedTurns.has(turn)) finishers.add(model);
  }
  return {
    ...evidence,
    finishers: [...finishers],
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
