import { routeName } from "../config/assumptions/route-name";
import { readCorrectionKey } from "../config/corrections";
import { findKey } from "../config/keys";
import { formatValue } from "../config/overrides";
import type { Assumption, Contradiction, Overrides, Reason, Resolution, Source, Value } from "../config/types";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

export interface WordedAssumption<T> {
  value: T;
  source: Source;
  /** A sentence. */
  reason: string;
}

export interface WordedAssumptions {
  release: WordedAssumption<string>;
  /** A route to Anthropic, or the names of the providers where the session used only others. */
  route: WordedAssumption<string>;
  window: WordedAssumption<number>;
}

export function wordAssumptions({ release, route, window }: Resolution["assumptions"]): WordedAssumptions {
  const worded = <T>({ value, source, reason }: Assumption<T>): WordedAssumption<T> => ({
    value,
    source,
    reason: describeReason(reason),
  });
  return { release: worded(release), route: { ...worded(route), value: routeName(route) }, window: worded(window) };
}

function describeReason(reason: Reason): string {
  switch (reason.kind) {
    case "release-in-status":
      return t("A status result in the session names this release.");
    case "release-in-bundle":
      return t("The trajectory bundle names this release for its last run.");
    case "release-in-store":
      return t("This release was the last to write to the session's store.");
    case "release-in-config":
      return t("This release was the last to write to the configuration.");
    case "release-default":
      return t("Nothing names a release, so the newest that recordings check is assumed.");
    case "release-newest-possible":
      return t(
        "The newest release that fits the session's entries and date. The oldest that fits is {0}.",
        reason.oldest,
      );
    case "release-in-trajectory":
      return t("OpenClaw recorded this release for the run.");
    case "release-of-nearby-run":
      return t("OpenClaw recorded this release for the nearest run that still has a record.");
    case "release-fits":
      return t("This release's rules come closest to the recorded usage. Others with the same rules would too.");
    case "route-in-trajectory":
      return t("OpenClaw recorded another address than Anthropic's for the run.");
    case "recorded-by-library":
      return t("The agent recorded this as the value that it pruned by.");
    case "window-fits":
      return t("No file gives the window of that time. This one comes closest to what the session records.");
    case "release-chosen":
      return t("You chose this release.");
    case "route-chosen":
      return t("You chose this connection.");
    case "route-pruned-by-client":
      return t("The session records results that OpenClaw pruned itself, which rules out a direct API key.");
    case "route-in-config":
      return t("The configuration's credentials and address point to this connection.");
    case "route-default":
      return t("A transcript does not record the connection, so a subscription login is assumed.");
    case "route-of-provider":
      return t("The transcript names this provider for its requests.");
    case "window-chosen":
      return t("You chose this window.");
    case "window-capped":
      return t("contextTokens lowers the model's window to this.");
    case "window-in-index":
      return t("The session index records this window for the latest run.");
    case "window-in-config":
      return t("The configuration gives the model this window.");
    case "window-from-context-tokens":
      return t("contextTokens gives the window of a model that is not known.");
    case "window-of-model":
      return t("This is the model's usual window.");
    case "window-default":
      return t("The model is not known, so OpenClaw's fallback is assumed.");
    case "window-holds-prompt":
      return t(
        "The smallest common window that holds the recorded prompt of {0} tokens.",
        formatCount(reason.promptTokens),
      );
  }
}

export function describeContradiction(found: Contradiction): string {
  switch (found.kind) {
    case "other-release":
      return t("The session's entries are not what OpenClaw {0} writes. They fit {1}.", found.assumed, found.likely);
    case "pruning-was-off":
      return t("No run left a pruning marker, so pruning was off. Preview the mode to see what it would have done.");
    case "pruning-was-on":
      return t("The session holds pruning markers, so pruning was on.");
    case "pruned-by-client":
      return t("The session records results that OpenClaw pruned itself, which it does not do with a direct API key.");
    case "window-too-small":
      return t(
        "A recorded prompt of {0} tokens does not fit the assumed window of {1}.",
        formatCount(found.promptTokens),
        formatCount(found.window),
      );
    case "usage-differs": {
      const problem = t(
        "The recorded usage does not fit your corrections, first at request {0}.",
        formatCount(found.request + 1),
      );
      return `${problem} ${describeCorrection(found.fix)}`;
    }
    case "rounds-differ": {
      const problem = t(
        "The pruning that the transcript records is shown, but the assumed settings do not reproduce it, first at request {0}.",
        formatCount(found.request + 1),
      );
      return `${problem} ${describeCorrection(found.fix)}`;
    }
  }
}

function describeCorrection(fix: Overrides | null): string {
  if (!fix) return t("Check the assumed pause before pruning (ttl), window and tool rules.");
  const values = Object.entries(fix).map(([key, value]) => describeCorrected(key, value));
  return t("This would fit: {0}.", values.join("; "));
}

/** Such as "Pause before pruning (ttl) = 5m for requests 1 to 20". */
function describeCorrected(correction: string, value: Value): string {
  const { name, from, until } = readCorrectionKey(correction);
  const key = findKey(name)!;
  const { label } = key.describe();
  const shown = typeof value === "number" && key.type === "count" ? formatCount(value) : formatValue(value);
  const setting = `${key.group === "assumptions" ? label : t("{0} ({1})", label, name)} = ${shown || t("not set")}`;
  if (until < Infinity) return t("{0} for requests {1} to {2}", setting, formatCount(from + 1), formatCount(until));
  return from > 0 ? t("{0} from request {1} on", setting, formatCount(from + 1)) : setting;
}
