import type { State } from "../../engine";
import type { Role } from "../../transcript/message";
import type { RowFilter } from "../params";

export interface EntryRow {
  /** Null for a stand-in that OpenClaw makes up. */
  entry: number | null;
  role: Role;
  /** The tool's name, or the kind of message. */
  label: string;
  text: string;
  /** "absent": found by a search, but no part of this request. */
  state: State | "absent";
  isProtected: boolean;
  /** Against the request before. */
  change: "new" | "changed" | null;
  storedTokens: number;
  sentTokens: number;
  /** In a search: whether the model could read the match. */
  matchVisible: boolean | null;
}

export interface EntryRows {
  total: number;
  offset: number;
  rows: EntryRow[];
  counts: Record<RowFilter, number>;
  query: string;
  /** The share of the transcript searched so far; 1 when complete or without a query. */
  searched: number;
}

export interface Segment {
  /** "skipped" stands for text that is too long to show. */
  kind: "kept" | "cut" | "added" | "skipped";
  text: string;
}

export interface Side {
  segments: Segment[];
  chars: number;
  cutChars: number;
  /** A data URL, or null for an image that cannot be shown. */
  images: (string | null)[];
}

export interface EntryDetail {
  row: EntryRow;
  /** Its place in the request's history, or null. */
  position: number | null;
  line: number;
  /** The call that a result answers. */
  call: string | null;
  why: string[];
  /** Its state over the session. Long lists keep the changes nearest to this request. */
  changes: { request: number; sentence: string; current: boolean }[];
  stored: Side;
  /** Null when it is sent as stored. */
  sent: Side | null;
}
