import type { ModelTraits } from "../releases/traits";
import type { Setup, Verdict } from "../types";
import { fullness } from "./round";

/**
 * The first reason why no round is attempted before a request, or null if one is. `provenOn` is the record's word on
 * the mode, `tail` is -1 while the history has too few assistant messages, and `size` is OpenClaw's estimate.
 */
export function skipReason(
  { rules, settings }: Setup,
  { eligible, onServer, window }: ModelTraits,
  provenOn: boolean | null,
  idleMs: number | null,
  tail: number,
  size: number,
): Verdict | null {
  if (!eligible && !provenOn) return "ineligible-route";
  if (!(provenOn ?? settings.mode === "cache-ttl")) return "mode-off";
  if (!rules.prunes) return "inert-release";
  if (onServer) return "server-side";
  if (settings.ttlMs <= 0) return "ttl-zero";
  if (idleMs === null) return "no-clock";
  if (idleMs < settings.ttlMs) return "within-ttl";
  if (tail < 0) return "too-few-assistants";
  if (fullness(size, window) < settings.softTrimRatio) return "below-threshold";
  return null;
}
