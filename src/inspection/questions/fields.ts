import { MISS_CAUSES, type Analysis } from "../../analysis/model";
import type { Pruner } from "../../analysis/pruning";
import { problemMessage } from "../../config/key-errors";
import { isContextPruning, KEYS, keysFor, WITHOUT_MISSES } from "../../config/keys";
import { formatValue } from "../../config/overrides";
import type { KeyProblem, Resolution, Value } from "../../config/types";
import type { Stretch } from "../../past/types";
import { longCacheOffer, takesRoute } from "../../providers";
import { mapStrings, type Rewrite } from "../../util/strings";
import { wordAssumptions } from "../../wording/assumptions";
import { describeBasis } from "../../wording/method";
import { missLabel } from "../../wording/miss";
import type { Field } from "../answers";

/** A list reads better without JSON's quotes, where its names allow that. */
const asInput = (value: Value | null): string =>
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
      ...(name === WITHOUT_MISSES && { choiceLabels: MISS_CAUSES.map(missLabel) }),
      ...key.describe(),
      value: asInput(mapStrings(value, hide)),
      source,
      reason: reasons[name] ?? null,
      error: errors.get(name) ?? null,
    };
  });
}

/** Setting one of these to its latest value is a real preview, since earlier requests ran with another. */
export function varyingKeys(stretches: readonly Stretch[]): string[] {
  const valuesOf = ({ period, model, isPruningOn }: Stretch): Record<string, unknown> => ({
    ...Object.fromEntries(Object.entries(period.values).map(([name, { value }]) => [name, formatValue(value)])),
    release: period.setup.release,
    route: period.setup.route,
    window: period.windowOf(model).value,
    mode: isPruningOn,
  });
  const [first, ...later] = stretches.map(valuesOf);
  return KEYS.map(({ name }) => name).filter((name) => later.some((values) => values[name] !== first[name]));
}

/** The server takes its list of tools from OpenClaw, and nothing else. */
const OBEYED_BY_SERVER = ["mode", "tools.allow", "tools.deny"];

/** The keys that cannot change a request of this session, as long as the others stay as they are. */
export function idleKeys({ replay: { latest }, prices }: Analysis, pruner: Pruner): string[] {
  const models = prices.models.map(({ model }) => model);
  const reachesServer = latest.route === "api-key" && models.some(takesRoute);
  const offers = models.map((model) => longCacheOffer(model, latest));
  const isIdle: Record<string, boolean> = {
    mode: pruner === "unable",
    promptCacheTtl: !offers.some((offer) => typeof offer === "object" && offer?.key === "promptCacheTtl"),
    anthropicServerCompaction: !reachesServer,
    anthropicCompactThreshold: !reachesServer,
    ...(!latest.settings.hardClear.enabled && { "hardClear.placeholder": true }),
  };
  const isUnheard = (name: string): boolean =>
    pruner === "server" ? !OBEYED_BY_SERVER.includes(name) : pruner !== "openclaw";
  return KEYS.map(({ name }) => name).filter((name) => isIdle[name] ?? (isContextPruning(name) && isUnheard(name)));
}
