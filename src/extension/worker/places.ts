import { homedir } from "node:os";
import { findProgramFolders } from "../../sources/discovery/program-folders";
import { findStateFolders } from "../../sources/discovery/state-folders";
import { isSamePath } from "../../sources/paths";
import type { ListedFolder, ListOptions } from "./messages";

export type Place = Omit<ListedFolder, "sessions"> & { isAdded: boolean };

/** Where sessions are looked for: OpenClaw's own folders, those that the user added, then other programs'. */
export function placesOf({ extra, listsOtherPrograms }: ListOptions): Place[] {
  const environment = { env: process.env, home: homedir() };
  const places: Place[] = [
    ...findStateFolders(environment).map(({ path }) => ({ path, program: null, isAdded: false })),
    ...extra.map((path) => ({ path, program: null, isAdded: true })),
    ...(listsOtherPrograms ? findProgramFolders(environment) : []).map((found) => ({ ...found, isAdded: false })),
  ];
  return places.filter(({ path }, place) => places.findIndex((other) => isSamePath(other.path, path)) === place);
}
