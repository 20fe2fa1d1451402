import { resolve } from "../../src/config/assumptions/resolve";
import { charsOf, replay } from "../../src/engine";
import { readTranscript } from "../../src/sources/open";

const read = (lines) => readTranscript(Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join("")));
const isReply = ({ message }) => message?.role === "assistant";

/** Gives a session without entry ids the clock marker that OpenClaw leaves after each run. */
function withMarkers(lines) {
  const marked = [];
  const places = [];
  for (const line of structuredClone(lines)) {
    places.push(marked.push(line) - 1);
    if (line.type === "compaction") line.firstKeptEntryIndex = places[line.firstKeptEntryIndex];
    if (!isReply(line) || line.message.stopReason === "toolUse") continue;
    const data = {
      timestamp: Date.parse(line.timestamp),
      provider: line.message.provider,
      modelId: line.message.model,
    };
    marked.push({ type: "custom", customType: "openclaw.cache-ttl", timestamp: line.timestamp, data });
  }
  return marked;
}

/** The tokens in a character of each entry: that of the step which added it, and up to a tenth more or less. */
function densitiesOf({ entries, requests }, random) {
  const densities = entries.map(() => 0.33);
  const billed = requests.filter(({ usage }) => usage);
  billed.slice(1).forEach(({ entry, usage }, i) => {
    const added = entries.slice(billed[i].entry.index, entry.index);
    const chars = added.reduce((sum, { facts }) => sum + (facts ? charsOf(facts) : 0), 0);
    const density = (usage.promptTokens - billed[i].usage.promptTokens) / chars;
    if (density > 0.15 && density < 0.7) densities.fill(density, billed[i].entry.index, entry.index);
  });
  return densities.map((density) => density * (0.9 + 0.2 * random()));
}

/**
 * Rewrites an unpruned session's usage as if OpenClaw had run it under `hidden`, a set of corrections.
 * Returns the new lines, and the replay that is their truth.
 */
export async function withHiddenRounds(lines, hidden, random) {
  const marked = withMarkers(lines);
  const transcript = await read(marked);
  const truth = replay(transcript, resolve({ transcript, config: null, assume: hidden, set: null }).asRan.scenario);
  const densities = densitiesOf(transcript, random);
  let before = { removed: 0, isEdited: false };
  for (const request of transcript.requests) {
    const isEdited = before.isEdited || truth.outcomes.divergence[request.index] !== null;
    if (!request.usage) {
      before.isEdited = isEdited;
      continue;
    }
    const history = truth.historyAt(request);
    let removed = 0;
    for (let position = 0; position < history.length; position++) {
      const { entry, cause, storedChars, sentChars } = history.at(position);
      if (entry && cause) removed += Math.round((storedChars - sentChars) * densities[entry.index]);
    }
    const { usage } = marked[request.entry.line - 1].message;
    const cached = usage.cacheRead + usage.cacheWrite - removed;
    const isBroken = isEdited && removed !== before.removed;
    usage.cacheRead = isBroken ? Math.min(usage.cacheRead, 2000) : Math.max(0, usage.cacheRead - removed);
    usage.cacheWrite = cached - usage.cacheRead;
    before = { removed, isEdited: false };
  }
  return { lines: marked, truth };
}

export const roundsOf = ({ outcomes }) => outcomes.round.flatMap((round, request) => (round ? [request] : []));

/** A small seeded generator of numbers from 0 to 1. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
