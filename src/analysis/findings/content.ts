import type { Replay } from "../../engine";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import type { Finding } from "../model";

export type ResultChange = ReturnType<Replay["firstChanges"]>[number];

/** What is left of a result at this length is a notice, not content. */
const NOTICE_CHARS = 200;

const isGone = ({ entry, sentChars, state }: ResultChange): boolean =>
  state === "hard-cleared" ||
  state === "dropped" ||
  (sentChars <= NOTICE_CHARS && entry.facts!.textLength > 2 * NOTICE_CHARS);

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
    ...changeFinding("result-never-seen", "high", unseen, (count, tool) =>
      unseen.length === 1
        ? t("The model never saw a result of {0}: only a notice was sent in its place.", tool)
        : t(
            "The model never saw {0} tool results, the first from {1}: only a notice was sent in their place.",
            count,
            tool,
          ),
    ),
    ...changeFinding("result-cut-unseen", "medium", halved, (count, tool) =>
      halved.length === 1
        ? t("A size limit cut more than half of a result of {0} before the model first saw it.", tool)
        : t(
            "A size limit cut more than half of {0} tool results before the model first saw them, the first from {1}.",
            count,
            tool,
          ),
    ),
    ...changeFinding("results-over-budget", "medium", overBudget, (count, tool) =>
      overBudget.length === 1
        ? t(
            "An old result of {0} was cut by the limit on all results together, which applies even with pruning off.",
            tool,
          )
        : t(
            "{0} old tool results were cut by the limit on all results together, which applies even with pruning off.",
            count,
          ),
    ),
  ];
}

function changeFinding(
  id: string,
  severity: Finding["severity"],
  changes: readonly ResultChange[],
  describe: (count: string, firstTool: string) => string,
): Finding[] {
  if (changes.length === 0) return [];
  const { entry, request } = changes.reduce((first, change) => (change.request < first.request ? change : first));
  return [
    { id, severity, sentence: describe(formatCount(changes.length), entry.facts!.toolName), request, dollars: null },
  ];
}
