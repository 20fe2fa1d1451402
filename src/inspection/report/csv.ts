import { printable } from "../../util/printable";
import { maskData } from "../../util/strings";
import type { View } from "../view";
import { dollars, toCsv, type Cell } from "./csv-parts";
import { requestReport } from "./request";
import type { RequestReport } from "./shape";
import { hidingPaths } from "./shareable";

/** There is a line but no entry id, since a spreadsheet would read an id such as 12e45678 as a number. */
const COLUMNS: Record<string, (row: RequestReport, asText: (text: string) => string) => Cell> = {
  request: (row) => row.request,
  turn: (row) => row.turn,
  line: (row) => row.line,
  startedAtUtc: (row) => row.startedAt?.slice(0, 19).replace("T", " "),
  pauseSeconds: (row) => row.pauseMs && row.pauseMs / 1000,
  model: (row, asText) => asText(row.model),
  stopReason: (row, asText) => asText(row.stopReason),
  heartbeat: (row) => String(row.heartbeat),
  basis: (row) => row.basis,
  recordedPromptTokens: (row) => row.recordedPromptTokens,
  estimatedPromptTokens: (row) => row.estimatedPromptTokens,
  unprunedTokens: (row) => row.unprunedTokens,
  inputTokens: (row) => row.tokens?.input,
  outputTokens: (row) => row.tokens?.output,
  cacheReadTokens: (row) => row.tokens?.cacheRead,
  cacheWriteTokens: (row) => row.tokens?.cacheWrite,
  recordedCost: (row) => dollars(row.recordedCost),
  cost: (row) => dollars(row.cost),
  verdict: (row) => row.verdict,
  softTrimmed: (row) => row.states.softTrimmed,
  hardCleared: (row) => row.states.hardCleared,
  imageReplaced: (row) => row.states.imageReplaced,
  truncated: (row) => row.states.truncated,
  dropped: (row) => row.states.dropped,
  miss: (row) => row.miss,
  missLostTokens: (row) => row.missDetails?.lostTokens,
  missExcessCost: (row) => dollars(row.missDetails?.excessCost),
  serverClearedTokensEstimate: (row) => row.serverSideEstimate?.tokens,
};

/** One row per request. An unknown value is an empty cell. */
export async function requestsCsv(view: View): Promise<string> {
  const { analysis } = view.shown;
  const hidePaths = hidingPaths(view);
  const asText = (text: string): string => printable(maskData(hidePaths(text)));
  const columns = Object.values(COLUMNS);
  const rows = analysis.replay.transcript.requests.map((request) => {
    const row = requestReport(analysis, request);
    return columns.map((cellOf) => cellOf(row, asText));
  });
  return toCsv([Object.keys(COLUMNS), ...rows]);
}
