// What the usage shows of a miss that nothing explains.
import type { Replay } from "../../engine";
import type { Clues, Columns } from "../model";
import { preamblesOf } from "./preambles";
import { readsHistory } from "./rules";
import { preambleChange } from "./run-changes";

export function cluesAt(replay: Replay, columns: Columns, request: number): Clues {
  const { transcript } = replay;
  const { records, previous, cacheRead } = columns;
  const pair = [transcript.requests[previous[request]], transcript.requests[request]];
  const depth = cacheRead[request] === 0 ? "nothing" : readsHistory(columns, request) ? "history" : "preamble";
  const isSamePrompt = preambleChange(replay, columns, request) === "same";
  const isTraced = pair.every((each) =>
    preamblesOf(transcript, records, each).some(({ measure }) => measure === "trace" || measure === "trace-text"),
  );
  const couldTrace = transcript.info.writtenByOpenClaw && !records.isTraceOn && !isTraced;
  const wouldTraceHelp = couldTrace && !isSamePrompt && depth !== "history";
  return { depth, opensTurn: pair[0].turn !== pair[1].turn, isSamePrompt, wouldTraceHelp };
}
