// The row above the plot: where pruning ran, the history was compacted or the conditions changed.
import { Event } from "../../src/inspection/answers";
import { formatDuration } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { barsWith, middleOf, type Drawing } from "./drawing";
import { EVENTS_HEIGHT, type Bar } from "./geometry";

interface Flag {
  x: number;
  text: string;
}

const Y = 8;
const HALF_WIDTH = 5;

export function drawEvents(drawing: Drawing): void {
  const { data, bars, labels } = drawing;
  const taken: number[] = [];
  /** Draws a mark for each flag that has room, and a tick for the rest. Returns those with a mark. */
  function raise(flags: Flag[], mark: (drawing: Drawing, x: number) => void): Flag[] {
    return flags.filter(({ x }) => {
      const hasRoom = taken.every((other) => Math.abs(other - x) >= 2 * HALF_WIDTH);
      (hasRoom ? mark : drawTick)(drawing, x);
      if (hasRoom) taken.push(x);
      return hasRoom;
    });
  }
  const pauseOf = ({ column }: Bar): string => formatDuration(data.pauseMs[column]);
  const pruning = (bar: Bar): Flag => ({
    x: middleOf(bar),
    text: data.events[bar.column] & Event.unknown ? t("perhaps pruned") : t("pruned after {0}", pauseOf(bar)),
  });
  const compaction = (bar: Bar): Flag => ({ x: middleOf(bar), text: t("compacted or reset") });
  const change = ({ column, left }: Bar): Flag => ({ x: Math.round(left), text: data.changes[column] });
  const pause = (bar: Bar): Flag => ({ x: bar.left, text: t("{0} pause", pauseOf(bar)) });
  const longestPause = barsWith(drawing, Event.pause)
    .sort((a, b) => data.pauseMs[b.column] - data.pauseMs[a.column])
    .slice(0, 1)
    .filter(({ column }) => !(data.events[column] & Event.round));

  // Most important first, each with how many of its kind are named.
  const raised: [Flag[], number][] = [
    [raise(barsWith(drawing, Event.round).map(pruning), drawPruning), 3],
    [raise(barsWith(drawing, Event.compaction).map(compaction), drawCompaction), 1],
    [raise(bars.filter(({ column }) => data.changes[column]).map(change), drawChange), 2],
    [raise(longestPause.map(pause), drawPause), 1],
  ];
  for (const x of taken) labels.reserve({ left: x - HALF_WIDTH, right: x + HALF_WIDTH, top: 0, bottom: EVENTS_HEIGHT });
  for (const [flags, most] of raised) {
    let named = 0;
    for (const { x, text } of flags) {
      const after = { x: x + HALF_WIDTH + 1, y: Y, align: "left" } as const;
      const before = { x: x - HALF_WIDTH - 1, y: Y, align: "right" } as const;
      if (labels.place(text, [after, before]) && ++named === most) break;
    }
  }
}

function drawTick({ context }: Drawing, x: number): void {
  context.fillRect(Math.round(x), EVENTS_HEIGHT - 3, 1, 3);
}

function fillShape(context: CanvasRenderingContext2D, ...corners: [x: number, y: number][]): void {
  context.beginPath();
  for (const [x, y] of corners) context.lineTo(x, y);
  context.fill();
}

function drawPruning({ context, colors }: Drawing, x: number): void {
  context.fillStyle = colors.round;
  fillShape(context, [x - 4.5, Y - 4], [x + 4.5, Y - 4], [x, Y + 4]);
}

function drawCompaction({ context, colors }: Drawing, x: number): void {
  context.fillStyle = context.strokeStyle = colors.muted;
  context.lineWidth = 1.5;
  context.beginPath();
  context.arc(x, Y, 3.5, 0, 2 * Math.PI);
  context.stroke();
}

function drawChange({ context, colors, geometry }: Drawing, x: number): void {
  context.fillStyle = colors.muted;
  fillShape(context, [x - 1, Y - 5], [x + 5, Y - 1], [x - 1, Y + 3]);
  // The pole is faint, so that it is not taken for the selected request.
  context.globalAlpha = 0.5;
  context.fillRect(x - 1, Y, 1, geometry.plotBottom - Y);
  context.globalAlpha = 1;
}

function drawPause({ context, colors }: Drawing, x: number): void {
  context.fillStyle = colors.muted;
  for (const offset of [-3, 1]) context.fillRect(Math.round(x) + offset, Y - 4, 2, 8);
}
