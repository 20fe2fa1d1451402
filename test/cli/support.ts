import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { call, digits, linesOf, reply, result, user } from "../engine/support";

export const ROOT = join(__dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

/** The environment holds nothing but `env`, so no state folder of the machine's is found. */
export function cli(args, env = {}) {
  const options = {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { OPENCLAW_HOME: __dirname, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME, ...env },
  };
  return spawnSync(process.execPath, [CLI, ...args], options);
}

export function output(...args) {
  const { status, stdout, stderr } = cli(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const json = (...args) => JSON.parse(output(...args, "--json"));

/** Long results and two-hour pauses without pruning, so that there is something to advise. */
export function idleSession(turns, id = "s") {
  const steps = [];
  let cached = 0;
  const billed = (message, prompt, cacheRead) => {
    cached = prompt;
    return {
      ...message,
      model: "claude-sonnet-4-5",
      usage: { input: 3, output: 10, cacheRead, cacheWrite: prompt - cacheRead },
    };
  };
  for (let turn = 0; turn < turns; turn++) {
    steps.push(2 * 3_600_000, user(), billed(call(turn), 2000 + turn * 10_000, 0), result(turn, digits(40_000)));
    steps.push(billed(reply(), cached + 9990, cached));
  }
  const [header, ...entries] = linesOf(steps);
  return [{ ...header, id }, ...entries];
}
