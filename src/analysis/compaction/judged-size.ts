import { cautiousTokens, charsOf, type Replay } from "../../engine";
import { remembered } from "../../util/remembered";
import type { Columns } from "../model";

const resultCharsOf = remembered((replay: Replay) =>
  replay.sumOverSent(({ facts }) => (facts.role === "toolResult" ? charsOf(facts) : 0)),
);

/** The size that OpenClaw holds against its compaction threshold, for a context of `tokens` after a request. */
export function judgedTokens(replay: Replay, columns: Columns, request: number, tokens: number): number {
  if (replay.conditionsAt(request).rules.cautiousEstimate !== "check") return tokens;
  const share = Math.min(1, resultCharsOf(replay)[request] / Math.max(1, replay.outcomes.sentChars[request]));
  const results = Math.max(0, tokens - columns.overhead[request]) * share;
  const ratio = columns.charsPerToken[request];
  return Math.max(tokens, cautiousTokens(tokens * ratio, results * ratio));
}
