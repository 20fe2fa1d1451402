import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import { accessError, isFile, isFolder, statOf } from "../containers/files";
import { pathKey } from "../paths";
import { isPageName, isStoreName, isTranscriptName } from "./file-names";
import { IMPORT_ARCHIVE, STORE_NAME, storeIn } from "./state-folders";

/** A file or folder that a listing leaves out, with the cause. */
export interface Failure {
  file: string;
  error: InputError;
}

const SKIPPED_FOLDERS = ["node_modules", "cold", IMPORT_ARCHIVE];
const MAX_DEPTH = 6;

/** A gzipped transcript cannot be read, and is found so that the listing can say so. */
const mayHoldSessions = (name: string): boolean =>
  isTranscriptName(name.replace(/\.gz$/i, "")) || isStoreName(name) || isPageName(name);

const isAgentFolder = (folder: string): boolean => isFolder(join(folder, "sessions")) || isFile(storeIn(folder));

/** The files at a path that may hold sessions, by their names, and the folders that could not be searched. */
export function findFiles(
  path: string,
  storeFolders: readonly string[] = [],
): { files: string[]; failures: Failure[] } {
  try {
    if (!statSync(path).isDirectory()) return { files: [path], failures: [] };
  } catch (error) {
    throw accessError(path, error);
  }
  const search = new FolderSearch();
  const files = [...search.filesUnder(path, 0), ...storeFolders.flatMap((folder) => search.filesIn(folder))];
  return { files: [...new Set(files)], failures: search.failures };
}

class FolderSearch {
  readonly failures: Failure[] = [];
  /** By real path, since links can lead to a folder twice, or in a circle. */
  private readonly searched = new Set<string>();

  filesIn(folder: string): string[] {
    const names = this.childrenOf(folder).map(({ name }) => name);
    return names.filter(mayHoldSessions).map((name) => join(folder, name));
  }

  filesUnder(folder: string, depth: number): string[] {
    if (depth > MAX_DEPTH)
      return this.fail(folder, new InputError(t("It lies more than {0} folders deep.", MAX_DEPTH)));
    const children = this.childrenOf(folder);
    const paths = (...names: string[]): string[] =>
      children.filter(({ name }) => names.includes(name)).map(({ name }) => join(folder, name));
    // The rest of a state folder or an agent's folder is workspaces, logs and credentials.
    const agents = paths("agents").flatMap((path) => this.subfoldersOf(path, this.childrenOf(path)));
    const inAgents = agents.flatMap((agent) => this.filesUnder(agent, depth + 1));
    if (agents.some(isAgentFolder)) return inAgents;
    if (basename(dirname(folder)) === "agents" && isAgentFolder(folder)) {
      const stores = paths("agent").flatMap((path) => this.filesIn(path));
      return [
        ...stores.filter((file) => basename(file) === STORE_NAME),
        ...paths("sessions").flatMap((path) => this.filesUnder(path, depth + 1)),
      ];
    }
    const subfolders = new Set(this.subfoldersOf(folder, children));
    const own = children.flatMap(({ name }) => (mayHoldSessions(name) ? join(folder, name) : []));
    return [
      ...own.filter((path) => !subfolders.has(path)),
      ...inAgents,
      ...[...subfolders].flatMap((path) => this.filesUnder(path, depth + 1)),
    ];
  }

  private subfoldersOf(folder: string, children: Dirent[]): string[] {
    return children.flatMap((child) => {
      const { name } = child;
      if (child.isFile() || SKIPPED_FOLDERS.includes(name) || name.startsWith(".")) return [];
      const path = join(folder, name);
      const stats = child.isSymbolicLink() ? statOf(path) : child;
      if (!stats && !mayHoldSessions(name)) return this.fail(path, new InputError(t("The link leads nowhere.")));
      return stats?.isDirectory() ? path : [];
    });
  }

  /** Nothing for a folder that was searched before. */
  private childrenOf(folder: string): Dirent[] {
    try {
      const real = pathKey(realpathSync(folder));
      if (this.searched.has(real)) return [];
      this.searched.add(real);
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ENOTDIR" ? [] : this.fail(folder, accessError(folder, error));
    }
  }

  private fail(file: string, error: InputError): [] {
    this.failures.push({ file, error });
    return [];
  }
}
