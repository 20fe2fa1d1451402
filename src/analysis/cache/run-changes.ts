// What can differ between two requests apart from their histories: release, preamble, thinking level and kind of run.
import type { Replay } from "../../engine";
import type { Columns, MissEvidence } from "../model";
import { comparePreambles, preamblesOf } from "./preambles";

type EvidenceOf<Cause> = MissEvidence & { cause: Cause };

export function isHeartbeat({ transcript: { requests } }: Replay, { records }: Columns, request: number): boolean {
  return requests[request].heartbeat || (records.recordOf(requests[request])?.isHeartbeat ?? false);
}

export function preambleChange(
  { transcript }: Replay,
  { records, previous }: Columns,
  request: number,
  before = previous[request],
): ReturnType<typeof comparePreambles> {
  const [earlier, later] = [before, request].map((at) => preamblesOf(transcript, records, transcript.requests[at]));
  return comparePreambles(earlier, later);
}

/** A release that is only assumed proves nothing, so both runs must name theirs, or the entries must show a change. */
export function upgradeAt(replay: Replay, columns: Columns, request: number): EvidenceOf<"upgrade"> | null {
  const { transcript, conditionsAt } = replay;
  const before = columns.previous[request];
  const [from, to] = [before, request].map((at) => columns.records.recordOf(transcript.requests[at])?.release ?? null);
  if (from && to) return from === to ? null : { cause: "upgrade", releases: { from, to } };
  if (conditionsAt(before).release === conditionsAt(request).release) return null;
  return columns.records.showsUpgrade(before, request) ? { cause: "upgrade", releases: null } : null;
}

/** OpenClaw leaves most changes of level out of the transcript, so the records of the two requests come first. */
export function thinkingChange(
  { transcript: { requests } }: Replay,
  { previous, records }: Columns,
  request: number,
): EvidenceOf<"thinking-change"> | null {
  const pair = [requests[previous[request]], requests[request]];
  const recorded = pair.map((each) => records.recordOf(each)?.thinkingLevel ?? null);
  const [from, to] = recorded.includes(null) ? pair.map(({ thinkingLevel }) => thinkingLevel) : recorded;
  return (from ?? "off") === (to ?? "off") ? null : { cause: "thinking-change", from, to };
}

/** Whether a request opens a heartbeat, or the first turn after one. */
export function heartbeatAt(replay: Replay, columns: Columns, request: number): EvidenceOf<"heartbeat"> | null {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  if (requests[before].turn === requests[request].turn) return null;
  if (isHeartbeat(replay, columns, request)) return { cause: "heartbeat", how: "own" };
  return isHeartbeat(replay, columns, before) ? { cause: "heartbeat", how: "after" } : null;
}

/** A heartbeat has a preamble of its own, so a turn after one is also held against the conversation's last request. */
export function preambleCauseAt(replay: Replay, columns: Columns, request: number): MissEvidence | null {
  const change = preambleChange(replay, columns, request);
  if (typeof change === "string") return null;
  const heartbeat = heartbeatAt(replay, columns, request);
  if (heartbeat?.how !== "after") return heartbeat ?? change;
  let before = columns.previous[request];
  while (before >= 0 && isHeartbeat(replay, columns, before)) before = columns.previous[before];
  const own = before < 0 ? "unknown" : preambleChange(replay, columns, request, before);
  return typeof own === "string" ? heartbeat : own;
}
