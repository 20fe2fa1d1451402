import type { Facts } from "../../transcript/facts";

const KEY = /^(?:fallback:)?tool:(.*?)(?::(\d+))?(?::(?:id|text):.*)?$/;

/** Providers get call ids reduced to letters and digits, sometimes with a suffix, and keys can hold that form. */
const reduced = (id: string, timestamp: number | string): string =>
  `${id.replace(/[^A-Za-z0-9]/g, "").slice(0, 32)}:${timestamp}`;

/** Matches the keys in snapshots to the results that they name. */
export class SnapshotKeys {
  private readonly ofItems = new Map<string, string>();
  private readonly ofResults = new Map<Facts, [whole: string, short: string]>();

  /** Returns a function that finds a result's item in a snapshot's list. */
  lookUp<Item extends { key: string }>(items: readonly Item[]): (result: Facts) => Item | undefined {
    const byKey = new Map(items.map((item) => [this.keyOfItem(item.key), item]));
    return (result) => {
      if (byKey.size === 0) return undefined;
      const [whole, short] = this.keysOfResult(result);
      return byKey.get(whole) ?? byKey.get(short);
    };
  }

  private keyOfItem(key: string): string {
    let known = this.ofItems.get(key);
    if (known === undefined) {
      const [, id = "", timestamp = 0] = KEY.exec(key) ?? [];
      this.ofItems.set(key, (known = reduced(id, timestamp)));
    }
    return known;
  }

  /** OpenAI's Responses API has ids of two parts with a bar between them, and a key may hold the first alone. */
  private keysOfResult(facts: Facts): [whole: string, short: string] {
    let known = this.ofResults.get(facts);
    if (known === undefined) {
      const { toolCallId, timestamp } = facts;
      const whole = reduced(toolCallId, timestamp);
      const bar = toolCallId.indexOf("|");
      this.ofResults.set(facts, (known = [whole, bar < 0 ? whole : reduced(toolCallId.slice(0, bar), timestamp)]));
    }
    return known;
  }
}
