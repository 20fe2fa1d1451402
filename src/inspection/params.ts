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

export const ROW_FILTERS = [
  "all",
  "results",
  "altered",
  "changed-here",
  "soft-trimmed",
  "hard-cleared",
  "image-replaced",
  "truncated",
  "protected",
  "dropped",
] as const;
export type RowFilter = (typeof ROW_FILTERS)[number];
export const ROW_ORDERS = ["oldest", "newest", "largest", "most-removed"] as const;
export type RowOrder = (typeof ROW_ORDERS)[number];
export const REQUEST_ORDERS = ["first", "dearest", "largest"] as const;
export type RequestOrder = (typeof REQUEST_ORDERS)[number];
export const AXES = ["request", "clock"] as const;
export type Axis = (typeof AXES)[number];

export interface Page {
  offset: number;
  count: number;
}
