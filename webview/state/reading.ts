// What moves the conversation: the selected request, the filter, the search and links to an entry.
import type { Around, Filter } from "../../src/inspection/protocol";
import { getState, queryOf, setState, type State } from "./store";

const MOST_OPENED = 50;

const jumpTo = (around: Around): Partial<State> => ({ around, jump: getState().jump + 1 });

/** The place being read, in terms that hold in any list of entries. */
export function placeBeingRead({ around, topEntry } = getState()): Around {
  return around === "line" || topEntry === null ? around : { entry: topEntry };
}

/** Selects a request, and leaves the conversation where it is unless it is following the line. */
export const step = (request: number): void => setState({ request, follow: false });

export const showLine = (): void => setState(jumpTo("line"));

/** Selects a request and goes to it. A list of hits stays, and its marks change. */
export function select(request: number): void {
  const state = getState();
  const tab = state.tab === "window" || state.tab === "requests" ? state.tab : "conversation";
  setState({ request, follow: false, tab, ...(!queryOf(state) && jumpTo("line")) });
}

export function filterBy(filter: Filter | null): void {
  const around = placeBeingRead();
  setState({ filter, ...(around === "line" ? jumpTo(around) : { around }) });
}

const withOpen = (entry: number): number[] =>
  [...getState().opened.filter((other) => other !== entry), entry].slice(-MOST_OPENED);

export function toggleEntry(entry: number): void {
  const { opened, around } = getState();
  if (opened.includes(entry)) setState({ opened: opened.filter((other) => other !== entry) });
  else
    setState({
      opened: withOpen(entry),
      sought: { entry, text: "", isNew: true },
      around: around === "line" ? { entry } : around,
    });
}

/** Opens an entry where it stands in the whole conversation, with a text marked in it. */
export function showEntry(entry: number, text = ""): void {
  const { search } = getState();
  setState({
    ...jumpTo({ entry }),
    tab: "conversation",
    filter: null,
    opened: withOpen(entry),
    sought: { entry, text, isNew: true },
    search: search && { ...search, listsHits: false },
  });
}

export function openSearch(): void {
  setState({ tab: "conversation", search: getState().search ?? { text: "", listsHits: false, from: "line" } });
}

export function searchFor(text: string): void {
  const state = getState();
  const from = queryOf(state) ? state.search!.from : placeBeingRead();
  setState({ search: { text, listsHits: true, from }, ...jumpTo(text.trim() ? { place: 0 } : from) });
}

/** Returns from the conversation to the hit that led there. */
export function showHits(): void {
  const { search, sought } = getState();
  setState({
    search: { ...search!, listsHits: true, from: placeBeingRead() },
    ...jumpTo({ entry: sought?.entry ?? 0 }),
  });
}

export function closeSearch(): void {
  const state = getState();
  setState({ search: null, ...(queryOf(state) && jumpTo(state.search!.from)) });
}
