/** Values in a row. Threads exchange this many times faster than objects, which are copied key by key. */
export interface Tape {
  /** Each is a count, or the place of a value. */
  codes: Int32Array;
  values: unknown[];
}

const USUAL_VALUES = [null, undefined, "", false, true];

export class TapeWriter {
  private readonly codes: number[] = [];
  private readonly values: unknown[] = [...USUAL_VALUES];
  private readonly places = new Map<unknown, number>(USUAL_VALUES.map((value, place) => [value, place]));

  /** A whole number that is bounded by the length of a line or a chunk. */
  count(count: number): void {
    this.codes.push(count);
  }

  /** Something that seldom comes again. */
  value(value: unknown): void {
    this.codes.push(value === null ? 0 : this.values.push(value) - 1);
  }

  /** Something that may come again, and is then stored once. */
  shared(value: string | number | boolean | null | undefined): void {
    let place = this.places.get(value);
    if (place === undefined) this.places.set(value, (place = this.values.push(value) - 1));
    this.codes.push(place);
  }

  optional<Part>(part: Part | null, write: (tape: TapeWriter, part: Part) => void): void {
    this.codes.push(part ? 1 : 0);
    if (part) write(this, part);
  }

  finish(): Tape {
    return { codes: new Int32Array(this.codes), values: this.values };
  }
}

export class TapeReader {
  private next = 0;

  constructor(private readonly tape: Tape) {}

  count(): number {
    return this.tape.codes[this.next++];
  }

  value<Value>(): Value {
    return this.tape.values[this.count()] as Value;
  }

  optional<Part>(read: (tape: TapeReader) => Part): Part | null {
    return this.count() ? read(this) : null;
  }
}
