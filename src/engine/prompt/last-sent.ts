import type { PromptItem } from "./item";
import { sameVariant, type Variant } from "./variant";

/** Told of each item that a request sends in a new variant or at a new position. */
export interface Observer {
  sent(item: PromptItem): void;
}

/** What the last request made from a prompt held, and where the prompt may have changed since. */
export class LastSent {
  private readonly variants: Variant[] = [];
  private readonly touched: number[] = [];
  /** The items from here on were made after that request. */
  private newFrom = 0;

  constructor(private readonly items: readonly PromptItem[]) {}

  at(position: number): Variant | undefined {
    return position < this.variants.length ? this.variants[position] : undefined;
  }

  touch(position: number): void {
    if (position < this.newFrom) this.touched.push(position);
  }

  replaceFrom(position: number): void {
    this.newFrom = Math.min(this.newFrom, position);
  }

  /** The first position at which the prompt differs, or else that request's length. */
  firstChange(): number {
    const { items, variants, touched } = this;
    const shared = Math.min(variants.length, items.length);
    let first = this.newFrom;
    while (first < shared && sameVariant(variants[first], items[first].sent)) first++;
    for (const position of touched)
      if (position < first && !sameVariant(variants[position], items[position].sent)) first = position;
    return first;
  }

  /** Takes the prompt as sent. */
  catchUp(observer: Observer | null): void {
    const { items, variants, touched, newFrom } = this;
    while (touched.length > 0) {
      const position = touched.pop()!;
      if (position >= newFrom) continue;
      const item = items[position];
      // A cleaned result can lose or regain its mark while its variant stays the same.
      if (item.sent !== variants[position] || item.sent.cause === "cleanup") observer?.sent(item);
      variants[position] = item.sent;
    }
    if (newFrom < variants.length) variants.length = newFrom;
    for (let position = newFrom; position < items.length; position++) {
      variants.push(items[position].sent);
      observer?.sent(items[position]);
    }
    this.newFrom = items.length;
  }
}
