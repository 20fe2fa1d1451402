import { join } from "node:path";
import { isFolder } from "../containers/files";
import { pathFrom, type Environment } from "./state-folders";

export interface ProgramFolder {
  path: string;
  program: string;
}

/** Where pi and Claude Code keep their sessions, if they do. Their credentials lie above these folders. */
export function findProgramFolders({ env, home }: Environment): ProgramFolder[] {
  return [
    { program: "pi", path: join(pathFrom(env.PI_CODING_AGENT_DIR, home) ?? join(home, ".pi", "agent"), "sessions") },
    { program: "Claude Code", path: join(pathFrom(env.CLAUDE_CONFIG_DIR, home) ?? join(home, ".claude"), "projects") },
  ].filter(({ path }) => isFolder(path));
}
