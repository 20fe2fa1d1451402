import type { Model } from "./model";

/** Remembers the answer for the latest model, which nearly every request shares with the one before. */
export function perModel<T>(answer: (model: Model) => T): (model: Model) => T {
  let latest: Model | undefined;
  let value: T;
  return (model) => {
    if (model !== latest) value = answer((latest = model));
    return value;
  };
}
