import { formatCount } from "../util/format";
import { t } from "../util/translate";

/** A remark about reading a session or a folder. */
export type Notice =
  | { kind: "postgres" }
  /** The sources word their own notices. Those of a transcript name no file, and those of a folder do. */
  | { kind: "reading"; text: string }
  | { kind: "config-unused"; error: string }
  | { kind: "one-of-several"; session: string }
  | { kind: "other-folder"; folder: string }
  | { kind: "skipped" | "no-cost"; file: string; error: string }
  | { kind: "not-openclaws"; sessions: number }
  | { kind: "weighed-once"; requests: number };

export function describeNotice(notice: Notice): string {
  switch (notice.kind) {
    case "postgres":
      return postgresNotice();
    case "reading":
      return notice.text;
    case "config-unused":
      return t("The configuration was not used: {0}", notice.error);
    case "one-of-several":
      return t("This is session {0}; --session chooses another in the file.", notice.session);
    case "other-folder":
      return t("There is another state folder: {0}", notice.folder);
    case "skipped":
      return t("Skipped {0}. {1}", notice.file, notice.error);
    case "no-cost":
      return t("{0} has no cost. {1}", notice.file, notice.error);
    case "not-openclaws":
      return t("Sessions that OpenClaw did not run were left out of the advice: {0}.", formatCount(notice.sessions));
    case "weighed-once":
      return t("Requests that a fork or an archive repeats were weighed once: {0}.", formatCount(notice.requests));
  }
}

export const postgresNotice = (): string =>
  t(
    "OpenClaw is set to keep its sessions in PostgreSQL, which Prunescope does not read, so those on disk may be missing or out of date. Send /export-session in a chat to save that session as a page, and open the page here.",
  );
