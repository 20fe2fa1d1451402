import type { ToolTotal } from "../../analysis/cost/composition";
import { toolFilter, type Settings } from "../../engine";
import type { ToolChoice } from "../answers";

/** The session's tools, each with what the two lists say of it apart from its own name under `deny`. */
export function toolChoices(totals: ToolTotal[], { allow, deny }: Settings["tools"]): ToolChoice[] {
  const byAllow = toolFilter({ allow, deny: [] });
  const byPattern = toolFilter({ allow: [], deny: deny.filter((name) => name.includes("*")) });
  return totals.map(({ tool, share, storedTokens }) => ({
    name: tool,
    share,
    tokens: storedTokens,
    isAllowed: !byAllow(tool),
    isDeniedByPattern: Boolean(byPattern(tool)),
  }));
}
