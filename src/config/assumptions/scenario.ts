import { isDeepStrictEqual } from "node:util";
import type { Scenario, Setup } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { evidenceOf } from "./evidence";
import { resolvePeriod, type Period, type PeriodInputs } from "./period";
import type { Span } from "./spans";
import type { Fit } from "./types";

/** Cuts the spans wherever a fit begins. */
export function periodsOf(
  spans: readonly Span[],
  fits: readonly Fit[],
  shared: Pick<PeriodInputs, "transcript" | "installation" | "preview">,
): Period[] {
  const starts = new Set([...spans.map(({ from }) => from), ...fits.map(({ fromRequest }) => fromRequest)]);
  return [...starts]
    .sort((a, b) => a - b)
    .map((fromRequest) => {
      const span = spans[firstIndex(spans.length, (i) => spans[i].from > fromRequest) - 1];
      const fitted = fits.findLast((fit) => fit.fromRequest <= fromRequest)?.values ?? {};
      return resolvePeriod({ ...shared, span, fromRequest, fitted });
    });
}

/** The periods as the engine takes them. It starts afresh at each new setup, so equal neighbours are joined. */
export function scenarioOf(periods: readonly Period[], transcript: Transcript, view: Scenario["view"]): Scenario {
  const models = [...evidenceOf(transcript).largestPrompts.keys()];
  const continues = (before: Setup, now: Setup): boolean =>
    before.release === now.release &&
    before.route === now.route &&
    !(now.followsRestart && now.rules.snapshotsAt !== "request") &&
    models.every((model) => before.windowOf(model) === now.windowOf(model)) &&
    isDeepStrictEqual(before.settings, now.settings);
  const changes = periods.filter(({ setup }, place) => place === 0 || !continues(periods[place - 1].setup, setup));
  const earlier = changes
    .slice(1)
    .map(({ fromRequest }, place) => ({ ...changes[place].setup, untilRequest: fromRequest }));
  return { ...changes[changes.length - 1].setup, view, ...(earlier.length > 0 && { earlier }) };
}
