import type { Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import { formProblems } from "../overrides";
import { DEFAULT_VALUES } from "../settings-from-values";
import type { Overrides } from "../types";

/** The library sends no heartbeats and no pings, whatever a release would. */
const WITHOUT_GATEWAY: Overrides = { "heartbeat.every": "0m", promptCacheKeepWarm: false };

/** What the library recorded that it pruned by, with the release and the window. Null for any other session. */
export const hostValuesOf = remembered(({ info: { host } }: Transcript): Overrides | null => {
  if (!host) return null;
  const usable = Object.entries(host.values).filter(([name, value]) => formProblems({ [name]: value }).length === 0);
  const { mode, ttl } = DEFAULT_VALUES;
  return { mode, ttl, ...(Object.fromEntries(usable) as Overrides), ...WITHOUT_GATEWAY };
});
