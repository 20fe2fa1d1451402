import { hidingVariables } from "../../config/file/variables";
import { stretchAt } from "../../past/guesses";
import { periodAt } from "../../past/subject";
import type { Stretch } from "../../past/types";
import { takesRoute } from "../../providers";
import { describeChanges, describeStanding, describeTtl, describeWindow, standingLabel } from "../../wording/past";
import type { Field, StretchRow } from "../answers";
import type { ParamsOf } from "../protocol";
import type { QuestionContext } from "./context";
import { fieldsOf } from "./fields";

/** The stretch that decides the standing of the whole session. */
export const leastSure = (stretches: readonly Stretch[]): Stretch =>
  stretches.find(({ standing }) => standing === "unknown") ??
  stretches.find(({ standing }) => standing === "fits") ??
  stretches[0];

export function stretchRow(stretch: Stretch): StretchRow {
  const { from, until, period, model, standing, doubt } = stretch;
  const provider = model?.provider && !takesRoute(model) ? model.provider : null;
  return {
    from,
    until,
    release: period.setup.release,
    route: provider ?? period.setup.route,
    isRouteGuessed: !provider && period.route.source === "default",
    window: describeWindow(stretch),
    ttl: stretch.isPruningOn ? describeTtl(stretch) : null,
    changes: describeChanges(stretch),
    standing,
    isSearching: doubt?.kind === "searching",
    label: standingLabel(standing),
    sentence: describeStanding(stretch),
  };
}

/** What a request is taken to have run with, as fields to correct. */
export function assumed({ inspection, view }: QuestionContext, { request }: ParamsOf<"assumed">): Field[] {
  const { resolution } = view.asRan;
  const { release, route, windowOf, values } = periodAt(resolution, request);
  const window = windowOf(stretchAt(view.past.standings(), request).model);
  const own = { release: { ...release, value: release.value.version }, route, window };
  // The resolution also names the providers of a session that took no route to Anthropic.
  const { route: named } = resolution.assumptions;
  const assumptions = named.reason.kind === "route-of-provider" ? { ...own, route: named } : own;
  return fieldsOf(
    { release: release.value, values: { ...values, ...own }, assumptions },
    [],
    hidingVariables(inspection.config),
  );
}
