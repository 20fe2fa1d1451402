// Real OpenClaw releases from npm, kept in the user's cache folder, and an environment that keeps them apart.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

export const RELEASES = ["2026.7.35", "2026.9.6"];

/** The oldest Node that both releases accept. */
const NODE_VERSION = "24.16.0";
const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "prunescope/openclaw");
const SWITCHES = ["NO_AUTO_UPDATE", "NO_RESPAWN", "DISABLE_BONJOUR", "SKIP_CHANNELS", "SKIP_CRON"];

/** Returns the package's folder. An install gets its final name only once it is whole. */
async function install(name, version) {
  const prefix = path.join(CACHE, `${name}-${version}`);
  if (!fs.existsSync(prefix)) {
    fs.mkdirSync(CACHE, { recursive: true });
    const partial = fs.mkdtempSync(`${prefix}.partial-`);
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-engine-strict", "--loglevel=error"];
    try {
      await promisify(execFile)("npm", ["install", ...flags, "--prefix", partial, `${name}@${version}`]);
      fs.renameSync(partial, prefix);
    } finally {
      fs.rmSync(partial, { recursive: true, force: true });
    }
  }
  return path.join(prefix, "node_modules", name);
}

/** The folder of the openclaw package, and a Node that can run it. */
export async function installOpenClaw(version) {
  // npm's `node` package fetches this one in an install script, and no scripts are run.
  const node = await install(`node-${process.platform}-${process.arch}`, NODE_VERSION);
  return { node: path.join(node, "bin/node"), root: await install("openclaw", version) };
}

/** OpenClaw's whole environment. Nothing is inherited, so it sees no real credential or state. */
export function isolatedEnv(node, home) {
  return {
    HOME: home,
    TMPDIR: home,
    PATH: `${path.dirname(node)}:/usr/bin:/bin`,
    DO_NOT_TRACK: "1",
    ...Object.fromEntries(SWITCHES.map((name) => [`OPENCLAW_${name}`, "1"])),
  };
}
