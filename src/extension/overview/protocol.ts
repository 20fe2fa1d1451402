// What the overview's page and the extension host say to each other. Folders and sessions go by opaque keys.
import type { Focus, Grouping, Period } from "../../overview/types";

export const PRESETS = ["7d", "30d", "month", "lastMonth", "all"] as const;
export type Preset = (typeof PRESETS)[number];

/** Both are local days, as "2026-12-01", and both are included. */
export interface Dates {
  from: string;
  to: string;
}

export interface Selection {
  /** Null is the latest 30 days with activity, or all time if they hold it all. */
  period: Preset | Dates | null;
  agent: string | null;
}

export type ChartGrouping = Exclude<Grouping, "day">;

/** Narrows the selection to the sessions behind one figure. */
export interface Figure {
  group?: Focus["group"] | { by: "misses" };
  within?: Period;
}

/** A session, and the request in it that explains a figure. */
export interface Target {
  session: string;
  request: number | null;
}

export interface Statement {
  text: string;
  figure: Figure | null;
  target: Target | null;
}

export interface Series {
  key: string;
  label: string;
  cost: number | null;
  /** In the period before, if anything ran then. */
  before: number | null;
  /** One for each bar. */
  costs: number[];
}

export interface Chart {
  unit: "hour" | "day" | "week" | "month" | "year";
  bars: Period[];
  /** Only those that tell anything apart, but at least one. */
  groupings: { by: ChartGrouping; label: string; series: Series[] }[];
}

export interface Change {
  at: number;
  mark: string;
  title: string;
  verdict: string[];
  target: Target | null;
}

export interface Row extends Target {
  id: string;
  agent: string | null;
  lastActive: number;
  cost: number | null;
  missCost: number | null;
  finding: { text: string; request: number | null } | null;
}

export interface Report {
  /** What the selection came to. */
  period: Preset | Dates;
  agent: string | null;
  /** The days that it covers, and those that it is held against. Null if no call has a time. */
  dates: Dates | null;
  datesBefore: Dates | null;
  agents: string[];
  sessions: number;
  isAnalysed: boolean;
  answers: { id: string; amount: string; label: string; figure: Figure | null; details: Statement[] }[];
  /** Set if the cost differs from that of the period before. */
  trend: { isRise: boolean; before: number } | null;
  /** What explains the trend, largest first. */
  reasons: Statement[];
  caveats: string[];
  /** What could not be read. */
  problems: string[];
  chart: Chart | null;
  changes: Change[];
  rows: Row[];
}

export interface Option {
  id: string;
  title: string;
  saving: number;
  low: number;
  high: number;
  /** What it costs the model, in short and in full. */
  brief: string[];
  sentences: string[];
  snippet: string | null;
  target: Target | null;
  canPreview: boolean;
}

export interface Advice {
  /** Said where the options do not say it all. */
  lead: string[];
  options: Option[];
  offers: Option[];
  notes: string[];
}

export interface Questions {
  report(selection: Selection): Report;
  /** Null until the sessions are analysed, and where none has a cost. */
  advice(selection: Selection): Advice | null;
  sessions(params: Selection & { figure: Figure; count: number }): { rows: Row[]; total: number };
  /** Each one's title, or else its first prompt. */
  names(params: { sessions: string[] }): (string | null)[];
}

export type Question = {
  [Name in keyof Questions]: { name: Name; params: Parameters<Questions[Name]>[0] };
}[keyof Questions];

export type Action =
  /** Reads these folders, again if need be. With none that is known, it takes the first that has sessions. */
  | { name: "read"; folders: string[] }
  | { name: "cancel" | "addFolder" }
  /** With an option, that one is previewed. */
  | { name: "open"; target: Target; selection: Selection; option: string | null }
  | { name: "copyConfig"; selection: Selection; option: string }
  | { name: "copyMarkdown" | "exportCsv"; selection: Selection; by: ChartGrouping };

export type ToHost =
  { type: "ready" } | { type: "act"; action: Action } | { type: "ask"; id: number; question: Question };

export interface Folder {
  key: string;
  name: string;
  path: string;
  isChosen: boolean;
}

export interface Reading {
  phase: "reading" | "done" | "cancelled" | "failed";
  /** The progress, or why it failed. */
  text: string;
  /** From 0 to 1, if it is known. */
  share: number | null;
  folders: Folder[];
  /** Changes whenever the answers do. Null while there are none. */
  version: string | null;
}

/** What a row of the side bar asks the page to show. */
export interface Scope {
  folder: string;
  agent: string | null;
}

export type ToPage =
  | { type: "start"; language: string; bundle: Record<string, string> | null; scope: Scope | null }
  | { type: "scope"; scope: Scope }
  | { type: "reading"; reading: Reading }
  | { type: "answer"; id: number; reply: { value: unknown } | { refusal: string } };
