import type { Model, Premium } from "../transcript/model";

/** What fast mode multiplies every rate by. The first row counts that fits the model and has not ended. */
const FAST_MODE: { models: RegExp; multiple: number; until?: number }[] = [
  { models: /claude-opus-4[-.]6(?!\d)/, multiple: 3, until: Date.UTC(2026, 1, 17, 8) },
  { models: /claude-opus-4[-.][67](?!\d)/, multiple: 6 },
  { models: /claude-opus-(4[-.]8|5[-.]5|5(?![-.]\d(?!\d)))(?!\d)/, multiple: 2 },
];

const US_ONLY = 1.1;

/** The multiple of a model's usual rates that a request was billed at. Null where it is not known. */
export function premiumMultiple({ id }: Model, premiums: readonly Premium[], time: number): number | null {
  const regional = premiums.includes("us-only") ? US_ONLY : 1;
  if (!premiums.includes("fast")) return regional;
  const fast = FAST_MODE.find(({ models, until = Infinity }) => models.test(id.toLowerCase()) && time < until);
  return fast ? regional * fast.multiple : null;
}
