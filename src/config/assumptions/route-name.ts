import { takesRoute, type Route } from "../../providers";
import type { Model } from "../../transcript/model";
import { distinct } from "../../util/distinct";
import type { Assumption } from "../types";

/** The routes are Anthropic's. A session that never went there shows its own providers in their place. */
export function namedForProvider(route: Assumption<Route>, models: Model[]): Assumption<Route> {
  const providers = distinct(models.map(({ provider }) => provider).filter(Boolean));
  if (route.source === "user" || providers.length === 0 || models.some(takesRoute)) return route;
  return { ...route, reason: { kind: "route-of-provider", providers } };
}

export const routeName = ({ value, reason }: Assumption<Route>): string =>
  reason.kind === "route-of-provider" ? reason.providers.join(", ") : value;
