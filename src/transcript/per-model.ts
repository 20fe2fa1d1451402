import { remembered } from "../util/remembered";
import type { Model, Transcript } from "./model";

/** Remembers the answer for the latest model, which nearly every request shares with the one before. */
export function perModel<T>(answer: (model: Model) => T): (model: Model) => T {
  let latest: Model | undefined;
  let value: T;
  return (model) => {
    if (model !== latest) value = answer((latest = model));
    return value;
  };
}

/** By request. A pass that needs only the models is much faster over this list than over the requests. */
export const modelsOf = remembered(({ requests }: Transcript): readonly Model[] => requests.map(({ model }) => model));
