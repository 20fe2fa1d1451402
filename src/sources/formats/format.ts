import type { SessionInfo, Transcript } from "../../transcript/model";
import { formatCount } from "../../util/format";
import type { JsonObject } from "../../util/json";
import { t } from "../../util/translate";

/** Where a record is stored. */
export interface Place {
  line: number;
  offset: number;
  bytes: number;
}

export type TextAt = (place: Place) => string;

export interface LineParser<Parsed = unknown> {
  /** Plain data that depends on no other line, or null if the line is not of this format. */
  recordOf(line: JsonObject): Parsed | null;
  /** A line's record without parsing it, or null where it has to be parsed. */
  skim?(line: Buffer): Parsed | null;
}

/** A transcript format, read in two steps: each line on its own, then all of them in order. */
export interface Format<Parsed = unknown> extends LineParser<Parsed> {
  recognises(line: JsonObject): boolean;
  /** A quicker way, whose records give the same bill. */
  skimming?: LineParser<Parsed>;
  createLinker(textAt: TextAt, keptBytes: number): Linker<Parsed>;
}

export interface Linker<Parsed = unknown> {
  add(record: Parsed, place: Place): void;
  /** How often a record has changed an earlier entry. */
  readonly amendments: number;
  /** What was added so far. `session` chooses where there are several. */
  finish(session: string | undefined): Linked;
}

export interface Linked extends Omit<Transcript, "info" | "neighbours"> {
  info: Pick<
    SessionInfo,
    "id" | "format" | "version" | "writtenByOpenClaw" | "title" | "origin" | "createdAt" | "host"
  >;
  /** The file's other sessions. */
  others: SessionChoice[];
  /** Those of them that were read along with this one. */
  neighbours(): Linked[];
}

export interface SessionChoice {
  id: string;
  title: string | null;
  updatedAt: number;
}

export const severalSessionsNotice = (count: number): string =>
  t(
    "This file holds {0} sessions, one after another. One is shown, and each can be opened on its own.",
    formatCount(count),
  );
