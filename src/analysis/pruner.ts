import type { Verdict } from "../engine";

/** Who prunes a request. "unable": the release does not, whatever the settings, for this model or at all. */
export type Pruner = "openclaw" | "server" | "off" | "unable";

const PRUNERS: Partial<Record<Verdict, Pruner>> = {
  "server-side": "server",
  "mode-off": "off",
  "ineligible-route": "unable",
  "inert-release": "unable",
};

export const prunerOf = (verdict: Verdict): Pruner => PRUNERS[verdict] ?? "openclaw";
