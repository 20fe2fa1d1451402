import type { Settings } from "../settings";
import type { ServerSide } from "../types";
import { toolFilter } from "./tool-filter";

/** The newest tool uses that Anthropic's server is told to keep. */
export const KEPT_TOOL_USES = 3;

const MIN_TRIGGER_TOKENS = 50_000;
const MIN_CLEARED_TOKENS = 12_500;

export type ServerRequest = Omit<ServerSide, "clearableResults" | "clearableChars">;

const inputTokens = (value: number): { type: string; value: number } => ({ type: "input_tokens", value });

/** The parameter and beta headers that ask Anthropic's server to clear old results. */
export function serverRequest(
  window: number,
  settings: Settings,
  toolNames: Iterable<string>,
  compacts: boolean,
): ServerRequest {
  const refuses = toolFilter(settings.tools);
  const denied = settings.tools.deny.map((name) => name.trim()).filter((name) => name && !name.includes("*"));
  const triggerTokens = Math.max(MIN_TRIGGER_TOKENS, Math.floor(0.3 * window));
  const clearAtLeastTokens = Math.max(MIN_CLEARED_TOKENS, Math.floor(0.05 * window));
  const betas = ["context-management-2025-06-27"];
  const edits: Record<string, unknown>[] = [
    {
      type: "clear_tool_uses_20250919",
      trigger: inputTokens(triggerTokens),
      keep: { type: "tool_uses", value: KEPT_TOOL_USES },
      clear_at_least: inputTokens(clearAtLeastTokens),
      exclude_tools: [...new Set([...[...toolNames].filter(refuses), ...denied])].sort(),
      clear_tool_inputs: false,
    },
  ];
  const threshold = settings.serverCompaction?.threshold ?? Math.floor(0.7 * window);
  const compactTokens = compacts ? Math.max(MIN_TRIGGER_TOKENS, threshold) : null;
  if (compactTokens) {
    edits.push({ type: "compact_20260112", trigger: inputTokens(compactTokens) });
    betas.push("compact-2026-01-12");
  }
  return { contextManagement: { edits }, betas, triggerTokens, clearAtLeastTokens, compactTokens };
}
