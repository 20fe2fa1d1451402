// What the webview, the extension host and the worker say to each other. Everything here is plain JSON.
// A request or an entry is named by its index, from 0. Sentences arrive translated.
import type { WordedFinding } from "../wording/findings";
import type {
  AdviceAnswer,
  CompactionDetail,
  Compactions,
  Composition,
  EntryDetail,
  Conversation,
  LargeEntry,
  Field,
  Overview,
  RequestDetail,
  RequestRow,
  Timeline,
} from "./answers";
import type { Axis, Page, RequestOrder, Around, Filter, SettingInputs, ViewParams } from "./params";

export { correctionKey, readCorrectionKey } from "../config/corrections";
export * from "./params";

/** What the webview may ask. A `request` of null, or one that does not exist, means the last. */
export interface Questions {
  overview(viewParams: ViewParams, params: object): Overview;
  assumed(viewParams: ViewParams, params: { request: number }): Field[];
  /** `range` is in the axis's units, or null for all. */
  timeline(viewParams: ViewParams, params: { axis: Axis; range: [number, number] | null; columns: number }): Timeline;
  requestDetail(viewParams: ViewParams, params: { request: number | null }): RequestDetail | null;
  conversation(
    viewParams: ViewParams,
    params: { request: number | null; filter: Filter | null; query: string; around: Around; count: number },
  ): Conversation;
  /** `query` is a text to keep in what is shown, and `whole` shows far more. */
  entry(
    viewParams: ViewParams,
    params: { request: number | null; entry: number; query: string; whole: boolean },
  ): EntryDetail | null;
  thinking(viewParams: ViewParams, params: { entry: number }): string;
  /** Data URLs, with null for an image that cannot be shown. */
  images(viewParams: ViewParams, params: { entry: number }): (string | null)[];
  largest(viewParams: ViewParams, params: { request: number | null }): Record<"sent" | "removed", LargeEntry[]>;
  requests(
    viewParams: ViewParams,
    params: Page & { order: RequestOrder },
  ): { total: number; offset: number; rows: RequestRow[] };
  findings(viewParams: ViewParams, params: object): (Omit<WordedFinding, "fix"> & { preview?: SettingInputs })[];
  /** A correction of the assumptions that makes the replay agree with the recorded rounds. */
  roundsDiffer(viewParams: ViewParams, params: object): { sentence: string; assume: SettingInputs | null } | null;
  advice(viewParams: ViewParams, params: object): AdviceAnswer;
  composition(viewParams: ViewParams, params: { request: number | null }): Composition | null;
  compactions(viewParams: ViewParams, params: Page & { request: number | null }): Compactions;
  compaction(viewParams: ViewParams, params: { entry: number }): CompactionDetail | null;
}

/** Sentences on the previewed settings that are not written, and on what to know of those that are. */
export interface Remarks {
  refusals: string[];
  cautions: string[];
}

/** What only the host asks, in order to carry out an `Action`. */
export interface HostQuestions {
  /** JSON5 for openclaw.json, and YAML for the comparison settings. Either may be empty. */
  snippet(viewParams: ViewParams, params: object): Remarks & { config: string; yaml: string };
  /** `unsaved` holds the text of config files that are open and changed, by path. */
  edit(
    viewParams: ViewParams,
    params: { unsaved: Record<string, string> },
  ): Remarks & {
    /** The keys that can be written, whether or not the config has their values already. */
    keys: string[];
    /** Each value with the last part of its path, on one line. */
    summary: string;
    /** The strings among the values written, which are no secret. */
    texts: string[];
    edits: { file: string; before: string; after: string }[];
  };
  markdown(viewParams: ViewParams, params: object): string;
  csv(viewParams: ViewParams, params: object): string;
  texts(
    viewParams: ViewParams,
    params: { request: number | null; entry: number },
  ): { title: string; stored: string; sent: string };
  /** The entry's line, and its record laid out for reading, for a source that a text editor cannot show. */
  record(viewParams: ViewParams, params: { entry: number }): { line: number; text: string };
}

type AnyQuestions = Questions & HostQuestions;
export type QuestionName = keyof AnyQuestions;
export type ParamsOf<Name extends QuestionName> = Parameters<AnyQuestions[Name]>[1];
export type AnswerTo<Name extends QuestionName> = ReturnType<AnyQuestions[Name]>;

export type Action =
  | { name: "copyConfig" | "applyConfig" | "copyReport" | "exportCsv"; viewParams: ViewParams }
  | { name: "showDiff"; viewParams: ViewParams; request: number | null; entry: number | null }
  | { name: "showLine"; viewParams: ViewParams; entry: number }
  /** Corrections are remembered per session, by the host. */
  | { name: "saveAssumptions"; assume: SettingInputs }
  | { name: "openSession"; session: string }
  | { name: "openSuccessor" | "openAnother" | "chooseConfig" | "reopenAsText" | "cancel" | "retry" };

export type Question = {
  [Name in keyof Questions]: { name: Name; viewParams: ViewParams; params: ParamsOf<Name> };
}[keyof Questions];

export type Reply = { value: unknown } | { refusal: string };

export type ToHost =
  | { type: "ready" }
  /** Questions that arise together travel together, and are answered together, so that the page changes at once. */
  | { type: "ask"; id: number; questions: Question[] }
  | { type: "act"; action: Action };

/** Commands of the extension that the page carries out, so that users can bind keys to them. */
export const PAGE_COMMANDS = [
  "previousRequest",
  "nextRequest",
  "previousTurn",
  "nextTurn",
  "firstRequest",
  "lastRequest",
  "nextRound",
  "nextMiss",
  "dearestRequest",
  "zoomIn",
  "zoomOut",
  "zoomToFit",
  "find",
  "focusSettings",
  "clearPreview",
  "copyConfig",
  "applyConfig",
  "copyReport",
  "exportCsv",
  "showDiff",
] as const;
export type PageCommand = (typeof PAGE_COMMANDS)[number];

/** What has become of a session's file since it was opened. */
export interface Following {
  /** The file no longer holds the session. */
  gone: boolean;
  /** Why new turns cannot be read. */
  notice: string | null;
  /** Its chat goes on in another session. */
  hasSuccessor: boolean;
}

export type Status =
  | { phase: "loading"; doneBytes: number; totalBytes: number }
  /** `revision` grows whenever answers may have changed. */
  | ({ phase: "open"; revision: number; session: string; assume: SettingInputs; canOpenAsText: boolean } & Following)
  | { phase: "cancelled" | "failed"; message: string; canOpenAsText: boolean };

/** What a session's two ends say. A time that is not known is 0. */
export interface Glimpse {
  /** Its title, or else its first prompt. */
  name: string | null;
  startedAt: number;
  lastAt: number;
  model: string | null;
  /** The last few, shortened. */
  messages: { role: "user" | "assistant"; text: string; at: number }[];
}

/** Where a link from outside the page leads: a request, or else the newest, under a preview that may be empty. */
export interface Destination {
  request: number | null;
  set: SettingInputs;
}

export type ToWebview =
  /** The first message after "ready". `bundle` translates the page. */
  | { type: "start"; language: string; bundle: Record<string, string> | null; fileName: string; followNewest: boolean }
  | { type: "status"; status: Status }
  | { type: "glimpse"; glimpse: Glimpse | null }
  /** Another page on the same session has changed its corrections. */
  | { type: "corrections"; assume: SettingInputs }
  | { type: "answers"; id: number; replies: Reply[] }
  | { type: "refusal"; id: number; message: string }
  | { type: "destination"; destination: Destination }
  | { type: "command"; command: PageCommand };
