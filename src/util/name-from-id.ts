import { t } from "./translate";

/** What a session without a title or a prompt goes by. The id of each of Claude Code's subagents has the same start. */
export const nameFromId = (id: string): string => t("Session {0}", id.replace(/^agent-/, "").slice(0, 8));
