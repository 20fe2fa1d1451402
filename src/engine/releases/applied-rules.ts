import type { Setup } from "../types";
import type { Rules } from "./rules";

/**
 * OpenClaw cuts large results and removes old images in every mode. An SDK's agent has neither of its own, so with
 * pruning off its messages are left whole.
 */
export const leavesWhole = ({ host, settings }: Setup): boolean => host?.repairs === false && settings.mode === "off";

/** The release's rules, less those that do not reach a setup's messages. A cap that the agent set itself still holds. */
export function appliedRules(setup: Setup): Rules {
  const { rules, settings } = setup;
  if (!leavesWhole(setup)) return rules;
  const capped: Rules = { ...rules, cleanupAt: "never", guard: "none", guardBlanks: "never" };
  return settings.toolResultMaxChars === null ? { ...capped, truncation: "none", cutsLastOneRun: false } : capped;
}
