import type { History } from "../history/history";
import type { RememberCut, TotalLimit } from "../limits/budget";
import type { PromptBuilder } from "../prompt/builder";
import { BlankingGuard } from "./blanking";
import { ForgetfulBudget, RememberingBudget } from "./budgets";
import type { OpeningCuts } from "./opening-cuts";

/** How a release before 2026.8.1 limits all results together. Null for those that do not. */
export function oldTotalLimit(
  prompt: PromptBuilder,
  history: History,
  openingCuts: OpeningCuts | null,
  remember: RememberCut,
): TotalLimit | null {
  const { guardBlanks, truncation, budgetCuts } = prompt.pipeline.rules;
  if (guardBlanks !== "never") return new BlankingGuard(prompt, history.results);
  if (truncation === "none") return null;
  return budgetCuts === "all" ? new ForgetfulBudget(prompt) : new RememberingBudget(prompt, openingCuts, remember);
}
