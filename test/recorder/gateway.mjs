// Starts a Gateway process and talks to it as a paired local operator client.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY_PORT, GATEWAY_TOKEN, HOME } from "./config.mjs";
import { greeting } from "./sign-in.mjs";

const SESSION_KEY = "agent:main:main";

async function connect() {
  const socket = new WebSocket(`ws://127.0.0.1:${GATEWAY_PORT}`);
  const waiters = new Set();
  const waitFor = (matches) => new Promise((resolve, reject) => waiters.add({ matches, resolve, reject }));
  socket.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    for (const waiter of waiters) if (waiter.matches(frame) && waiters.delete(waiter)) waiter.resolve(frame);
  };
  socket.onclose = socket.onerror = (event) =>
    waiters.forEach((waiter) => waiter.reject(new Error(`socket closed ${event.reason ?? ""}`)));
  const request = (method, params) => {
    const id = randomUUID();
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    return waitFor((frame) => frame.id === id && frame.payload?.status !== "accepted");
  };
  const challenge = await waitFor((frame) => frame.event === "connect.challenge");
  const hello = await request("connect", greeting(GATEWAY_TOKEN, challenge.payload.nonce));
  if (!hello.ok) {
    socket.close();
    throw new Error(JSON.stringify(hello.error));
  }
  return { socket, request, waitFor };
}

export async function startGateway({ node, entry, env, logFile }) {
  const log = openSync(logFile, "a");
  const child = spawn(node, [entry, "gateway"], { env, cwd: HOME, stdio: ["ignore", log, log], detached: true });
  const exited = once(child, "exit");
  let client;
  /** A settings change can restart the Gateway in place, so every call checks the socket first. */
  async function connected() {
    for (const deadline = Date.now() + 500_000; client?.socket.readyState !== WebSocket.OPEN;) {
      if (child.exitCode !== null) throw new Error(`the Gateway exited with ${child.exitCode}; see gateway.log`);
      client = await connect().catch(async (error) => {
        if (Date.now() > deadline) throw error;
        await sleep(1500);
      });
    }
    return client;
  }
  await connected();
  return {
    async send({ via, message, sessionKey = SESSION_KEY }) {
      await connected();
      const params = { sessionKey, message, idempotencyKey: randomUUID() };
      if (via !== "chat") return client.request("agent", params);
      const ended = client.waitFor(
        (frame) =>
          frame.event === "chat" &&
          frame.payload.runId === params.idempotencyKey &&
          ["final", "error", "aborted"].includes(frame.payload.state),
      );
      ended.catch(() => {});
      const started = await client.request("chat.send", params);
      return started.ok ? Promise.race([ended, sleep(150_000, { timedOut: true })]) : started;
    },
    async stop() {
      client.socket.close();
      process.kill(-child.pid, "SIGTERM");
      const timer = setTimeout(() => process.kill(-child.pid, "SIGKILL"), 60_000);
      await exited;
      clearTimeout(timer);
    },
  };
}
