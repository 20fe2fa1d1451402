// A trial that keeps a tool repeats the config's own list of them, and no variable's value may reach the cache.
import { usesVariables, withoutVariables, withVariables } from "../../config/file/variables";
import type { Config, Overrides } from "../../config/types";
import type { SessionWeight } from "../../overview/summary";

const rewritingLists =
  (rewrite: (overrides: Overrides, config: Config | null) => Overrides) =>
  (weight: SessionWeight, config: Config | null): SessionWeight => {
    const { weighing } = weight;
    if (!weighing?.priced || !usesVariables(config)) return weight;
    const { priced } = weighing;
    const lists = (key: string, value: Overrides[string]): unknown =>
      key.startsWith("tools.") ? rewrite({ [key]: value }, config)[key] : value;
    const settings = JSON.stringify(JSON.parse(priced.trials.settings, lists));
    return { ...weight, weighing: { ...weighing, priced: { ...priced, trials: { ...priced.trials, settings } } } };
  };

export const asWritten = rewritingLists(withoutVariables);
export const asUsed = rewritingLists(withVariables);
