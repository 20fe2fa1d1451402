import type { Facts } from "../../transcript/facts";
import { firstIndex } from "../../util/first-index";
import type { History, HistoryItem } from "../history/history";
import type { HistoryStrategy } from "../settings";
import type { RequestOutcome } from "../types";

type Report = NonNullable<RequestOutcome["strategy"]>;

/** Running figures up to and including one item. A leading summary is left out, since another can replace it. */
interface Totals {
  item: HistoryItem;
  tokens: number;
  latest: number;
}

/**
 * Drops the oldest messages to meet a token, time or count limit. It cuts only where a user turn starts, so that
 * calls keep their results and the request stays one that providers accept. A leading summary stays.
 */
export class StrategyCutter {
  private readonly totals: Totals[] = [];

  constructor(
    private readonly strategy: HistoryStrategy,
    private readonly history: History,
    private readonly tokensOf: (item: HistoryItem) => number,
  ) {}

  /** The first position to keep, given that nothing before `from` is kept anyway. */
  cut(from: number, window: number, now: number): { keptFrom: number; report: Report | null } {
    this.catchUp();
    const { users, items } = this.history;
    // A message that steers a running turn belongs to it.
    const current =
      users[
        Math.min(
          users.length - 1,
          firstIndex(users.length, (i) => users[i] >= this.history.settled),
        )
      ];
    let keptFrom = from;
    let limit: Report["limit"] | null = null;
    if (current === undefined) return { keptFrom, report: null };
    for (const [name, fits] of this.limits(window, now)) {
      if (keptFrom >= current || fits(keptFrom)) continue;
      const turn = firstIndex(users.length, (i) => users[i] >= current || (users[i] > keptFrom && fits(users[i])));
      keptFrom = users[turn];
      limit = name;
    }
    const droppedAny = keptFrom > Math.max(from, isSummary(items[0].variant.facts) ? 1 : 0);
    if (!limit || !droppedAny) return { keptFrom: from, report: null };
    return { keptFrom, report: { limit, tokensBefore: this.tokensFrom(from), tokensAfter: this.tokensFrom(keptFrom) } };
  }

  /** Each limit that applies, as a test of the position from which the history is kept. */
  private limits(window: number, now: number): [Report["limit"], (from: number) => boolean][] {
    const { strategy, maxHistoryTokens, reserveForResponse, systemPromptTokens, maxHistoryAge, maxHistoryMessages } =
      this.strategy;
    const { totals } = this;
    const summaries = isSummary(totals[0].item.variant.facts) ? 1 : 0;
    const budget = Math.min(maxHistoryTokens ?? Infinity, window - systemPromptTokens - reserveForResponse);
    // Messages without a time are no older than the first that has one.
    const earliest = totals[firstIndex(totals.length, (i) => totals[i].latest > 0)]?.latest ?? now;
    const ageAt = (from: number): number => now - (totals[Math.max(from, summaries)].latest || earliest);
    const limits: [Report["limit"], (from: number) => boolean][] = [
      ["token", (from) => this.tokensFrom(from) <= budget],
      ["time", (from) => ageAt(from) <= (maxHistoryAge ?? Infinity) * 1000],
      ["count", (from) => totals.length - Math.max(0, from - summaries) <= (maxHistoryMessages ?? Infinity)],
    ];
    return limits.filter(([name]) => strategy === name || strategy === "hybrid");
  }

  private tokensFrom(position: number): number {
    const { totals } = this;
    const summary = isSummary(totals[0].item.variant.facts) ? this.tokensOf(totals[0].item) : 0;
    return totals.at(-1)!.tokens - (totals[position - 1]?.tokens ?? 0) + summary;
  }

  private catchUp(): void {
    const { totals } = this;
    const { items } = this.history;
    while (totals.length > 0 && totals.at(-1)!.item !== items[totals.length - 1]) totals.pop();
    while (totals.length < items.length) {
      const item = items[totals.length];
      const { facts, entry } = item.variant;
      const tokens = totals.length === 0 && isSummary(facts) ? 0 : this.tokensOf(item);
      const before = totals.at(-1);
      totals.push({
        item,
        tokens: (before?.tokens ?? 0) + tokens,
        // A summary is newer than the messages kept after it, and clocks can run backwards.
        latest: Math.max(before?.latest ?? 0, isSummary(facts) ? 0 : facts.timestamp || entry.storedAt),
      });
    }
  }
}

export const isSummary = (facts: Facts): boolean => facts.role === "compactionSummary";
