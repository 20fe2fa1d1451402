// Words that the page and the terminal both put beside a message.
import type { Role } from "../transcript/message";
import { t } from "../util/translate";

export function speakerLabel(role: Role | "reset"): string {
  if (role === "user") return t("User");
  if (role === "assistant" || role === "toolResult") return t("Agent");
  if (role === "bashExecution") return t("Shell");
  if (role === "custom") return t("Injected");
  return role === "reset" ? t("Reset") : t("Summary");
}

/** Whether the model could read a match. "added": only in what OpenClaw put in. "unsure": the server was to clear it. */
export type Reading = "read" | "added" | "cut" | "server-cleared" | "unsure" | "absent";

/** `fate` is what became of the entry that holds the match. */
export function describeReading(reading: Reading, fate: string): string {
  switch (reading) {
    case "read":
      return t("The model could read this.");
    case "added":
      return t("The model could read this: OpenClaw put it in.");
    case "cut":
      return t("The model could not read this: it was removed.");
    case "server-cleared":
      return t("Probably cleared by the server, so the model could not read this.");
    case "unsure":
      return t(
        "Cannot tell whether the model could read this: the server was asked to clear it, and the usage shows no sign that it did.",
      );
    case "absent":
      if (fate === "reply" || fate === "later") return t("This was not yet written.");
      return fate === "summarised"
        ? t("The model could not read this, unless the summary repeats it.")
        : t("The model could not read this: it was no part of the request.");
  }
}
