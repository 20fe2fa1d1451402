import type { Rules } from "../rules";

/** What ends a text that was cut, given how many characters it lost. */
export type Notice = (lost: number) => string;

export const NOTICES: Record<Rules["notice"] | "short", Notice> = {
  fixed: () => "\n[truncated: output exceeded context limit]",
  counted: (lost) => `[... ${Math.max(1, lost)} more characters truncated]`,
  "counted-with-advice": (lost) =>
    `[... ${Math.max(1, lost)} more characters truncated; rerun with narrower args if needed]`,
  short: (lost) => `[... ${Math.max(1, lost)} chars truncated; narrow args]`,
};
