import { join } from "node:path";
import { isFolder } from "../containers/files";
import { pathFrom, type Environment } from "./state-folders";

export interface ProgramFolder {
  path: string;
  program: string;
}

/** Where pi and Claude Code keep their sessions, if they do. Their credentials lie above these folders. */
export function findProgramFolders({ env, home }: Environment): ProgramFolder[] {
  const pi = pathFrom(env.PI_CODING_AGENT_DIR, home) ?? join(home, ".pi", "agent");
  const movedClaude = pathFrom(env.CLAUDE_CONFIG_DIR, home);
  const claude = movedClaude ? [movedClaude] : [join(home, ".claude"), join(home, ".config", "claude")];
  return [
    { program: "pi", path: pathFrom(env.PI_CODING_AGENT_SESSION_DIR, home) ?? join(pi, "sessions") },
    ...claude.map((folder) => ({ program: "Claude Code", path: join(folder, "projects") })),
  ].filter(({ path }) => isFolder(path));
}
