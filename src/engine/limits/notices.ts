import type { Rules } from "../releases/rules";

/** The placeholder with which a size limit ends a text that it truncated, given how many characters it lost. */
export type Notice = (lost: number) => string;

export type NoticeKind = Rules["notice"] | "short" | "other-session";

/** The notice with which the result cap or the context guard ends a result of this tool. */
export const noticeKindFor = (toolName: string, rules: Rules): NoticeKind =>
  rules.sessionsSendNotice && toolName === "sessions_send" ? "other-session" : rules.notice;

export const NOTICES: Record<NoticeKind, Notice> = {
  fixed: () => "\n[truncated: output exceeded context limit]",
  counted: (lost) => `[... ${Math.max(1, lost)} more characters truncated]`,
  "counted-with-advice": (lost) =>
    `[... ${Math.max(1, lost)} more characters truncated; rerun with narrower args if needed]`,
  short: (lost) => `[... ${Math.max(1, lost)} chars truncated; narrow args]`,
  "other-session": (lost) =>
    `[... ${Math.max(1, lost)} more characters truncated; ask the target session for the missing section or a file containing the full reply; do not repeat the original task]`,
};
