import type { Kinds, ToolShare } from "../../analysis/cost/composition";
import type { Overhead } from "../../analysis/cost/overhead";
import type { Basis, TokenCounts } from "../../analysis/model";

export interface RequestRow {
  request: number;
  startedAt: number;
  pauseMs: number | null;
  promptTokens: number;
  basis: Basis;
  cacheRead: number | null;
  cacheWrite: number | null;
  cost: number | null;
  events: string[];
}

export interface Composition {
  kinds: Kinds;
  tools: ToolShare[];
  overhead: { of: Overhead["of"]; parts: { label: string; chars: number; tokens: number }[] } | null;
  session: { tool: string; calls: number; storedTokens: number; share: number; removedTokens: number }[];
  misses: { label: string; count: number; lostTokens: number; excessCost: number | null; request: number }[];
  hitRate: number | null;
  tokens: TokenCounts;
}

export interface Compactions {
  forecast: string[];
  total: number;
  recorded: { entry: number; number: number; request: number | null; sentences: string[] }[];
}

export interface CompactionDetail {
  summary: string;
  sentences: string[];
  lost: { text: string; entry: number }[];
}
