import type { Config, Overrides } from "../config/types";
import type { Summaries } from "../overview/summary";
import type { Notice } from "../wording/notice";
import type { Choices } from "./choices";
import type { FolderListing } from "./list-folder";

/** Each includes those before it. "analysis" brings the causes and the advice, and "changes" whether a change worked. */
export type Stage = "costs" | "analysis" | "changes";

export interface SummariseOptions {
  /** How far to go. By default, all the way. */
  upTo?: Stage;
  /** Only this agent's sessions go beyond their costs. */
  agent?: string;
  /** A config and corrections for every session, and those that the user has given single sessions. */
  config?: string;
  assume?: Overrides;
  choices?: Choices;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  signal?: AbortSignal;
  /** Called before any session is read. It may throw, to refuse. */
  onListed?(listing: FolderListing): void;
  /** Gets a digest of all that the summaries depend on. If it says yes, none is loaded and the members have none. */
  isKnown?(fingerprint: string): boolean;
  /** Counts the sessions that the cache lacks. */
  onProgress?(stage: Stage, done: number, total: number): void;
  /** If given, and some analysis is missing, all costs are read first and passed here. That takes a little longer. */
  onCosts?(summaries: FolderSummaries): void;
}

export interface FolderSummaries extends Summaries {
  /** `configs` are those that its sessions have unless another was chosen. */
  folders: (Summaries["folders"][number] & { configs: (Config | null)[] })[];
  /** From listing the folders. */
  notices: Notice[];
  /** The error behind the first of the members' problems. */
  failure: Error | null;
}
