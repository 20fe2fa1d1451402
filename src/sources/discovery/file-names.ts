import { basename, join } from "node:path";
import { isFile, isFolder } from "../containers/files";

const TRANSCRIPT = /\.jsonl(\.(?:reset|deleted)\.[\dTZ.:-]+(?:\.[0-9a-f]{32})?)?(\.zst)?$/i;
const COPY_OR_LOG = /\.(checkpoint\.[^.]+|trajectory)\.jsonl/i;
const EXPORTED_PAGE = /^(openclaw|pi)-session-.*\.html$/i;
const BUNDLE_EVENTS = "events.jsonl";
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

/** Whether a name is a transcript's. The backups, checkpoints, trajectories and work files beside them are not. */
export const isTranscriptName = (name: string): boolean => TRANSCRIPT.test(name) && !COPY_OR_LOG.test(name);

export const isPageName = (name: string): boolean => EXPORTED_PAGE.test(name);

export const isStoreName = (name: string): boolean => /\.sqlite$/i.test(name);

/** A trajectory bundle's folder stands for its events. Any other path stands for itself. */
export const fileToOpen = (path: string): string =>
  isFolder(path) && isFile(join(path, BUNDLE_EVENTS)) ? join(path, BUNDLE_EVENTS) : path;

export const isArchiveName = (name: string): boolean => TRANSCRIPT.exec(name)?.[1] !== undefined;

/** The session id in a file's name, for lack of a header. A thread's topic is left out, since it can be a chat id. */
export function idFromName(file: string): string {
  const stem = basename(file).replace(TRANSCRIPT, "").split("-topic-")[0];
  return stem.startsWith("agent-") ? stem : (UUID.exec(stem)?.[0] ?? stem);
}
