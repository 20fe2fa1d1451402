import type { Replay } from "../../engine";
import type { ContentLoss, Finding } from "./types";

export type ResultChange = ReturnType<Replay["firstChanges"]>[number];

/** What is left of a result at this length is a placeholder, not content. */
const PLACEHOLDER_CHARS = 200;

const isGone = ({ entry, sentChars, state }: ResultChange): boolean =>
  state === "hard-cleared" ||
  state === "dropped" ||
  (sentChars <= PLACEHOLDER_CHARS && entry.facts!.textLength > 2 * PLACEHOLDER_CHARS);

/** Results that size limits took from the model, which operators mistake for pruning or for broken tools. */
export function contentFindings(changes: readonly ResultChange[]): Finding[] {
  const unseen: ResultChange[] = [];
  const halved: ResultChange[] = [];
  const overBudget: ResultChange[] = [];
  for (const change of changes) {
    const { entry, request, firstSentAt, sentChars, cause } = change;
    if (request !== firstSentAt) {
      if (cause === "result-budget" || cause === "context-guard") overBudget.push(change);
    } else if (isGone(change)) unseen.push(change);
    else if (change.state === "truncated" && sentChars < entry.facts!.textLength / 2) halved.push(change);
  }
  return [
    ...changeFinding("result-never-seen", "high", unseen),
    ...changeFinding("result-cut-unseen", "medium", halved),
    ...changeFinding("results-over-budget", "medium", overBudget),
  ];
}

function changeFinding(kind: ContentLoss, severity: Finding["severity"], changes: readonly ResultChange[]): Finding[] {
  if (changes.length === 0) return [];
  const { entry, request } = changes.reduce((first, change) => (change.request < first.request ? change : first));
  return [{ kind, count: changes.length, firstTool: entry.facts!.toolName, severity, request, dollars: null }];
}
