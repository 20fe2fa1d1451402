import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactElement, type ReactNode } from "react";
import type { Page } from "../../src/inspection/protocol";
import "./virtual-list.css";

const ROW_HEIGHT = 22;
const PAGE = 16;

export const FIRST_PAGE: Page = { offset: 0, count: 3 * PAGE };

interface Props<Row> {
  label: string;
  /** The rows that are at hand, of `total` in all. */
  loaded: { total: number; offset: number; rows: Row[] };
  onNeed(page: Page): void;
  isSelected(row: Row): boolean;
  onSelect(row: Row): void;
  /** A row to bring into view when this changes. */
  reveal?: number | null;
  children(row: Row): ReactNode;
}

/** Draws only the rows in view, and asks for them a page at a time. */
export function VirtualList<Row>({
  label,
  loaded,
  onNeed,
  isSelected,
  onSelect,
  reveal = null,
  children,
}: Props<Row>): ReactElement {
  const { total, offset, rows } = loaded;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  /** A row that the keyboard has reached but that has yet to arrive. */
  const [awaited, setAwaited] = useState<number | null>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- this component is not compiled
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const items = virtualizer.getVirtualItems();
  const neededFrom = Math.max(0, Math.floor((items[0]?.index ?? 0) / PAGE) - 1) * PAGE;
  const neededCount = (Math.ceil(items.length / PAGE) + 2) * PAGE;
  useEffect(
    () => onNeed({ offset: neededFrom, count: Math.max(FIRST_PAGE.count, neededCount) }),
    [onNeed, neededFrom, neededCount],
  );

  useEffect(() => {
    const { startIndex = 0, endIndex = -1 } = virtualizer.range ?? {};
    if (reveal !== null && (reveal < startIndex || reveal > endIndex))
      virtualizer.scrollToIndex(reveal, { align: "center" });
  }, [virtualizer, reveal]);

  const arrived = awaited === null ? undefined : rows[awaited - offset];
  useEffect(() => {
    if (arrived === undefined) return;
    setAwaited(null);
    onSelect(arrived);
  }, [arrived, onSelect]);

  const found = rows.findIndex(isSelected);
  const selected = awaited ?? (found < 0 ? -1 : offset + found);

  function handleKey(event: KeyboardEvent): void {
    const page = Math.floor(scroller.current!.clientHeight / ROW_HEIGHT);
    const from = selected < 0 ? (items[0]?.index ?? 0) - 1 : selected;
    const target = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + page,
      PageUp: from - page,
      Home: 0,
      End: total - 1,
    }[event.key];
    if (target === undefined || total === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(total - 1, target));
    virtualizer.scrollToIndex(index);
    setAwaited(index);
  }

  const isDrawn = items.some(({ index }) => index === selected);
  return (
    <div
      ref={scroller}
      className="virtual-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={isDrawn ? `${id}-${selected}` : undefined}
      tabIndex={0}
      onKeyDown={handleKey}
    >
      <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row: Row | undefined = rows[index - offset];
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              className="list-row"
              role="option"
              aria-selected={index === selected}
              aria-setsize={total}
              aria-posinset={index + 1}
              style={{ top: start }}
              onClick={() => row && onSelect(row)}
            >
              {row ? children(row) : <span className="muted">…</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
