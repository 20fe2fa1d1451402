import type { Candidate, Candidates } from "./candidates";
import { addLosses } from "./losses";
import type { Lever, Option } from "./types";

/** A change must save this much, in dollars and as a share of the bill, to be worth making. */
const WORTHWHILE = { dollars: 0.01, share: 0.01 };
/** A simpler setting wins if it saves this share of what the best one does. */
const CLOSE_TO_BEST = 0.9;

export interface Ranking {
  options: Option[];
  offers: Option[];
  /** The best pruning, where only its re-reads keep it from being an option. */
  outweighed: Option | undefined;
}

const netOf = ({ saving, rereadCost }: Option): number => saving - rereadCost;
const bestFirst = (a: Option, b: Option): number => netOf(b) - netOf(a);
const keyCount = ({ preview }: Option): number => Object.keys(preview).length;
const isSafe = ({ kind, newKeys, belowLifetime, overflows, lowersPeak, droppedHeartbeats }: Candidate): boolean =>
  newKeys.length > 0 &&
  !belowLifetime &&
  !overflows &&
  // Today's config may be stricter than the value that was tried.
  (kind !== "heartbeat" || droppedHeartbeats > 0) &&
  (kind !== "compaction" || lowersPeak);

/** One option for each lever that is worth pulling. */
export function rank(candidates: Candidates, misses: Option[], cost: number): Ranking {
  const minimum = Math.max(WORTHWHILE.dollars, WORTHWHILE.share * cost);
  const isWorthwhile = (option: Option): boolean => Math.min(option.saving, netOf(option)) >= minimum;
  const weighed = (kind: Exclude<Candidate["kind"], "keep">): Option[] =>
    candidates
      .ofKind(kind)
      .filter(isSafe)
      .map((candidate) => optionOf(candidate, { kind }, candidates));
  const worthwhile = (kind: Exclude<Candidate["kind"], "keep">): Option[] => weighed(kind).filter(isWorthwhile);
  const [pruning, cache] = [worthwhile("pruning"), worthwhile("cache")];
  const both = simplest([...pruning, ...cache, ...worthwhile("pruning-and-cache")]);
  const settings = [
    ...simplest(pruning),
    ...simplest(cache),
    // Where one half of a pair is set already, the pair repeats the other lever.
    ...both.filter((option) => !pruning.includes(option) && !cache.includes(option)),
    // These are tried from the mildest, since a harsher value saves more at a price that is not in dollars.
    ...(["keep-warm", "heartbeat", "compaction", "upgrade"] as const).flatMap((kind) => worthwhile(kind).slice(0, 1)),
  ];
  const keeping = keepingOptions(candidates, minimum);
  return {
    options: [...settings, ...[...keeping, ...misses].filter(isWorthwhile)].sort(bestFirst),
    offers: keeping.filter((option) => !isWorthwhile(option)),
    outweighed: weighed("pruning")
      .filter(({ saving }) => saving >= minimum)
      .sort(bestFirst)[0],
  };
}

function simplest(options: Option[]): Option[] {
  const best = Math.max(...options.map(netOf));
  return options
    .filter((option) => netOf(option) >= CLOSE_TO_BEST * best)
    .sort((a, b) => keyCount(a) - keyCount(b) || bestFirst(a, b))
    .slice(0, 1);
}

/** For each tool whose pruned results were needed later: today's pruning or one that saves, with that tool kept. */
function keepingOptions(candidates: Candidates, minimum: number): Option[] {
  const found = candidates
    .ofKind("keep")
    .filter(isSafe)
    .flatMap((candidate) => {
      const { tool, base: set } = candidate.keeps!;
      const base = candidates.find(set)!;
      const spared = base.losses.get(tool)!;
      const isToday = Object.keys(set).length === 0;
      if (spared.neededLater === 0 || !(isToday || (isSafe(base) && base.saving.value >= minimum))) return [];
      const price = base.saving.value - candidate.saving.value;
      return optionOf(candidate, { kind: "keep", tool, price, spared }, candidates);
    });
  return found.sort(bestFirst).filter(({ id }, place) => found.findIndex((other) => other.id === id) === place);
}

function optionOf(candidate: Candidate, lever: Lever, { lossesToday }: Candidates): Option {
  const { set, newKeys, saving, losses, hiddenTokens } = candidate;
  const changes = Object.fromEntries(Object.entries(set).filter(([key]) => newKeys.includes(key)));
  const added = [...addLosses(losses, lossesToday, -1)];
  // Only pruning saves by tool results alone.
  const shared = lever.kind === "compaction" || lever.kind === "heartbeat" ? null : saving.value;
  const pruned = added.filter(([, { tokens }]) => tokens > 0).sort(([, a], [, b]) => b.worth - a.worth);
  const worth = pruned.reduce((sum, [, loss]) => sum + Math.max(0, loss.worth), 0);
  return {
    id: lever.kind === "keep" ? `keep:${lever.tool}` : lever.kind,
    lever,
    set: lever.kind === "upgrade" ? null : changes,
    preview: changes,
    saving: saving.value,
    low: saving.low,
    high: saving.high,
    rereadCost: Math.max(
      0,
      added.reduce((sum, [, loss]) => sum + loss.rereadCost, 0),
    ),
    loses: {
      tokens: Math.round(hiddenTokens),
      compactions: Math.max(0, candidate.addedSummaries),
      heartbeats: Math.max(0, candidate.droppedHeartbeats),
      tools: pruned.map(([tool, loss]) => {
        const gains = Object.entries(loss).map(([name, value]) => [name, Math.max(0, value)]);
        const { worth: own, ...figures } = Object.fromEntries(gains) as typeof loss;
        return { tool, saving: shared === null ? null : (shared * own) / (worth || 1), ...figures };
      }),
    },
  };
}
