import { useSyncExternalStore } from "react";
import type { RequestDetail } from "../../src/inspection/answers";
import type {
  Axis,
  Glimpse,
  RequestOrder,
  Around,
  Filter,
  SettingInputs,
  Status,
  ViewParams,
} from "../../src/inspection/protocol";
import type { Scope } from "./corrections";
import { save } from "./host";

export type Tab = "conversation" | "window" | "findings" | "advice" | "compactions" | "requests";
export type Range = [from: number, to: number];

/** What survives reloading the window. It holds no transcript text. */
export interface Kept {
  session: string;
  /** Null is the newest request. */
  request: number | null;
  follow: boolean;
  set: SettingInputs;
  branch: number | null;
  axis: Axis;
  range: Range | null;
  tab: Tab;
  /** The tabs take the room of the summary and the timeline. */
  expanded: boolean;
  around: Around;
  /** The entries whose rows are open, the latest last. */
  opened: number[];
  lineOpen: boolean;
  filter: Filter | null;
  settingsOpen: boolean;
  requestOrder: RequestOrder;
}

export interface State extends Kept {
  status: Status | null;
  glimpse: Glimpse | null;
  fileName: string;
  language: string;
  assume: SettingInputs;
  /** Grows when the conversation is to scroll to `around`. */
  jump: number;
  /** The first entry on the screen. */
  topEntry: number | null;
  /** While the search is open: its text, whether its hits take the conversation's place, and where to return. */
  search: { text: string; listsHits: boolean; from: Around } | null;
  /** The entry that was opened last, and a text to mark in it. It is new until the page has scrolled to it. */
  sought: { entry: number; text: string; isNew: boolean } | null;
  /** The assumption to focus, while their panel is open. */
  assumption: string | null;
  /** The requests that the panel corrects. Null is all so far. */
  scope: Scope | null;
  /** The request on screen, which can lag behind `request`, and the timeline's extent. */
  detail: RequestDetail | null;
  extent: Range | null;
  /** The first and last request whose part of the conversation is on screen. */
  reading: Range | null;
  problem: string | null;
}

const FORMAT = 2;

export const FRESH: Kept = {
  session: "",
  request: null,
  follow: false,
  set: {},
  branch: null,
  axis: "request",
  range: null,
  tab: "conversation",
  expanded: false,
  around: "line",
  opened: [],
  lineOpen: false,
  filter: null,
  settingsOpen: false,
  requestOrder: "first",
};
const KEPT_KEYS = Object.keys(FRESH) as (keyof Kept)[];

let state: State = {
  ...FRESH,
  status: null,
  glimpse: null,
  fileName: "",
  language: "en",
  assume: {},
  jump: 0,
  topEntry: null,
  search: null,
  sought: null,
  assumption: null,
  scope: null,
  detail: null,
  extent: null,
  reading: null,
  problem: null,
};
const listeners = new Set<() => void>();

export const getState = (): State => state;

/** Takes back what an earlier load of the page saved. Call it before anything is drawn. */
export function restore(saved: unknown): void {
  const { format, kept } = (saved ?? {}) as { format?: number; kept?: Kept };
  if (format === FORMAT) state = { ...state, ...kept };
}

export function setState(changes: Partial<State>): void {
  const before = state;
  state = { ...state, ...changes };
  if (KEPT_KEYS.some((key) => state[key] !== before[key])) {
    save({ format: FORMAT, kept: Object.fromEntries(KEPT_KEYS.map((key) => [key, state[key]])) });
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Re-renders when the picked value changes, so pick something that keeps its identity. */
export function useStore<T>(pick: (state: State) => T): T {
  return useSyncExternalStore(subscribe, () => pick(state));
}

/** The text whose hits are listed, or empty. */
export const queryOf = ({ search }: State): string => (search?.listsHits ? search.text.trim() : "");

export const viewParamsOf = ({ assume, set, branch }: State = state): ViewParams => ({ assume, set, branch });
