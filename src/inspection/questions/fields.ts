import { problemMessage } from "../../config/key-errors";
import { keysFor } from "../../config/keys";
import { formatValue } from "../../config/overrides";
import type { KeyProblem, Resolution, Value } from "../../config/types";
import { mapStrings, type Rewrite } from "../../util/strings";
import { wordAssumptions } from "../../wording/assumptions";
import { describeBasis } from "../../wording/method";
import type { Field } from "../answers";

/** A list reads better without JSON's quotes, where its names allow that. */
export const asInput = (value: Value | null): string =>
  Array.isArray(value) && !value.some((name) => /[\s,"'[\]]/.test(name)) ? value.join(", ") : formatValue(value);

export function fieldsOf(
  { release, values, assumptions }: Pick<Resolution, "release" | "values" | "assumptions">,
  problems: KeyProblem[],
  hide: Rewrite,
): Field[] {
  const worded = wordAssumptions(assumptions);
  const errors = new Map(problems.map((problem) => [problem.key, problemMessage(problem)]));
  const reasons: Record<string, string> = {
    release: `${worded.release.reason} ${describeBasis(release)}`,
    route: worded.route.reason,
    window: worded.window.reason,
  };
  return keysFor(release.rules).map((key) => {
    const { name, group, type, choices } = key;
    const { value, source } = values[name];
    return {
      name,
      group,
      type,
      choices,
      ...key.describe(),
      value: asInput(mapStrings(value, hide)),
      ...(name === "route" && worded.route.value !== value && { shownAs: worded.route.value }),
      source,
      reason: reasons[name] ?? null,
      error: errors.get(name) ?? null,
    };
  });
}
