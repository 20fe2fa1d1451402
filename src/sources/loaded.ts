import type { SessionInfo, Transcript } from "../transcript/model";
import { NOT_INDEXED, safeTitle, type IndexEntry } from "./discovery/session-index";
import { withCheckedTimes } from "./formats/checked-times";
import type { Linked, SessionChoice } from "./formats/format";

export type RefreshResult = "unchanged" | "appended" | "reloaded" | "gone";

export interface ReadResult {
  transcript: Transcript;
  sessions: readonly SessionChoice[];
}

/** One reading of a session, which can take in what is appended but not a rewrite. */
export interface Loaded {
  readonly watchPaths: string[];
  result(): ReadResult;
  /** Takes in what was appended. "stale" means that the session has to be read anew. */
  catchUp(): Promise<RefreshResult | "stale">;
  close(): void;
}

/** What is known about a session from outside its lines. */
export interface Surroundings extends Pick<SessionInfo, "container" | "agent" | "bytes"> {
  /** The session's id, for a transcript that names none. */
  id: string;
  index: IndexEntry;
}

export function resultOf(read: Linked, surroundings: Surroundings): ReadResult {
  const { id, index, ...around } = surroundings;
  const { info, others, ...linked } = withCheckedTimes(read);
  // Anyone can put a file into a state folder, but only OpenClaw lists one in its index or keeps one in its store.
  const isListed = index.sessionKey !== null || around.container === "sqlite";
  const writtenByOpenClaw = info.writtenByOpenClaw || (isListed && info.format === "session");
  return {
    transcript: {
      ...linked,
      neighbours: () =>
        linked.neighbours().map((other) => resultOf(other, { ...surroundings, index: NOT_INDEXED }).transcript),
      info: {
        ...info,
        ...index,
        ...around,
        id: info.id || id,
        title: index.title ?? safeTitle([info.title], index.sessionKey ?? ""),
        agent: writtenByOpenClaw ? around.agent : null,
        writtenByOpenClaw,
      },
    },
    sessions: others,
  };
}
