import type { Charge } from "../transcript/model";
import { t } from "../util/translate";

export function chargeLabel(kind: Charge["kind"]): string {
  switch (kind) {
    case "foreign-turn":
      return t("Turns of another program");
    case "summary":
      return t("Summaries");
    case "cache-warming":
      return t("Cache warming");
    case "advisor":
      return t("Advisor calls");
    case "iteration":
      return t("Further passes in a response");
    case "tool":
      return t("Model calls by tools");
    case "other":
      return t("Other model calls");
  }
}

export const foreignSession = (): string =>
  t("Another program ran this session's turns, so OpenClaw's pruning does not apply.");
