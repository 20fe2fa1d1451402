import { formatMoney } from "../../src/util/format";
import { roundStep } from "../shared/round-step";

/** Round amounts from zero to at least `most`, with two to four steps. */
export function ticksUpTo(most: number): { cost: number; label: string }[] {
  const step = roundStep(Math.max(most, 0.0004) / 4);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, place) => ({
    cost: place * step,
    label: formatMoney(place * step).replace(step >= 1 || place === 0 ? /\.00$/ : /(?<=\.\d{2,})0$/, ""),
  }));
}
