import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import path from "node:path";
import { CACHE, scratch, type Command } from "./processes";

const FOLDER = path.join(CACHE, "peers");
const PEERS = {
  ccusage: { name: "ccusage", version: "20.0.24", script: "src/cli.js" },
  "llm-usage-metrics": { name: "llm-usage-metrics", version: "0.8.0", script: "dist/index.js" },
  pi: { name: "@mariozechner/pi-coding-agent", version: "0.73.1", script: "dist/cli.js" },
};

export type Peer = keyof typeof PEERS;

export const labelOf = (peer: Peer): string => `${peer} ${PEERS[peer].version}`;

/** Installs the peer on first use. */
export function peerCommand(peer: Peer, args: string[]): Command {
  const { name, version, script } = PEERS[peer];
  const file = path.join(FOLDER, "node_modules", name, script);
  if (!existsSync(file)) {
    const install = ["install", "--prefix", FOLDER, "--ignore-scripts", "--save-exact", `${name}@${version}`];
    execFileSync("npm", install, { stdio: "pipe" });
  }
  return [process.execPath, file, ...args];
}

/** Peers read a folder of agents, and pi can rewrite its input. */
export function copyForPeers(file: string): { agents: string; copy: string } {
  const copy = path.join(scratch("agents/main/sessions"), "session.jsonl");
  copyFileSync(file, copy);
  return { agents: scratch("agents"), copy };
}
