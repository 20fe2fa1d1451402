import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { median } from "./rows";

export const ROOT = path.join(__dirname, "../..");
export const CACHE = path.join(ROOT, ".cache/bench");

/** A program and its arguments. */
export type Command = string[];

export function scratch(name: string): string {
  const folder = path.join(CACHE, "scratch", name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

export const cli = (args: string[], node = process.execPath): Command => [
  node,
  path.join(ROOT, "dist/cli.js"),
  ...args,
];
export const floor = (file: string, node = process.execPath): Command => [
  node,
  path.join(__dirname, "floor.cjs"),
  file,
];

/** Times a whole process. It inherits no variables, since some, such as NODE_EXTRA_CA_CERTS, double Node's start-up. */
export function run([program, ...args]: Command): { time: number; stdout: string; stderr: string } {
  const offline = { PI_OFFLINE: "1", LLM_USAGE_SKIP_UPDATE_CHECK: "1", LLM_USAGE_EVENT_STORE: "0" };
  const env = { PATH: process.env.PATH, HOME: scratch("home"), ...offline };
  const started = performance.now();
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd: ROOT, env, maxBuffer: 2 ** 28 });
  const time = performance.now() - started;
  if (status !== 0) throw error ?? new Error(`Exit ${status}: ${/.*error.*/i.exec(String(stderr)) ?? stderr}`);
  return { time, stdout: String(stdout), stderr: String(stderr) };
}

/** The median time of each. They take turns, so that a busy moment costs all of them alike. */
export function race(rounds: number, ...commands: Command[]): number[] {
  const times = Array.from({ length: rounds }, () => commands.map((command) => run(command).time));
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

export function peakMegabytes([node, ...args]: Command): number {
  const { stderr } = run([node, "--require", path.join(__dirname, "peak.cjs"), ...args]);
  return (Number(/VmHWM:\s*(\d+)/.exec(stderr)?.[1]) * 1024) / 1e6;
}

/** Runs a script of jobs/ in fresh processes, bundled as the product is, and gives the median of each figure it prints. */
export function runJob(name: string, rounds: number, ...args: string[]): Record<string, number> {
  const outfile = path.join(scratch("jobs"), `${name}.js`);
  const entryPoints = [path.join(__dirname, `../jobs/${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", target: "node20" });
  const all = Array.from({ length: rounds }, () => JSON.parse(run([process.execPath, outfile, ...args]).stdout));
  return Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((figures) => figures[key]))]));
}
