// No test may read or change what Prunescope remembers or caches for the user who runs it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "prunescope-state-"));
process.env.XDG_STATE_HOME = folder;
process.env.XDG_CACHE_HOME = join(folder, "cache");
// Nor may one list that user's sessions of pi and Claude Code.
process.env.PI_CODING_AGENT_SESSION_DIR = process.env.CLAUDE_CONFIG_DIR = join(folder, "none");
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
