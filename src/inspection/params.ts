// The terms in which questions are asked, which some answers repeat.

/** Values by key, as the user typed them. */
export type SettingInputs = Record<string, string>;

/** What the user is looking at. Every question carries it, so the worker holds no state of the page. */
export interface ViewParams {
  assume: SettingInputs;
  set: SettingInputs;
  /** The leaf of the chosen branch, or null for every request. */
  branch: number | null;
}

/** "changed" is all the others together, apart from "protected". "previewed": a preview sends it differently. */
export const FILTERS = [
  "changed",
  "changed-here",
  "previewed",
  "soft-trimmed",
  "hard-cleared",
  "server-cleared",
  "image-replaced",
  "truncated",
  "dropped",
  "protected",
] as const;
export type Filter = (typeof FILTERS)[number];
/** The middle of the part of the conversation to show: the selected request, an entry, or a place in the list. */
export type Around = "line" | { entry: number } | { place: number };
export const REQUEST_ORDERS = ["first", "dearest", "largest"] as const;
export type RequestOrder = (typeof REQUEST_ORDERS)[number];
export const AXES = ["request", "clock"] as const;
export type Axis = (typeof AXES)[number];

export interface Page {
  offset: number;
  count: number;
}
