// What the extension host and its workers say to each other.
import type {
  AnswerTo,
  Destination,
  Following,
  Glimpse,
  ParamsOf,
  QuestionName,
  ViewParams,
} from "../../inspection/protocol";
import type { SessionCosts } from "../../overview/summary";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import type { SessionAddress } from "../../sources/discovery/successor";
import type { ChartGrouping, Question as OverviewQuestion, Reading, Selection, Target } from "../overview/protocol";
import type { Memories } from "../session-memory";

export interface WorkerData {
  bundle: Record<string, string> | undefined;
}

export interface Opened {
  session: string;
  /** Its title, or else its first prompt. */
  name: string | null;
  /** Names the session wherever it is moved or archived. */
  identity: string;
  /** Whether it is uncompressed JSON Lines. */
  isText: boolean;
  isBinary: boolean;
}

export interface Question<Name extends QuestionName = QuestionName> {
  /** The page that asks. Each has its own preview, branch and search. */
  page: number;
  name: Name;
  viewParams: ViewParams;
  params: ParamsOf<Name>;
}

/** One transcript, which the worker follows until it is ended. */
export interface InspectionCalls {
  /** `source` is a path, or the content of a file that has none. One of the `folders` may have moved it. */
  open(params: { source: string | Uint8Array; session: string | undefined; folders?: string[] }): Promise<Opened>;
  useConfig(file: string): Promise<void>;
  /** Keeps the config as it is on disk now, so that the runs made under it can be told after an edit. */
  rememberConfig(params: null): Promise<void>;
  files(params: null): Promise<{ transcript: string[]; config: string[] }>;
  successor(params: null): Promise<SessionAddress | null>;
  answer(question: Question): Promise<AnswerTo<QuestionName>>;
  closePage(page: number): Promise<void>;
}

/** Its `updatedAt` is the time of its last entry, once that is known. */
export interface SidebarSession extends ListedSession {
  /** Tells it from all others in the list. */
  key: string;
  /** Its title, or else its first prompt. */
  name: string | null;
  /** The folder in which pi or Claude Code worked. */
  project: string | null;
  /** The id of the session that it is a subagent of. */
  parent: string | null;
  /** Null while they are worked out. */
  costs: SessionCosts | null;
  /** It lies inside the file of a listed session, and is weighed along with that one. */
  isInner: boolean;
}

export interface ListedFolder {
  path: string;
  /** The other program whose usual folder it is. */
  program: string | null;
  /** Newest first. */
  sessions: SidebarSession[];
}

export interface Listing {
  folders: ListedFolder[];
  notices: string[];
}

/** The config that is set for all sessions, and what the user has said about single ones. */
export interface Choices {
  config: string | undefined;
  memories: Memories;
}

export interface ListOptions extends Choices {
  /** Folders beyond the usual ones. */
  extra: string[];
  listsOtherPrograms: boolean;
}

export interface SidebarCalls {
  /** Sends a "listing" whenever there is more to show, also after it has returned. The first call's options hold. */
  lookAtSessions(options: ListOptions): Promise<void>;
}

export interface LocatedSession {
  file: string;
  /** Only for one of several in its file. */
  session: string | undefined;
  name: string | null;
  destination: Destination;
}

/** The folders of the overview. Questions are answered from the latest reading that has any figures. */
export interface OverviewCalls {
  /** Ends any reading before it. Sends "reading" with its `run` as it goes, and returns when it is done or cancelled. */
  readOverview(params: { folders: string[]; options: ListOptions; run: number }): Promise<void>;
  cancelOverview(params: null): Promise<void>;
  askOverview(question: OverviewQuestion): Promise<unknown>;
  locateSession(params: { target: Target; selection: Selection; option: string | null }): Promise<LocatedSession>;
  overviewSnippet(params: { selection: Selection; option: string }): Promise<string>;
  exportOverview(params: { selection: Selection; by: ChartGrouping; format: "markdown" | "csv" }): Promise<string>;
  overviewFiles(params: null): Promise<{ files: string[] }>;
}

export type Calls = InspectionCalls & SidebarCalls & OverviewCalls;
export type CallName = keyof Calls;

/** All that a worker says is masked, except under these keys, which the host works with and does not show as they are. */
export const EXACT_KEYS: Partial<Record<CallName, string[]>> = {
  open: ["identity"],
  files: ["transcript", "config"],
  successor: ["file", "session"],
  locateSession: ["file", "session"],
  overviewFiles: ["files"],
  answer: ["edits"],
  lookAtSessions: ["id", "key", "parent", "file", "path", "listedBy"],
};

export interface Call {
  id: number;
  name: CallName;
  params: unknown;
}

/** What a user caused has a message. A fault has only a trace, since its message may quote a transcript. */
export type Failure = { message: string } | { trace: string };

export type WorkerEvent =
  | { type: "progress"; done: number; total: number }
  | { type: "listing"; listing: Listing }
  | { type: "reading"; run: number; reading: Partial<Reading> }
  | { type: "glimpse"; glimpse: Glimpse }
  | { type: "changed"; name: string | null; following: Following }
  /** Following the transcript failed, or the worker has died. */
  | { type: "broken"; failure: Failure };

export type FromWorker =
  WorkerEvent | { type: "result"; id: number; value: unknown } | { type: "failure"; id: number; failure: Failure };
