export interface Row {
  work: string;
  measured: string;
  target: string;
  /** Null for a figure that has no target. */
  verdict: "holds" | "misses" | "not run" | null;
}

export interface Settings {
  seed: number;
  large: boolean;
}

/** Some rows that are measured together. */
export interface Part {
  name: string;
  measure(settings: Settings): AsyncGenerator<Row>;
}

export const number = (value: number): string =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const ms = (value: number): string => `${number(value)} ms`;

export function atMost(work: string, value: number, limit: number, unit: string, note = ""): Row {
  if (!Number.isFinite(value)) return notRun(work, "no figure was obtained");
  const measured = `${number(value)} ${unit}${note && ` (${note})`}`;
  return { work, measured, target: `≤ ${number(limit)} ${unit}`, verdict: value <= limit ? "holds" : "misses" };
}

/** A speed as a multiple of another's. */
export function fasterThan(work: string, time: number, factor: number, other: string, otherTime: number): Row {
  const measured = `${number(otherTime / time)} × ${other}'s speed (${ms(time)} against ${ms(otherTime)})`;
  return { work, measured, target: `≥ ${number(factor)} ×`, verdict: otherTime / time >= factor ? "holds" : "misses" };
}

/** A time as a multiple of another. */
export const within = (work: string, time: number, factor: number, other: string, otherTime: number): Row =>
  atMost(work, time / otherTime, factor, `× ${other}`, `${ms(time)} against ${ms(otherTime)}`);

export const figure = (work: string, measured: string): Row => ({ work, measured, target: "", verdict: null });

export function notRun(work: string, reason: unknown): Row {
  const [measured] = (reason instanceof Error ? reason.message : String(reason)).split("\n");
  return { work, measured, target: "", verdict: "not run" };
}

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export const median = (values: number[]): number => percentile(values, 0.5);
