// What the extension host and its workers say to each other.
import type { SessionBill } from "../../catalog/family";
import type { AnswerTo, Following, Glimpse, ParamsOf, QuestionName, ViewParams } from "../../inspection/protocol";
import type { SessionAdvice } from "../../inspection/report/shape";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import type { SessionAddress } from "../../sources/discovery/successor";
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

export interface SidebarSession extends ListedSession {
  /** Changes when the prices in the session's configuration do. */
  pricesStamp: string;
  /** It lies inside the file of a listed session, and is weighed along with that one. */
  isInner?: true;
}

export interface ListedFolder {
  path: string;
  sessions: SidebarSession[];
}

/** The config that is set for all sessions, and what the user has said about single ones. */
export interface Choices {
  config: string | undefined;
  memories: Memories;
}

export interface FolderCalls {
  /** The state folders of this machine, and these others. */
  list(params: Choices & { extra: string[] }): Promise<{ folders: ListedFolder[]; notices: string[] }>;
  bills(params: Choices & { session: ListedSession }): Promise<SessionBill[]>;
  advise(params: Choices & { sessions: ListedSession[] }): Promise<SessionAdvice>;
}

export type Calls = InspectionCalls & FolderCalls;
export type CallName = keyof Calls;

/** All that a worker says is masked, except under these keys, which the host works with and does not show as they are. */
export const EXACT_KEYS: Partial<Record<CallName, string[]>> = {
  open: ["identity"],
  files: ["transcript", "config"],
  successor: ["file", "session"],
  answer: ["edits", "images"],
  list: ["id", "file", "path", "listedBy"],
  bills: ["id"],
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
  | { type: "glimpse"; glimpse: Glimpse }
  | { type: "changed"; name: string | null; following: Following }
  /** Following the transcript failed, or the worker has died. */
  | { type: "broken"; failure: Failure };

export type FromWorker =
  WorkerEvent | { type: "result"; id: number; value: unknown } | { type: "failure"; id: number; failure: Failure };
