// What the parts of the picture share.
import type { Timeline } from "../../src/inspection/answers";
import type { Bar, Geometry } from "./geometry";
import type { Labels } from "./labels";
import type { Theme } from "./theme";

export interface Drawing {
  context: CanvasRenderingContext2D;
  data: Timeline;
  geometry: Geometry;
  colors: Theme["colors"];
  bars: Bar[];
  labels: Labels;
  /** The tokens at the top of the plot. */
  mostTokens: number;
  yOf(tokens: number): number;
}

const GAP_FROM_WIDTH = 6;

export const highest = (bars: Bar[], values: number[]): number =>
  bars.reduce((most, { column }) => Math.max(most, values[column]), 0);

export const middleOf = ({ left, right }: Bar): number => (left + right) / 2;

export const barsWith = ({ bars, data }: Drawing, event: number): Bar[] =>
  bars.filter(({ column }) => data.events[column] & event);

export function fillBar({ context }: Drawing, { left, right }: Bar, top: number, bottom: number): void {
  if (bottom > top) context.fillRect(left, top, right - left - (right - left >= GAP_FROM_WIDTH ? 1 : 0), bottom - top);
}

/** A mark that lasts one request among thousands must still be seen. */
export const widened = (bar: Bar): Bar => ({ ...bar, right: Math.max(bar.right, bar.left + 2) });
