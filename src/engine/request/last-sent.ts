import { sameForm, type Form } from "../form";
import type { Cell } from "./cell";

/** Told of each cell that a request sends in a new form or at a new position. */
export interface Observer {
  sent(cell: Cell): void;
}

/** What the last request made from a draft held, and where the draft may have changed since. */
export class LastSent {
  private readonly forms: Form[] = [];
  private readonly touched: number[] = [];
  /** The cells from here on were made after that request. */
  private newFrom = 0;

  constructor(private readonly cells: readonly Cell[]) {}

  at(position: number): Form | undefined {
    return position < this.forms.length ? this.forms[position] : undefined;
  }

  touch(position: number): void {
    if (position < this.newFrom) this.touched.push(position);
  }

  replaceFrom(position: number): void {
    this.newFrom = Math.min(this.newFrom, position);
  }

  /** The first position at which the draft differs, or else that request's length. */
  firstChange(): number {
    const { cells, forms, touched } = this;
    const shared = Math.min(forms.length, cells.length);
    let first = this.newFrom;
    while (first < shared && sameForm(forms[first], cells[first].sent)) first++;
    for (const position of touched)
      if (position < first && !sameForm(forms[position], cells[position].sent)) first = position;
    return first;
  }

  /** Takes the draft as sent. */
  catchUp(observer: Observer | null): void {
    const { cells, forms, touched, newFrom } = this;
    while (touched.length > 0) {
      const position = touched.pop()!;
      if (position >= newFrom) continue;
      const cell = cells[position];
      // A cleaned result can lose or regain its projection while its form stays the same.
      if (cell.sent !== forms[position] || cell.sent.rule === "cleanup") observer?.sent(cell);
      forms[position] = cell.sent;
    }
    if (newFrom < forms.length) forms.length = newFrom;
    for (let position = newFrom; position < cells.length; position++) {
      forms.push(cells[position].sent);
      observer?.sent(cells[position]);
    }
    this.newFrom = cells.length;
  }
}
