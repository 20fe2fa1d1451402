import type { SessionInfo, Transcript } from "../../transcript/model";
import type { JsonObject } from "../../util/json";

/** Where a record is stored. */
export interface Place {
  line: number;
  offset: number;
  bytes: number;
}

export type TextAt = (place: Place) => string;

/** A transcript format, read in two steps: each line on its own, then all of them in order. */
export interface Format<Parsed = unknown> {
  recognises(line: JsonObject): boolean;
  /** Plain data that depends on no other line, or null if the line is not of this format. */
  recordOf(line: JsonObject): Parsed | null;
  createLinker(textAt: TextAt): Linker<Parsed>;
}

export interface Linker<Parsed = unknown> {
  add(record: Parsed, place: Place): void;
  /** How often a record has changed an earlier entry. */
  readonly amendments: number;
  /** What was added so far. `session` chooses where there are several. */
  finish(session: string | undefined): Linked;
}

export interface Linked extends Omit<Transcript, "info"> {
  info: Pick<SessionInfo, "id" | "format" | "version" | "writtenByOpenClaw" | "title">;
  /** The file's other sessions. */
  others: SessionChoice[];
}

export interface SessionChoice {
  id: string;
  title: string | null;
  updatedAt: number;
}
