// The slow replay's view of a transcript: contexts, runs and sanitising, each from scratch.
import { STUB_TEXT } from "../../src/transcript/facts";
import { blocksOf, isThinking, textsOf } from "../../src/transcript/message";
import { text } from "./support";

const MISSING = {
  reworded: "No result provided",
  synthetic:
    "[openclaw] missing tool result in session history; inserted synthetic error result for transcript repair.",
  interrupted:
    "Tool call interrupted before a result was recorded; its outcome is unknown. Retry only if the operation is read-only or safe to repeat. If it may have had side effects, verify the current state first instead of repeating it.",
};
const IDLE_WORDS = ["", "HEARTBEAT_OK", "NO_REPLY"];

const callsOf = (message) => message.content.filter(({ type }) => type === "toolCall");
const wordsOf = (message) => textsOf(message.content).join("").trim();
const isFailed = ({ stopReason }) => stopReason === "error" || stopReason === "aborted";
const isEmpty = (message) => !wordsOf(message) && message.content.every(({ type }) => type === "text");
const isStub = (message) => message.stopReason === "error" && (isEmpty(message) || wordsOf(message) === STUB_TEXT);

function ancestorsOf({ entries }, entry) {
  const path = [];
  for (let index = entry.parent; index >= 0; index = entries[index].parent) path.unshift(entries[index]);
  return path;
}

export function contextOf(transcript, request) {
  const path = ancestorsOf(transcript, request.entry);
  const at = path.findLastIndex(({ event }) => event && event.type !== "marker");
  const boundary = path[at];
  const firstKept = path.findIndex(({ index }) => index === boundary?.event.firstKept);
  const kept = firstKept >= 0 && firstKept < at ? path.slice(firstKept, at) : [];
  const entries = [...kept, ...path.slice(at + 1)].filter(({ facts, event }) => facts && !event);
  if (boundary?.facts) entries.unshift(boundary);
  const messages = entries.map((entry) => {
    const message = transcript.messageOf(entry);
    return { ...message, content: blocksOf(message), storedAt: entry.storedAt };
  });
  const previous = transcript.requests[request.index - 1];
  const reset = boundary?.event.type === "reset" ? boundary : undefined;
  return { messages, reset, resetIsNew: !previous || !ancestorsOf(transcript, previous.entry).includes(reset) };
}

export function runsOf(transcript, rules) {
  const runs = [];
  for (const request of transcript.requests) {
    const previous = transcript.requests[request.index - 1];
    const path = ancestorsOf(transcript, request.entry);
    const between = path.slice(path.indexOf(previous?.entry) + 1);
    const inLoop = previous?.stopReason === "toolUse" && path.includes(previous.entry);
    if (inLoop && between.some(({ facts }) => facts?.role === "toolResult") && !between.some(({ event }) => event)) {
      runs.at(-1).requests.push(request);
      continue;
    }
    const stored = transcript.entries.slice((previous?.entry.index ?? 0) + 1, request.entry.index);
    const retried =
      stored.some(({ event }) => event?.type === "compaction") && !stored.some(({ facts }) => facts?.role === "user");
    if (previous) runs.at(-1).leavesMarker = rules.markerAfterCompaction || !retried;
    runs.push({ requests: [request], leavesMarker: true });
  }
  return runs;
}

export function withoutThinking(message, rules, keeps = () => false) {
  if (!message.content.some(isThinking)) return message;
  const content = message.content.filter((block) => !isThinking(block) || keeps(block));
  return {
    ...message,
    content: content.length ? content : [text(rules.dropsUnsignedThinking ? "[assistant reasoning omitted]" : "")],
  };
}

function repaired(stored, rules) {
  const kept = stored.filter((message) => {
    if (message.role === "user") return !(rules.dropsMirrors && isEmpty(message));
    if (message.role !== "assistant") return true;
    if (message.provider === "openclaw") return !rules.dropsMirrors;
    if (isStub(message)) return rules.stubs !== "dropped";
    if (wordsOf(message) === "NO_REPLY") {
      return rules.silentReplies === "kept" || (rules.silentReplies !== "dropped" && message.content.some(isThinking));
    }
    return !isEmpty(message) && !(rules.dropsFailedCalls && isFailed(message) && callsOf(message).length > 0);
  });
  const paired = kept.flatMap((message, i) => {
    if (message.role === "toolResult") return [];
    const next = kept.findIndex(({ role }, k) => k > i && role === "assistant");
    const span = kept.slice(i + 1, next < 0 ? undefined : next);
    const results = (isFailed(message) ? [] : callsOf(message)).map(
      ({ id, name }) =>
        span.find(({ toolCallId }) => toolCallId === id) ?? {
          role: "toolResult",
          toolCallId: id,
          toolName: name,
          content: [text(MISSING[rules.missingResult])],
        },
    );
    return [message, ...results];
  });
  while (rules.stubs === "dropped-at-end" && paired.length > 0 && isStub(paired.at(-1))) paired.pop();
  const compactedAt = stored[0]?.role === "compactionSummary" ? stored[0].storedAt : 0;
  return paired.map((message, i) => {
    if (isStub(message) && rules.stubs !== "kept") return { ...message, content: [text(STUB_TEXT)] };
    if (!rules.dropsUnsignedThinking || i === paired.length - 1) return message;
    const voided = rules.compactionVoidsSignatures && message.timestamp < compactedAt;
    return withoutThinking(message, rules, (block) => !voided && block.thinkingSignature);
  });
}

function merged(messages) {
  const result = [];
  for (const message of messages) {
    const joins = result.at(-1)?.role === message.role && (message.role === "user" || message.role === "assistant");
    const earlier = joins && result.pop();
    result.push(joins ? { ...message, content: [...earlier.content, ...message.content], merged: true } : message);
  }
  return result;
}

function withoutIdleHeartbeats(messages, { heartbeatFilter }) {
  const result = [];
  for (let i = 0; i < messages.length; i++) {
    const isPoll =
      heartbeatFilter !== "none" && !messages[i].merged && wordsOf(messages[i]) === "[OpenClaw heartbeat poll]";
    const next = messages.findIndex(({ role }, k) => k > i && role === "user");
    const turn = messages.slice(i + 1, heartbeatFilter === "plain-replies" ? i + 2 : next < 0 ? undefined : next);
    const replies = turn.filter((message) => message.role === "assistant" && callsOf(message).length === 0);
    const isIdle =
      replies.some((reply) => !reply.merged && !isStub(reply) && IDLE_WORDS.includes(wordsOf(reply))) ||
      (replies.length === 0 && heartbeatFilter !== "plain-replies");
    if (isPoll && isIdle) i += turn.length;
    else result.push(messages[i]);
  }
  return result;
}

export function sanitise(stored, rules, { historyLimit: limit }) {
  const messages = withoutIdleHeartbeats(merged(repaired(stored, rules)), rules);
  const users = messages.flatMap(({ role }, i) => (role === "user" ? [i] : []));
  const most = rules.historyLimit === "batched" ? Math.ceil(1.5 * limit) : limit;
  if (limit === 0 || users.length <= most) return { kept: messages, limitedAway: [] };
  const from = users.at(-(limit + ((users.length - limit) % (most - limit + 1))));
  const summary = rules.historyLimitKeepsSummary && messages[0].role === "compactionSummary" ? [messages[0]] : [];
  return { kept: [...summary, ...messages.slice(from)], limitedAway: messages.slice(0, from) };
}
