// Keeps the place being read still while the rows around it are replaced or change their height.
import type { Conversation } from "../../src/inspection/answers";
import type { Around } from "../../src/inspection/protocol";
import { firstIndex } from "../../src/util/first-index";

/** Rows that are not drawn count as this high. Browsers cannot scroll through much more than the second figure. */
const ROW_HEIGHT = 40;
const MOST_HEIGHT = 20_000_000;
/** More rows are asked for when fewer than this many are left beyond the screen. */
const SPARE_ROWS = 8;
const ROOM_ABOVE_ENTRY = 48;
const ROOM_AROUND_LINE = 56;

export const rowHeightIn = (total: number): number => Math.min(ROW_HEIGHT, MOST_HEIGHT / (total || 1));

/** What is on the screen. Places count within the whole list. */
export interface Sight {
  first: number;
  last: number;
  line: "above" | "in" | "below";
  hasOpenRow: boolean;
}

export class Scroller {
  /** Rows on the screen, with their distance from its top. The first that is still drawn is held there. */
  private held: { entry: string; top: number }[] = [];
  private isAtEnd = false;
  private knownTop = 0;
  private knownWidth = 0;

  constructor(private readonly feed: HTMLElement) {}

  private get rows(): HTMLElement[] {
    return [...this.feed.querySelectorAll<HTMLElement>("[data-entry]")];
  }

  private get line(): HTMLElement | null {
    return this.feed.querySelector("[data-line]");
  }

  private topOf(element: Element): number {
    return element.getBoundingClientRect().top - this.feed.getBoundingClientRect().top;
  }

  private isOnScreen(element: Element): boolean {
    const top = this.topOf(element);
    return top < this.feed.clientHeight && top + element.clientHeight > 0;
  }

  private scrollBy(pixels: number): void {
    // Setting the position stops a smooth scroll, and the browser's own anchoring has mostly done the work.
    if (Math.abs(pixels) >= 1) this.feed.scrollTop += pixels;
  }

  /** Whether the user has scrolled since the place was last noted. At a new width it is the browser that scrolls. */
  get hasMoved(): boolean {
    return this.feed.clientWidth === this.knownWidth && Math.abs(this.feed.scrollTop - this.knownTop) >= 1;
  }

  /** Notes the place, and says what is on the screen. */
  look({ offset, items, total, lineAt }: Conversation): Sight {
    const { feed, rows, line } = this;
    const { top, bottom } = feed.getBoundingClientRect();
    const shown = rows.slice(
      firstIndex(rows.length, (place) => rows[place].getBoundingClientRect().bottom > top),
      firstIndex(rows.length, (place) => rows[place].getBoundingClientRect().top >= bottom),
    );
    // A row that is open is the one being read, even before its text has come.
    const open = shown.filter((row) => row.querySelector('[aria-expanded="true"]'));
    this.held = [...open, ...shown].map((row) => ({ entry: row.dataset.entry!, top: this.topOf(row) }));
    this.knownTop = feed.scrollTop;
    this.knownWidth = feed.clientWidth;
    this.isAtEnd = feed.scrollTop > 0 && feed.scrollTop + feed.clientHeight >= feed.scrollHeight - 2;
    let [first, last] = [shown[0], shown.at(-1)].map((row) => offset + rows.indexOf(row!));
    if (shown.length === 0) {
      const isAbove = rows.length === 0 || this.topOf(rows[0]) > 0;
      const [from, to] = isAbove ? [0, offset] : [offset + items.length, total];
      const gap = feed.querySelectorAll(".undrawn")[isAbove ? 0 : 1];
      const share = ((isAbove ? 0 : feed.clientHeight) - this.topOf(gap)) / (gap.clientHeight || 1);
      first = last = Math.max(from, Math.min(to - 1, Math.floor(from + share * (to - from))));
    }
    const isLineAbove = line ? this.topOf(line) < 0 : lineAt <= first;
    return {
      first,
      last,
      line: line && this.isOnScreen(line) ? "in" : isLineAbove ? "above" : "below",
      hasOpenRow: open.length > 0,
    };
  }

  /** Puts the rows back where they were. Returns false if none of them is drawn any more. */
  hold(): boolean {
    for (const { entry, top } of this.held) {
      const row = this.feed.querySelector(`[data-entry="${entry}"]`);
      if (!row) continue;
      this.scrollBy(this.topOf(row) - top);
      return true;
    }
    return false;
  }

  /** The browser drops a move of the scroll bar's thumb if the height has changed, so that stays while it is held. */
  setDragged(isDragged: boolean): void {
    const list = this.feed.firstElementChild as HTMLElement;
    if (isDragged === list.classList.contains("dragged")) return;
    list.style.minHeight = isDragged ? `${list.getBoundingClientRect().height}px` : "";
    list.classList.toggle("dragged", isDragged);
    this.hold();
  }

  /** After a change of size, the end of the conversation stays in view if it was. */
  holdEnd(): void {
    if (this.isAtEnd) this.showEnd();
  }

  showEnd(): void {
    this.feed.scrollTop = this.feed.scrollHeight;
  }

  /** Scrolls as little as will show the line with some of what it saw and of its reply, or else to the middle. */
  showLine(): void {
    const { line, feed } = this;
    if (!line) return;
    const [top, height] = [this.topOf(line), line.offsetHeight];
    const room = Math.max(0, Math.min(ROOM_AROUND_LINE, (feed.clientHeight - height) / 2));
    const lowest = Math.max(room, feed.clientHeight - height - room);
    const isNear = top > -feed.clientHeight / 2 && top < 1.5 * feed.clientHeight;
    this.scrollBy(top - (isNear ? Math.max(room, Math.min(top, lowest)) : Math.max(room, 0.7 * lowest)));
  }

  /** Shows an entry, or the next one in the list, or a place. */
  show(around: Exclude<Around, "line">, { offset }: Conversation): void {
    const { rows } = this;
    const row =
      "place" in around ? rows[around.place - offset] : rows.find((each) => Number(each.dataset.entry) >= around.entry);
    if (!row) this.showEnd();
    else this.scrollBy("place" in around ? this.topOf(row.parentElement!) : this.topOf(row) - ROOM_ABOVE_ENTRY);
  }
}

/** Whether the rows at hand are about to run out, in a direction in which there are more. */
export function needsMore({ first, last }: Sight, { offset, items, total }: Conversation): boolean {
  const end = offset + items.length;
  return (offset > 0 && first < offset + SPARE_ROWS) || (end < total && last >= end - SPARE_ROWS);
}
