import { LEFT } from "./geometry";
import type { Theme } from "./theme";

/** Where a text may go: `x` is its left end, its middle or its right end, and `y` its middle. */
export interface Spot {
  x: number;
  y: number;
  align: "left" | "center" | "right";
  /** It lies within one fill, and so needs no backing. */
  isInside?: boolean;
}

interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

const HALF_HEIGHT = 6;
const PADDING = 2;
const SHIFTS = { left: 0, center: 0.5, right: 1 };

/** The texts on the canvas. Each goes where it is whole and covers no other, or is left out. */
export class Labels {
  private readonly taken: Box[] = [];
  private readonly placed: (Box & { text: string; isInside?: boolean })[] = [];

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly width: number,
  ) {}

  /** Keeps texts off a mark. */
  reserve(box: Box): void {
    this.taken.push(box);
  }

  /** Takes the first spot that is free, and says whether there was one. A centred text moves in from an edge. */
  place(text: string, spots: Spot[], leftmost = LEFT): boolean {
    const textWidth = this.context.measureText(text).width + 2 * PADDING;
    for (const { x, y, align, isInside } of spots) {
      const wanted = x - textWidth * SHIFTS[align];
      const left = align === "center" ? Math.max(leftmost, Math.min(wanted, this.width - textWidth)) : wanted;
      const box = { left, right: left + textWidth, top: y - HALF_HEIGHT, bottom: y + HALF_HEIGHT };
      if (left < leftmost || box.right > this.width || box.top < 0) continue;
      if (this.taken.some((other) => overlap(box, other))) continue;
      this.taken.push(box);
      this.placed.push({ ...box, text, isInside });
      return true;
    }
    return false;
  }

  /** Comes last, so that no bar or line runs through a text. */
  draw(colors: Theme["colors"]): void {
    const { context } = this;
    for (const { text, isInside, left, right, top, bottom } of this.placed) {
      context.globalAlpha = 0.75;
      context.fillStyle = colors.background;
      if (!isInside) context.fillRect(left, top, right - left, bottom - top);
      context.globalAlpha = 1;
      context.fillStyle = isInside ? colors.text : colors.muted;
      context.fillText(text, left + PADDING, top + HALF_HEIGHT);
    }
  }
}

const overlap = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
