import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { installOpenClaw, isolatedEnv } from "./install";

/** Starts a process in which a real release loads configs. Call `stop()` on the result. */
export async function startLoader(version) {
  const { node, root } = await installOpenClaw(version);
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "prunescope-openclaw-"));
  const child = fork(path.join(__dirname, "load-config.mjs"), [root], {
    execPath: node,
    execArgv: ["--no-warnings"],
    cwd: home,
    env: isolatedEnv(node, home),
  });
  const exited = once(child, "exit");
  async function reply() {
    const died = exited.then(([code]) => [{ fault: `OpenClaw's process ended with status ${code}.` }]);
    const [message] = await Promise.race([once(child, "message"), died]);
    if (message.fault) throw new Error(message.fault);
    return message;
  }
  await reply();
  return {
    /** Either `{ issues }`, or `{ settings }`: what is in force for the agent and the chat of a session key. */
    load(file, sessionKey) {
      child.send({ file, sessionKey });
      return reply();
    },
    /** Whether the release's code holds a word. Model parameters are free in form, so no schema tells which it reads. */
    async mentions(word) {
      child.send({ word });
      return (await reply()).found;
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}
