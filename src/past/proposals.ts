import type { Overrides } from "../config/types";
import { CHARS_PER_TOKEN, isByRound, type Replay, type Settings } from "../engine";
import { distinct } from "../util/distinct";
import type { Misfit } from "./score";
import type { UsageModel } from "./usage-model";
import { formatTtl, ttlReachedBy, usualTtlIn, usualWindowIn, type Interval } from "./usual-values";

/** A tool result that a round may touch, with what trimming it saves and what clearing it saves on top. */
interface Prunable {
  tool: string;
  trim: Saving;
  clear: Saving;
}

interface Saving {
  tokens: number;
  size: number;
}

/** One way to account for a drop. */
interface Explanation {
  error: number;
  denied: string | null;
  clears: boolean;
  windows: Interval;
}

const ALL_TOOLS = { "tools.allow": [], "tools.deny": [] };
const MOST_TOOLS = 5;
const MOST_EXPLANATIONS = 3;
/** An explanation that needs a denied tool must be this much closer, as a share of the drop. */
const DENIAL_HANDICAP = 0.03;

const windowAt = (size: number, ratio: number): number => size / CHARS_PER_TOKEN / ratio;

/**
 * Settings under which rounds would cause these drops. `trimmed` is a replay in which every request has a round that
 * only trims, and `current` the one that failed to explain them.
 */
export function explainDrops(
  drops: Misfit[],
  trimmed: Replay,
  current: Replay,
  usage: UsageModel,
  leastWindow: number,
): Overrides[] {
  const removed = trimmed.sumOverSent(usage.removedFrom);
  const ttlOf = ({ request }: Misfit): number => ttlReachedBy(current.outcomes.idleMs[request]);
  const ttls = [...new Set(drops.map(ttlOf))].sort((a, b) => a - b);
  const explained = drops.map((drop) =>
    explanationsOf(
      drop,
      current.conditionsAt(drop.request).settings,
      trimmed,
      removed[drop.request],
      usage,
      leastWindow,
    ),
  );
  // Often the ttl alone is wrong, or that and the tool rules.
  const proposals: Overrides[] = [{}, ALL_TOOLS].map((tools) => ({ ttl: formatTtl(ttls[0]), ...tools }));
  const propose = (
    { denied, windows }: Pick<Explanation, "denied" | "windows">,
    ttl: number,
    more: Overrides = {},
  ): void => {
    const tools = { "tools.allow": [], "tools.deny": denied ? [denied] : [] };
    for (const window of windowsIn(windows))
      proposals.push({ ttl: formatTtl(ttl), window, "hardClear.enabled": true, ...tools, ...more });
  };
  explained.forEach((explanations, index) => {
    const ttl = ttlOf(drops[index]);
    for (const explanation of explanations) {
      const { denied, clears } = explanation;
      const shared = explained.reduce(
        (windows, others) => narrowed(windows, others.find((other) => other.denied === denied)?.windows),
        explanation.windows,
      );
      propose({ denied, windows: shared }, ttls[0]);
      propose(explanation, ttl);
      // Without hard clear, any window in which the round passes its gate will do.
      const gated = { low: leastWindow, high: explanation.windows.high };
      if (!clears) propose({ denied, windows: gated }, ttl, { "hardClear.enabled": false });
    }
  });
  return proposals;
}

/** The likeliest window, and one near the top, since a small window also brings size limits into play. */
function windowsIn({ low, high }: Interval): number[] {
  const found = [low, Math.max(low, 0.8 * high)].map((least) => usualWindowIn({ low: least, high }));
  return [...new Set(found)].filter((window) => window !== null);
}

/** The part that two intervals share, or the first if there is none. */
function narrowed(one: Interval, other: Interval = one): Interval {
  const shared = { low: Math.max(one.low, other.low), high: Math.min(one.high, other.high) };
  return shared.low < shared.high ? shared : one;
}

/** Works a round backwards: how many results must have been cleared, and in which windows would that be so? */
function explanationsOf(
  drop: Misfit,
  settings: Settings,
  trimmed: Replay,
  removedTokens: number,
  usage: UsageModel,
  leastWindow: number,
): Explanation[] {
  const { request } = drop;
  const { softTrimRatio, hardClearRatio } = settings;
  const results = prunableAt(trimmed, request, usage);
  const gateSize = trimmed.outcomes.gateSize[request];
  const sizeAfterTrim = trimmed.outcomes.round[request]?.sizeAfter ?? gateSize;
  const best = [null, ...largestTools(results)].map((denied) => {
    let [tokens, size, high] = [removedTokens, sizeAfterTrim, windowAt(gateSize, softTrimRatio)];
    for (const { tool, trim } of results)
      if (tool === denied) [tokens, size] = [tokens - trim.tokens, size + trim.size];
    const explain = (clears: boolean, low = windowAt(size, hardClearRatio)): Explanation => {
      const error = Math.abs(tokens / drop.removedTokens - 1) + (denied ? DENIAL_HANDICAP : 0);
      return { error, denied, clears, windows: { low: Math.max(leastWindow, low), high } };
    };
    const explanations = [explain(false)];
    const clearable = results.filter(({ tool }) => tool !== denied);
    clearable.forEach(({ clear }, index) => {
      high = Math.min(high, windowAt(size, hardClearRatio));
      [tokens, size] = [tokens + clear.tokens, size - clear.size];
      // Once all are cleared, a smaller window changes nothing more.
      explanations.push(explain(true, index === clearable.length - 1 ? 0 : undefined));
    });
    return explanations
      .filter(({ windows }) => windows.low < windows.high)
      .sort((a, b) => a.error - b.error)
      .slice(0, 2);
  });
  return best
    .flat()
    .sort((a, b) => a.error - b.error)
    .slice(0, MOST_EXPLANATIONS);
}

function prunableAt(trimmed: Replay, request: number, usage: UsageModel): Prunable[] {
  const history = trimmed.historyAt(trimmed.transcript.requests[request]);
  const placeholder = trimmed.conditionsAt(request).settings.hardClear.placeholder.length;
  const results: Prunable[] = [];
  for (let position = 0; position < history.length; position++) {
    const { entry, role, toolName, protection, cause, storedChars, sentChars, sentImages } = history.at(position);
    if (!entry || role !== "toolResult" || protection !== null) continue;
    const saving = (chars: number, images: number): Saving => ({
      size: chars,
      tokens: usage.tokensOf(entry.index, chars, images),
    });
    const trim = saving(isByRound(cause) ? storedChars - sentChars : 0, 0);
    results.push({ tool: toolName, trim, clear: saving(sentChars - placeholder, sentImages) });
  }
  return results;
}

function largestTools(results: Prunable[]): string[] {
  const sizes = new Map<string, number>();
  for (const { tool, trim, clear } of results) sizes.set(tool, (sizes.get(tool) ?? 0) + trim.size + clear.size);
  return sizes.size < 2
    ? []
    : [...sizes]
        .sort((a, b) => b[1] - a[1])
        .slice(0, MOST_TOOLS)
        .map(([tool]) => tool);
}

/** Settings under which the replay would have no round at these requests. */
export function preventRounds(requests: number[], replay: Replay): Overrides[] {
  const { outcomes } = replay;
  const idle = Math.max(...requests.map((request) => outcomes.idleMs[request] || 0));
  const gated = requests.map((at) => windowAt(outcomes.gateSize[at], replay.conditionsAt(at).settings.softTrimRatio));
  const window = usualWindowIn({ low: Math.max(...gated), high: Infinity });
  const kept = outcomes.idleMs.reduce(
    (least, ms, at) => (outcomes.round[at] && ms > idle ? Math.min(least, ms) : least),
    Infinity,
  );
  const ttls = [Infinity, kept].map((high) => ({ ttl: formatTtl(usualTtlIn({ low: idle, high })) }));
  return [...ttls, ...(window && window < Infinity ? [{ window }] : [])];
}

/** Settings under which the rounds that snapshots record would run as they did. */
export function explainSnapshots(requests: number[], replay: Replay, leastWindow: number): Overrides[] {
  const { outcomes, transcript } = replay;
  const rounds = requests.filter((request) => outcomes.round[request]);
  const ttls = rounds.map((request) => ttlReachedBy(outcomes.idleMs[request]));
  const intervals = rounds.map((request): Interval => {
    const { sizeBefore, sizeAfter, cleared } = outcomes.round[request]!;
    const { softTrimRatio, hardClearRatio, softTrim } = replay.conditionsAt(request).settings;
    // Clearing stops just under its threshold, so the size before the last result was cleared was still above it.
    const high =
      cleared > 0 ? windowAt(sizeAfter + softTrim.maxChars, hardClearRatio) : windowAt(sizeBefore, softTrimRatio);
    return { low: Math.max(leastWindow, windowAt(sizeAfter, hardClearRatio)), high };
  });
  return rounds.flatMap((request, index) => {
    const history = replay.historyAt(transcript.requests[request]);
    const sent = Array.from({ length: history.length }, (_, position) => history.at(position));
    const exposed = sent.filter(
      ({ role, protection }) => role === "toolResult" && protection !== "head" && protection !== "tail",
    );
    const pruned = new Set(exposed.filter(({ cause }) => isByRound(cause)).map(({ toolName }) => toolName));
    const spared = [...new Set(exposed.map(({ toolName }) => toolName))].filter((tool) => !pruned.has(tool));
    // A tool that an earlier round pruned may have been denied since, which leaves a large result of it whole.
    const { maxChars } = replay.conditionsAt(request).settings.softTrim;
    const whole = exposed.filter(({ cause, sentChars }) => !isByRound(cause) && sentChars > maxChars);
    const denials = distinct([[], spared, distinct(whole.map(({ toolName }) => toolName))]);
    const { low, high } = intervals.reduce((shared, other) => narrowed(shared, other), intervals[index]);
    const windows = [
      { low, high },
      { low, high: low + (high - low) / 4 },
      { low: leastWindow, high },
    ].flatMap(windowsIn);
    return [Math.min(...ttls), ttls[index]].flatMap((ttl) =>
      denials.flatMap((deny) =>
        windows.map((window) => ({
          ttl: formatTtl(ttl),
          window,
          "hardClear.enabled": true,
          "tools.allow": [],
          "tools.deny": deny,
        })),
      ),
    );
  });
}
