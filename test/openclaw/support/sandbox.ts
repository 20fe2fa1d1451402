// Runs a script where OpenClaw can reach nothing but loopback. It needs Linux, `unshare` and `ip`.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { installOpenClaw, isolatedEnv } from "./install";

/** When the first process of a PID namespace ends, the kernel ends all the others, so none can be left behind. */
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"];
const WITH_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
const TIME_LIMIT_MS = 480_000;

/** The script gets the folder of the openclaw package and an empty home, and prints its answer as JSON. */
export async function runInSandbox(version, script) {
  const { node, root } = await installOpenClaw(version);
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "prunescope-gateway-"));
  const command = [node, "--no-warnings", "--import", "tsx", script, root];
  try {
    const { stdout } = await promisify(execFile)(
      "unshare",
      [...NAMESPACES, "sh", "-c", WITH_LOOPBACK, "sh", ...command],
      { env: isolatedEnv(node, home), maxBuffer: 2 ** 28, timeout: TIME_LIMIT_MS, killSignal: "SIGKILL" },
    );
    return JSON.parse(stdout);
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
