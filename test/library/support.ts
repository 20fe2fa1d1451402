import { findRuns, hasFailed } from "../../src/engine/replay/runs";
import { createPruner } from "../../src/index";
import { blocksOf } from "../../src/transcript/message";

export function deepFreeze(value) {
  if (value && typeof value === "object" && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

export const essence = (messages) =>
  messages.map((message) => ({ role: message.role, toolCallId: message.toolCallId, content: blocksOf(message) }));

/** Plays a linear transcript through a live pruner as its host would have, and returns what each call gave. */
export function playLive(transcript, options, { clones = false, restoresAt = (_step) => false } = {}) {
  const stored = transcript.entries.filter(({ facts }) => facts);
  const messages = stored.map((entry) => deepFreeze(transcript.messageOf(entry)));
  const results = [];
  let pruner = createPruner(options);
  let step = 0;
  const next = () => {
    if (restoresAt(step++))
      pruner = createPruner({ ...options, state: deepFreeze(JSON.parse(JSON.stringify(pruner.save()))) });
    return pruner;
  };
  for (const { first, last } of findRuns(transcript, "run-end", false).runs) {
    for (const request of transcript.requests.slice(first, last + 1)) {
      const history = messages.slice(0, stored.indexOf(request.entry));
      results.push(next().prune(deepFreeze(clones ? structuredClone(history) : history), { now: request.startedAt }));
      if (!hasFailed(request)) next().requestSucceeded();
    }
    next().endRun({ now: transcript.requests[last].endedAt });
  }
  return results;
}
