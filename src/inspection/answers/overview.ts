import type { Pruner } from "../../analysis/pruning";
import type { Key } from "../../config/keys";
import type { Source } from "../../config/types";
import type { Standing } from "../../past/types";
import type { Brief } from "../../wording/brief";
import type { SettingInputs } from "../params";

export interface Overview {
  title: string;
  /** Null where the title names it, or nothing does. */
  agent: string | null;
  startedAt: number | null;
  models: string[];
  requests: number;
  turns: number;
  rounds: number;
  compactions: number;
  /** Did pruning run, what did it cost, and what went on cache misses. */
  pruning: string;
  cost: string[];
  /** The same in short. Null without requests. */
  briefs: { pruning: Brief; cost: Brief; conditions: string } | null;
  dearestRequest: number | null;
  /** The worst miss of the cause that cost most. */
  worstMiss: number | null;
  notices: string[];
  /** Assumptions that the record contradicts. */
  contradictions: { sentence: string; assume: SettingInputs | null }[];
  roundsDisagree: boolean;
  /** Otherwise pi or Claude Code ran it, and OpenClaw's release and settings are only a what-if. */
  isOpenClaws: boolean;
  /** OpenClaw's rules held for it, whether OpenClaw or the library applied them. */
  followsRules: boolean;
  /** The latest stretches, of `stretchCount`, and the one of all that is least sure. */
  stretches: StretchRow[];
  stretchCount: number;
  leastSure: StretchRow;
  /** Why corrections are not in force, by their keys. */
  refusedCorrections: Record<string, string>;
  /** What the last run is taken to have run with, with `release`, `route` and `window`; then the same keys as previewed. */
  assumed: Field[];
  settings: Field[];
  /** The keys whose value changed along the session, and those that can do nothing in it. */
  varyingKeys: string[];
  idleKeys: string[];
  releases: { version: string; basis: string }[];
  configFile: string | null;
  /** How tokens and prices were arrived at. */
  method: string[];
  tools: ToolChoice[];
  /** Pauses from the longest down, with near equals left out; the ttl in force, and how many pauses reach it. */
  pauses: number[];
  ttlMs: number;
  longPauses: number;
  /** Who prunes under the settings shown. */
  pruner: Pruner;
  /** A preview to offer where pruning never ran. */
  tryPruning: SettingInputs | null;
  effect: PreviewEffect | null;
  branches: { leaf: number; label: string }[];
  /** Where the chosen branch ends now; null if none is chosen, or it is gone. */
  branch: number | null;
  sessions: { id: string; label: string; updatedAt: number }[];
}

export interface ToolChoice {
  name: string;
  share: number;
  tokens: number;
  /** Whether `tools.allow` lets it be pruned, and whether a wildcard in `tools.deny` forbids that. */
  isAllowed: boolean;
  isDeniedByPattern: boolean;
}

/** Consecutive requests with the same conditions. A value that the record only brackets is worded as a range. */
export interface StretchRow {
  /** Request indexes: from the first up to, but without, `until`. */
  from: number;
  until: number;
  release: string;
  route: string;
  /** Nothing shows the route, whatever the standing. */
  isRouteGuessed: boolean;
  window: string;
  /** Null where pruning was off. */
  ttl: string | null;
  /** What sets it off from the stretch before, if anything. */
  changes: string;
  standing: Standing;
  isSearching: boolean;
  /** The standing in a word or three, and as a sentence. */
  label: string;
  sentence: string;
}

export interface Field extends Pick<Key, "name" | "group" | "type" | "choices"> {
  label: string;
  help: string;
  /** What to call each choice, where the page has no words for them. */
  choiceLabels?: string[];
  /** As the user would type it. */
  value: string;
  source: Source;
  reason: string | null;
  /** Why the typed value is not in use. */
  error: string | null;
}

export interface PreviewEffect {
  tokensSaved: number;
  saving: number | null;
  changesNothing: boolean;
  /** The request whose prompt changes most. */
  request: number | null;
  sentences: string[];
  /** Settings that will not do what they seem to. */
  warnings: string[];
  /** Whether any of it belongs in openclaw.json, and whether any is a comparison that OpenClaw lacks. */
  isConfig: boolean;
  isComparison: boolean;
}
