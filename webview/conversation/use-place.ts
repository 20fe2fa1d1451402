// Decides which part of the conversation to ask for, and where to scroll when it arrives.
import { useCallback, useEffect, useLayoutEffect, useRef, useState, type RefObject } from "react";
import type { Conversation } from "../../src/inspection/answers";
import type { Around } from "../../src/inspection/protocol";
import { placeBeingRead } from "../state/reading";
import { getState, setState, useStore } from "../state/store";
import { needsMore, Scroller, type Sight } from "./scroller";

/** The line is followed while it is on the screen, unless a row there is open: then that is being read. */
function aroundFor(sight: Sight, shown: Conversation, now: Around): Around {
  // In a short filtered list the line is on the screen wherever one reads.
  const canFollow = !shown.query && (now === "line" || getState().filter === null);
  if (sight.line === "in" && !sight.hasOpenRow && canFollow) return "line";
  if (now !== "line" && !needsMore(sight, shown)) return now;
  const isDrawn = sight.last >= shown.offset && sight.first < shown.offset + shown.items.length;
  const middle = shown.items[((sight.first + sight.last) >> 1) - shown.offset];
  return isDrawn && middle ? { entry: middle.entry } : { place: sight.first };
}

function noteReading({ first, last }: Sight, { items, offset }: Conversation): void {
  const seen = items.slice(Math.max(0, first - offset), Math.max(0, last - offset + 1));
  const requests = seen.flatMap(({ request }) => request ?? []);
  const [from, to] = [Math.min(...requests), Math.max(...requests)];
  const { reading, topEntry } = getState();
  if (seen.length > 0 && seen[0].entry !== topEntry) setState({ topEntry: seen[0].entry });
  if (requests.length > 0 && (reading?.[0] !== from || reading[1] !== to)) setState({ reading: [from, to] });
}

/** Returns where the line is, seen from the screen. `isCurrent`: `shown` answers what the store now asks. */
export function usePlace(feed: RefObject<HTMLElement | null>, shown: Conversation, isCurrent: boolean): Sight["line"] {
  const jump = useStore((state) => state.jump);
  const [line, setLine] = useState<Sight["line"]>("in");
  const scroller = useRef<Scroller>(null);
  const latest = useRef({ shown, jump: NaN, request: NaN, total: NaN });

  const look = useCallback((isByUser: boolean): void => {
    const { shown, jump } = latest.current;
    const sight = scroller.current!.look(shown);
    setLine(sight.line);
    noteReading(sight, shown);
    const { around, jump: wanted } = getState();
    if (wanted !== jump || (!isByUser && around === "line" && !needsMore(sight, shown))) return;
    const next = aroundFor(sight, shown, around);
    if (JSON.stringify(next) !== JSON.stringify(around)) setState({ around: next });
  }, []);

  useLayoutEffect(() => {
    const own = (scroller.current ??= new Scroller(feed.current!));
    const before = latest.current;
    const { around, follow } = getState();
    const request = shown.line?.request ?? -1;
    const isHeld = before.shown === shown || own.hold();
    latest.current = isCurrent ? { shown, jump, request, total: shown.total } : { ...before, shown };
    const isJump = isCurrent && jump !== before.jump;
    if (around !== "line") {
      if (isJump || (!isHeld && isCurrent)) own.show(around, shown);
    } else if (isJump || !isHeld || request !== before.request || (follow && shown.total !== before.total)) {
      // The last reply is where a conversation ends, however long it is.
      if (shown.isLastRequest || !shown.line) own.showEnd();
      else own.showLine();
    } else if (before.shown !== shown && shown.total === before.total) own.holdEnd();
    look(false);
  }, [feed, shown, isCurrent, jump, look]);

  useEffect(() => {
    const element = feed.current!;
    const scrolled = (): void => void (scroller.current!.hasMoved && look(true));
    const observer = new ResizeObserver(() => {
      if (getState().around === "line") scroller.current!.holdEnd();
      look(false);
    });
    observer.observe(element);
    observer.observe(element.firstElementChild!);
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    element.addEventListener("scroll", scrolled, options);
    element.addEventListener("pointerdown", ({ target }) => scroller.current!.setDragged(target === element), options);
    window.addEventListener("pointerup", () => scroller.current!.setDragged(false), options);
    return () => {
      observer.disconnect();
      listening.abort();
      setState({ reading: null, around: placeBeingRead(), topEntry: null });
    };
  }, [feed, look]);

  return line;
}
