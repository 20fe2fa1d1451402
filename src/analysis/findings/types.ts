import type { PartChange } from "../cache/preambles";
import type { RefillSource } from "../compaction/recorded";
import type { Clues, MissCause } from "../model";

/** What findings are ranked by, and where to look. */
export interface Weight {
  /** "high": content or a large part of the bill was lost. */
  severity: "high" | "medium" | "low";
  request: number | null;
  dollars: number | null;
}

/** A finding holds figures and the names of tools and workspace files, and never message text, paths or chat ids. Shares run from 0 to 1. */
export type Finding = Weight &
  (
    | (CacheLoss & { count: number; lostTokens: number })
    | { kind: "costly-rounds"; count: number }
    | { kind: "keep-warm-pings"; count: number }
    | { kind: "long-writes-underpriced"; recordedCost: number }
    | { kind: "prices-in-wrong-unit"; isTooLow: boolean; likelyCost: number }
    | { kind: "prompt-cut-by-server"; count: number; tokens: number; growthTokens: number }
    | { kind: "compacted-twice"; count: number; droppedMessages: number }
    | { kind: "context-overflow"; count: number }
    | { kind: ContentLoss; count: number; firstTool: string }
    | { kind: "read-again"; count: number; isLowerBound: boolean; tool: string }
    | { kind: "call-loop"; count: number; isLowerBound: boolean; tool: string }
    | { kind: "markers-missing"; runs: number; isOtherRuntime: boolean }
    | { kind: "inert-release"; fullness: number }
    | { kind: "estimate-falls-short"; fullness: number; openClawTokens: number; softTrimRatio: number }
    | { kind: "ttl-holds-back"; fullness: number; ttlMs: number }
    | { kind: "ttl-below-cache"; ttlMs: number; lifetimeMs: number }
    | { kind: "results-fill-window"; fullness: number; resultShare: number; tool: string; toolTokens: number }
    | { kind: "large-overhead"; tokens: number; windowShare: number }
    | { kind: "workspace-file-cut"; count: number; name: string; chars: number; uncutChars: number }
    | { kind: "images-resent"; count: number; promptShare: number }
    | { kind: "compaction-freed-nothing"; count: number; tokensBefore: number; tokensAfter: number }
    | { kind: "repeated-compactions"; count: number; shortestGapMs: number; refill: LargestRefill | null }
  );

export type FindingOf<Kind extends Finding["kind"]> = Finding & { kind: Kind };

/** The ways in which requests pay for tokens that the cache could have supplied. */
export type CacheLoss =
  | { kind: "misses"; cause: MissCause; parts: PartChange[]; clues: (Clues & { count: number }) | null }
  | { kind: "flat-cache-reads"; readTokens: number; promptTokens: number }
  | { kind: "no-caching"; isAutomatic: boolean }
  | { kind: "heartbeat-misses" };

/** The ways in which size limits take a tool result from the model. */
export type ContentLoss = "result-never-seen" | "result-cut-unseen" | "results-over-budget";

export interface LargestRefill {
  source: RefillSource;
  /** What all sources added together. */
  totalTokens: number;
}

/** A warning about the settings, which the analysis ranks without looking into it. */
export type SettingFinding<Warning> = Weight & { kind: "setting"; warning: Warning };
