// A real Gateway, and an operator's connection to it. Only for scripts that run in the sandbox.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on } from "node:events";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { greeting } from "../../recorder/sign-in.mjs";

export const STATE = path.join(os.homedir(), ".openclaw");
export const WORKSPACE = path.join(STATE, "workspace");

const PORT = 18789;
const TOKEN = "dummy-gateway-token";
const MODEL = "claude-sonnet-4-5";
const PATIENCE_MS = 180_000;

/** One model on the mock provider, two tools, and every background activity off. */
export function gatewayConfig(baseUrl, contextWindow, contextPruning) {
  const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
  const models = [{ id: MODEL, name: MODEL, reasoning: false, input: ["text"], cost, contextWindow, maxTokens: 2048 }];
  return {
    models: {
      providers: { anthropic: { baseUrl, apiKey: "dummy-key", api: "anthropic-messages", models } },
      catalogRefresh: { enabled: false },
    },
    agents: {
      defaults: {
        model: { primary: `anthropic/${MODEL}` },
        utilityModel: "",
        workspace: WORKSPACE,
        skipBootstrap: true,
        heartbeat: { every: "0m" },
        contextPruning,
        compaction: { enabled: false, mode: "default", memoryFlush: { enabled: false } },
      },
    },
    tools: { allow: ["read", "exec"], toolSearch: false },
    skills: { allowBundled: ["none"], workshop: { autonomous: { mode: "off" } } },
    plugins: { allow: ["anthropic"], entries: { anthropic: { enabled: true } }, slots: { memory: "none" } },
    gateway: {
      mode: "local",
      bind: "loopback",
      port: PORT,
      auth: { mode: "token", token: TOKEN },
      controlUi: { enabled: false },
    },
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: "off" } },
    browser: { enabled: false },
    cron: { enabled: false },
  };
}

/** Starts the Gateway of the openclaw package in `root`. It ends with the sandbox. */
export async function startGateway(root) {
  const child = spawn(process.execPath, [path.join(root, "openclaw.mjs"), "gateway"], {
    cwd: os.homedir(),
    env: { ...process.env, OPENCLAW_EXEC_SHELL_SNAPSHOT: "0" },
  });
  let log = "";
  for (const output of [child.stdout, child.stderr]) output.on("data", (text) => (log += text));

  async function until(what, attempt) {
    let failure;
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end && child.exitCode === null; await sleep(300)) {
      const answer = await attempt().catch((error) => void (failure = error));
      if (answer) return answer;
    }
    throw new Error(`The Gateway did not ${what}. Its log:\n${log}`, { cause: failure });
  }

  const call = await until("start", connect);
  return {
    /** Resolves once the run has ended. */
    say: (sessionKey, message) => call("agent", { sessionKey, message, idempotencyKey: randomUUID() }),
    /** Lets `edit` change openclaw.json, and resolves once the change is in force. */
    async reloadAfter(edit) {
      const inForce = async () => (await call("config.get", {})).appliedConfigHash;
      const before = await inForce();
      await edit();
      await until("reload its config", async () => (await inForce()) !== before);
    },
  };
}

/** Returns a function that calls one of the Gateway's methods. */
async function connect() {
  const socket = new WebSocket(`ws://127.0.0.1:${PORT}`);
  const closed = new AbortController();
  socket.onclose = socket.onerror = () => closed.abort();
  async function frameWhere(matches) {
    for await (const [{ data }] of on(socket, "message", { signal: closed.signal })) {
      const frame = JSON.parse(data);
      if (matches(frame)) return frame;
    }
  }
  async function call(method, params) {
    const id = randomUUID();
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    const { ok, payload, error } = await frameWhere((frame) => frame.id === id && frame.payload?.status !== "accepted");
    if (!ok) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return payload;
  }
  const challenge = await frameWhere(({ event }) => event === "connect.challenge");
  await call("connect", greeting(TOKEN, challenge.payload.nonce));
  return call;
}
