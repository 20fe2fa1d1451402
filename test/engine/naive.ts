// A replay done the slow way: every request is worked out from the whole text of its history, with no sizes
// remembered and no boundaries carried over. It shares only the functions that edit one text with the engine.
import { cleanupEdit } from "../../src/engine/history/cleanup";
import { cutEdit, keptOf } from "../../src/engine/limits/cut";
import { guardEdit, guardSizeOf } from "../../src/engine/limits/guard";
import { NOTICES } from "../../src/engine/limits/notices";
import { joinPieces } from "../../src/engine/prompt/pieces";
import { isEligible } from "../../src/engine/releases/routes";
import { dropsOldThinking } from "../../src/providers";
import { unmatchedPatterns } from "../../src/engine/round/tool-filter";
import { sizeOf } from "../../src/engine/size";
import { lengthMeasure } from "../../src/engine/text-measure";
import { factsOf } from "../../src/transcript/facts";
import { textsOf } from "../../src/transcript/message";
import { weigh } from "../../src/transcript/weights";
import { contextOf, runsOf, sanitise, withoutThinking } from "./naive-history";
import { text } from "./support";

const ELISION =
  "[tool result elided: aggregate tool-result budget exceeded; rerun the command if the output is needed]";
const BLANK = "[compacted: tool output removed to free context]";
const SHORTENED = "\n[compacted: tool output trimmed to free context]";

const isResult = (message) => message.role === "toolResult";
const sum = (values) => values.reduce((total, value) => total + value, 0);
const withContent = (message, content) => ({ ...message, content });
const fingerprint = (message) => JSON.stringify(textsOf(message.content));
const keyOf = ({ toolCallId, timestamp }) => `${toolCallId}:${timestamp}`;
const indexesOf = (messages, role) => messages.flatMap((message, i) => (message.role === role ? [i] : []));

function edited(message, edit) {
  const facts = factsOf(message);
  return edit.predict(facts) === facts ? message : withContent(message, edit.apply(message.content, message));
}

const received = (message, rules) =>
  rules.imagesLastOneRun && message.MediaTypes && message.content.every(({ type }) => type !== "image")
    ? withContent(message, [...message.content, { type: "image", mimeType: message.MediaTypes[0] }])
    : message;

function cleaned(messages, rules) {
  const starts = [];
  let start = -1;
  let answered = false;
  messages.forEach(({ role }, i) => {
    if (role === "user" || (role === "toolResult" && start < 0)) {
      if (answered) starts.push(start);
      [start, answered] = [i, false];
    } else if (role === "assistant" && start >= 0) answered = true;
  });
  if (answered && rules.cleanupWindow === "three-turns") starts.push(start);
  const byTurns = starts.length > 3 ? starts.at(-3) : 0;
  const boundary = rules.cleanupWindow === "last-reply" ? (indexesOf(messages, "assistant").at(-1) ?? 0) : byTurns;
  return messages.map((message, i) => (i < boundary ? edited(message, cleanupEdit(rules)) : message));
}

function softTrimmed(message, rules, { maxChars, headChars, tailChars }) {
  const joined = message.content.map((block) => block.text ?? "[image removed during context pruning]").join("\n");
  if (joined.length <= Math.max(maxChars, headChars + tailChars)) {
    return message.content.some(({ type }) => type === "image") ? withContent(message, [text(joined)]) : null;
  }
  const whole = (piece) => (rules.surrogateSafeTrim ? piece.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "") : piece);
  const note = `[Tool result trimmed: kept first ${headChars} chars and last ${tailChars} chars of ${joined.length} chars.]`;
  const [head, tail] = [joined.slice(0, headChars), joined.slice(joined.length - tailChars)].map(whole);
  return withContent(message, [text(`${head}\n...\n${tail}\n\n${note}`)]);
}

/** Changes `messages` in place and returns whether it did. `sources` are the messages before any projection. */
function round(messages, sources, { rules, settings }, window, memoryOf) {
  const ratio = () => sum(messages.map((message) => sizeOf(factsOf(message), rules))) / (4 * window);
  const keep = settings.keepLastAssistants;
  const tail = keep === 0 ? messages.length : indexesOf(messages, "assistant").at(-keep);
  const head = indexesOf(messages, "user")[0];
  if (tail === undefined || head === undefined || ratio() < settings.softTrimRatio) return false;
  const { allow, deny } = settings.tools;
  const modeOf = (i) => (rules.roundsLast ? memoryOf(messages[i]).mode : undefined);
  const candidates = indexesOf(messages, "toolResult").filter((i) => {
    const matches = (pattern) =>
      pattern.trim() !== "" && unmatchedPatterns([pattern], [messages[i].toolName]).length === 0;
    const holdsImage = messages[i].content.some(({ type }) => type === "image");
    const passes = !deny.some(matches) && (allow.length === 0 || allow.some(matches));
    return i >= head && i < tail && passes && modeOf(i) !== "hard" && (rules.imageResultsPrunable || !holdsImage);
  });
  let changed = false;
  const project = (i, message, mode) => {
    messages[i] = message;
    changed = true;
    if (rules.roundsLast) Object.assign(memoryOf(message), { mode, content: message.content });
  };
  for (const i of candidates) {
    const trimmed = !modeOf(i) && softTrimmed(sources[i], rules, settings.softTrim);
    if (trimmed) project(i, trimmed, "soft");
  }
  const prunable = sum(candidates.map((i) => sizeOf(factsOf(messages[i]), rules)));
  if (!settings.hardClear.enabled || prunable < settings.minPrunableToolChars) return changed;
  for (const i of candidates) {
    if (ratio() < settings.hardClearRatio) break;
    project(i, withContent(messages[i], [text(settings.hardClear.placeholder)]), "hard");
  }
  return changed;
}

function guarded(messages, rules, window) {
  if (rules.guard === "none") return messages;
  const result = messages.map((message) =>
    isResult(message) ? edited(message, guardEdit(rules, window, rules.notice)) : message,
  );
  if (rules.guardBlanks === "never") return result;
  const size = (message) => guardSizeOf(factsOf(message));
  let excess = sum(result.map(size)) - 3 * window;
  const blank = (message) => withContent(message, [text(BLANK)]);
  const shorten = (message) => {
    const length = Math.max(96, Math.floor((size(message) - excess) / 2));
    const whole = textsOf(message.content).join("\n");
    const style = { measure: lengthMeasure(false), cutsByLength: true };
    const kept = () => joinPieces(whole, keptOf(whole, Math.max(96, length - SHORTENED.length), 96, style)) + SHORTENED;
    const cut = withContent(message, [text(whole.length <= length ? whole : kept())]);
    return factsOf(message).textLength > 0 && size(cut) < size(message) ? cut : blank(message);
  };
  const oldestFirst = indexesOf(result, "toolResult");
  const shortens = rules.guardBlanks === "shorten-first";
  const order = shortens ? [...oldestFirst.slice(0, -1).reverse(), ...oldestFirst.slice(-1)] : oldestFirst;
  for (const change of shortens ? [shorten, blank] : [blank]) {
    for (const i of order) {
      const before = size(result[i]);
      if (excess <= 0 || before <= BLANK.length) continue;
      result[i] = change(result[i]);
      excess -= Math.max(0, before - size(result[i]));
    }
  }
  return result;
}

function truncated(arriving, { rules, settings }, window, memoryOf) {
  const policy = rules.budgetCuts;
  const cap = Math.min(
    4 * Math.floor(0.3 * window),
    (rules.resultCapConfigurable && settings.toolResultMaxChars) || 16_000,
  );
  const size = (message) =>
    weigh(textsOf(message.content).join(""), rules.truncation === "size" ? rules.weights : "none");
  const lastAssistant = indexesOf(arriving, "assistant").at(-1) ?? -1;
  const isSpared = (i) => i > lastAssistant && (policy === "sent-first" || policy === "unsent-and-settled");
  const results = indexesOf(arriving, "toolResult");
  const messages = [...arriving];
  const unusable = new Set();
  const cutNow = new Set();
  for (const i of results) {
    const memory = memoryOf(messages[i]);
    if (!rules.roundsLast) {
      memory.source ??= fingerprint(messages[i]);
      const sameBlocks = memory.content && textsOf(memory.content).length === textsOf(messages[i].content).length;
      if (sameBlocks && memory.source === fingerprint(messages[i])) {
        const texts = textsOf(memory.content);
        const content = messages[i].content.map((block) => (block.type === "text" ? text(texts.shift()) : block));
        messages[i] = withContent(messages[i], content);
      } else if (memory.content) unusable.add(i);
    }
    const capped = edited(messages[i], cutEdit("result-cap", rules, cap, isSpared(i) && !memory.sent ? 2000 : 0));
    if (capped !== messages[i] && !memory.sent) cutNow.add(i);
    messages[i] = capped;
  }

  const budget = Math.max(4 * cap, rules.budgetScalesWithWindow ? 2 * window : 0);
  const withText = results.filter((i) => size(messages[i]) > 0);
  let excess = withText.length < 2 ? 0 : sum(withText.map((i) => size(messages[i]))) - budget;
  const noticeKind = budget < withText.length * 69 ? "short" : rules.notice;
  const shortest = NOTICES[noticeKind](1).length;
  const open = withText.filter((i) => !isSpared(i));
  const unsent = (i) => !memoryOf(messages[i]).sent;
  const candidates = {
    all: open,
    unsent: open.filter((i) => unusable.has(i) || unsent(i)),
    "sent-first": [...open.filter((i) => unusable.has(i)), ...open.filter((i) => !unusable.has(i))],
    "unsent-and-settled": open.filter(unsent),
  }[policy];
  const uncut = [...messages];
  const take = (i, message, credit) => {
    if (size(message) >= size(messages[i])) return;
    excess -= credit - size(message);
    messages[i] = message;
    cutNow.add(i);
  };
  for (const i of candidates) {
    const before = size(messages[i]);
    if (excess <= 0 || before <= shortest) continue;
    take(
      i,
      edited(messages[i], cutEdit("result-budget", rules, Math.max(shortest, before - excess), 0, noticeKind)),
      before,
    );
  }
  for (const i of policy === "all" ? [] : candidates) {
    if (excess <= 0) break;
    const before = size(messages[i]);
    let room = policy === "unsent" ? 0 : Math.max(policy === "sent-first" ? 0 : ELISION.length, before - excess);
    const content = messages[i].content.map((block) => {
      if (block.type !== "text") return block;
      const kept = ELISION.slice(0, room);
      room -= kept.length;
      return text(kept);
    });
    take(i, withContent(messages[i], content), policy === "unsent" ? size(uncut[i]) : before);
  }
  for (const i of results) memoryOf(messages[i]).sent = true;
  if (policy !== "all") for (const i of cutNow) memoryOf(messages[i]).content = messages[i].content;
  return messages;
}

function request(history, scenario, model, mayPrune, memoryOf) {
  const { rules } = scenario;
  const window = scenario.windowOf(model);
  const last = indexesOf(history, "assistant").at(-1);
  const drops = dropsOldThinking(model, rules);
  let messages = history.map((message, i) => (drops && i < last ? withoutThinking(message, rules) : message));
  if (rules.cleanupAt === "before-round") messages = cleaned(messages, rules);
  const sources = messages;
  messages = messages.map((message) => {
    if (!isResult(message) || !rules.roundsLast) return message;
    const memory = memoryOf(message);
    memory.source ??= fingerprint(message);
    return memory.content && memory.source === fingerprint(message) ? withContent(message, memory.content) : message;
  });
  const pruned = mayPrune && round(messages, sources, scenario, window, memoryOf);
  messages = guarded(messages, rules, window);
  if (rules.cleanupAt.endsWith("-round")) messages = cleaned(messages, rules);
  if (rules.truncation !== "none") messages = truncated(messages, scenario, window, memoryOf);
  return { messages, pruned };
}

/** The messages of every request in a preview, and whether a round changed any. */
export function naiveReplay(transcript, scenario) {
  const { rules, settings } = scenario;
  const markers = new Map();
  let memories = new Map();
  const sent = [];
  let lastReset;
  for (const { requests, leavesMarker } of runsOf(transcript, rules)) {
    const { model } = requests[0];
    const key = rules.clockPerModel ? model.id : "";
    const on = settings.mode === "cache-ttl" && isEligible(model, rules, settings);
    let clock = markers.get(key) ?? null;
    const opening = contextOf(transcript, requests[0]);
    if (opening.reset && opening.reset !== lastReset && opening.resetIsNew) memories = new Map();
    lastReset = opening.reset;
    const reply = opening.messages.findLastIndex(
      (message) => message.role === "assistant" && message.provider !== "openclaw",
    );
    const prompt = opening.messages.findLastIndex(({ role }) => role === "user");
    const incoming = prompt > reply ? prompt : opening.messages.length;
    const { kept, limitedAway } = sanitise(opening.messages.slice(0, incoming), rules, settings);
    const settled = rules.cleanupAt === "run-start" ? cleaned(kept, rules) : kept;

    const memoryOf = (result) => memories.get(keyOf(result)) ?? memories.set(keyOf(result), {}).get(keyOf(result));
    if (rules.cutsLastOneRun) {
      memories = new Map();
      truncated(settled, scenario, scenario.windowOf(model), memoryOf);
    }

    for (const current of requests) {
      const produced = contextOf(transcript, current)
        .messages.slice(incoming)
        .map((message) => received(message, rules));
      const history = [...settled, ...produced.filter(({ provider }) => provider !== "openclaw")];
      const present = new Set([...limitedAway, ...history].map(keyOf));
      memories = new Map([...memories].filter(([id]) => present.has(id)));
      const expired = clock !== null && settings.ttlMs > 0 && current.startedAt - clock >= settings.ttlMs;
      const outcome = request(history, scenario, model, on && rules.prunes && expired, memoryOf);
      const succeeded = current.stopReason !== "error" && current.stopReason !== "aborted";
      if (outcome.pruned || (rules.requestsMoveClock && succeeded)) clock = current.startedAt;
      sent.push(outcome);
    }
    if (on && leavesMarker)
      markers.set(key, rules.markerAt === "run-start" ? requests[0].startedAt : requests.at(-1).endedAt);
  }
  return sent;
}
