// A trial that keeps a tool repeats the config's own list of them, and no variable's value may be stored or shown.
import { hidingVariables, usesVariables, withoutVariables, withVariables } from "../../config/file/variables";
import type { Config, Overrides } from "../../config/types";
import type { SessionWeight } from "../../overview/summary";
import type { Rewrite } from "../../util/strings";

const isToolList = (key: string): boolean => key.startsWith("tools.");

const rewritingLists =
  (rewrite: (overrides: Overrides, config: Config | null) => Overrides) =>
  (weight: SessionWeight, config: Config | null): SessionWeight => {
    const { weighing } = weight;
    if (!weighing?.priced || !usesVariables(config)) return weight;
    const { priced } = weighing;
    const lists = (key: string, value: Overrides[string]): unknown =>
      isToolList(key) ? rewrite({ [key]: value }, config)[key] : value;
    const settings = JSON.stringify(JSON.parse(priced.trials.settings, lists));
    return { ...weight, weighing: { ...weighing, priced: { ...priced, trials: { ...priced.trials, settings } } } };
  };

export const asWritten = rewritingLists(withoutVariables);
export const asUsed = rewritingLists(withVariables);

/** Any other value in the advice is its own, even where a variable has the same. */
export const hidingToolLists = (config: Config | null): Rewrite =>
  hidingVariables(config && { ...config, settings: config.settings.filter(({ key }) => isToolList(key)) });
