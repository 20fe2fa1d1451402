import type { Move } from "../../src/inspection/answers";
import type { Destination, PageCommand, SettingInputs, Status } from "../../src/inspection/protocol";
import { cachedAnswer, fetchAnswer } from "./answer-cache";
import { act } from "./host";
import { openSearch, select, showLine, step } from "./reading";
import { FRESH, getState, setState, viewParamsOf, type Range } from "./store";

const ZOOM_STEP = 2;
const NARROWEST = { request: 5, clock: 2000 };

export function receiveStatus(status: Status, followNewest: boolean): void {
  const { session, status: before } = getState();
  if (status.phase !== "open") return setState({ status });
  const isOther = status.session !== session;
  const kept = isOther && { ...FRESH, session: status.session, follow: followNewest, search: null, detail: null };
  // While the user is typing a correction, the page is ahead of the host.
  const echoed = unconfirmed.findIndex((values) => sameValues(values, status.assume));
  const isAhead = !isOther && before?.phase === "open" && (echoed >= 0 || sameValues(before.assume, status.assume));
  unconfirmed = isAhead ? unconfirmed.slice(echoed + 1) : [];
  setState({ ...kept, status, assume: isAhead ? getState().assume : status.assume, problem: null });
  if (awaited) goTo(awaited);
}

/** The corrections that were sent to the host since the last one that a status has shown. */
let unconfirmed: SettingInputs[] = [];

/** A destination that came before the session was open. */
let awaited: Destination | null = null;

/** Shows the request as the link's figure counted it: among all branches, and with no other preview. */
export function goTo(destination: Destination): void {
  awaited = getState().status?.phase === "open" ? null : destination;
  if (awaited) return;
  const { request, set } = destination;
  setState({
    ...{ request, set, follow: false, branch: null, range: null, tab: "conversation", filter: null, search: null },
    settingsOpen: Object.keys(set).length > 0 || getState().settingsOpen,
  });
  showLine();
}

const sameValues = (a: SettingInputs, b: SettingInputs): boolean => JSON.stringify(a) === JSON.stringify(b);

/** These lead far, so the conversation goes along. A step leaves it where it is being read. */
const JUMPS: Move[] = ["firstRequest", "lastRequest", "nextRound", "nextMiss"];

let moving: Promise<void> | null = null;

/** A move starts from the selected request. If that one's detail is still on its way, moves queue up behind it. */
export function move(name: Move): void {
  const go = (detail: { moves: Record<Move, number | null> } | null | undefined): void => {
    const target = detail?.moves[name];
    if (target !== null && target !== undefined) (JUMPS.includes(name) ? select : step)(target);
  };
  const known = moving ? undefined : cachedAnswer("requestDetail", { request: getState().request });
  if (known) return go(known);
  const queued = (moving ?? Promise.resolve())
    .then(() => fetchAnswer("requestDetail", { request: getState().request }))
    .then(go, () => {})
    .finally(() => moving === queued && (moving = null));
  moving = queued;
}

/** Whoever starts a preview sees its settings and its effect. */
export const preview = (set: SettingInputs): void => setState({ set, settingsOpen: true });

export function closeSettings(): void {
  setState({ settingsOpen: false });
  document.getElementById("what-if")?.focus();
}

export function assume(values: SettingInputs): void {
  unconfirmed.push(values);
  setState({ assume: values });
  act({ name: "saveAssumptions", assume: values });
}

/** Shows a stretch of the timeline, kept inside the session. */
export function showRange(from: number, width: number): void {
  const { extent } = getState();
  if (!extent) return;
  const start = Math.max(extent[0], Math.min(from, extent[1] - width));
  setState({ range: width >= extent[1] - extent[0] ? null : [start, start + width] });
}

/** Zooms in by a factor, holding one place on the axis still: by default, the selected request. */
export function zoom(factor: number, around?: number): void {
  const { range, extent, axis } = getState();
  const shown: Range | null = range ?? extent;
  if (!shown) return;
  const width = shown[1] - shown[0];
  const anchor = Math.max(shown[0], Math.min(shown[1], around ?? selectedPlace() ?? shown[1]));
  const newWidth = Math.max(NARROWEST[axis], width / factor);
  showRange(anchor - ((anchor - shown[0]) / width) * newWidth, newWidth);
}

export function selectedPlace({ detail, axis } = getState()): number | undefined {
  return detail ? (axis === "clock" ? detail.startedAt : detail.position + 0.5) : undefined;
}

/** Focuses a control once the tab that holds it has been drawn. */
function focusSoon(id: string): void {
  requestAnimationFrame(() => document.getElementById(id)?.focus());
}

export function run(command: PageCommand): void {
  switch (command) {
    case "dearestRequest":
      return void fetchAnswer("overview", {}).then(
        ({ dearestRequest }) => dearestRequest !== null && select(dearestRequest),
        () => {},
      );
    case "zoomIn":
      return zoom(ZOOM_STEP);
    case "zoomOut":
      return zoom(1 / ZOOM_STEP);
    case "zoomToFit":
      return setState({ range: null });
    case "find":
      openSearch();
      return focusSoon("search");
    case "focusSettings":
      setState({ settingsOpen: true });
      return void requestAnimationFrame(() =>
        (document.getElementById("set-ttl") ?? document.getElementById("settings"))?.focus(),
      );
    case "clearPreview":
      return setState({ set: {} });
    case "copyConfig":
    case "applyConfig":
    case "copyReport":
    case "exportCsv":
      return act({ name: command, viewParams: viewParamsOf() });
    case "showDiff": {
      const { request, opened } = getState();
      return act({ name: command, viewParams: viewParamsOf(), request, entry: opened.at(-1) ?? null });
    }
    default:
      return move(command);
  }
}
