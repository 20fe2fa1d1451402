import { after } from "mocha";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { resolve } from "../../src/config/assumptions/resolve";
import { readConfig } from "../../src/config/file/read";
import { refuseAny } from "../../src/config/key-errors";
import { openTranscript } from "../../src/sources/open";

export const RECORDINGS = path.join(__dirname, "../fixtures/recordings");

const scratch = mkdtempSync(path.join(tmpdir(), "prunescope-config-"));
after(() => rmSync(scratch, { recursive: true }));

/** Writes files into a new folder and returns the path of the first. */
export function write(files) {
  const folder = mkdtempSync(path.join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const verbatim = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(path.join(folder, name), verbatim ? content : JSON.stringify(content, null, 2));
  }
  return path.join(folder, Object.keys(files)[0]);
}

export const readText = (file) => readFileSync(file, "utf8");
export const configOf = (content, env = {}) => readConfig(write({ "openclaw.json": content }), env);
export const withPruning = (contextPruning, rest = {}) => ({ agents: { defaults: { contextPruning } }, ...rest });
export const withProfile = (mode) => ({ auth: { profiles: { a: { provider: "anthropic", mode } } } });

export async function open(file) {
  const opened = await openTranscript(file);
  opened.close();
  return opened.transcript;
}

export const recording = (name) => open(path.join(RECORDINGS, name, "transcript.jsonl"));

/** One finished turn with one tool call, as pi writes it. */
export async function session({
  provider = "anthropic",
  api = "anthropic-messages",
  model = "claude-sonnet-4-5",
  prompt = 1000,
  info = {},
} = {}) {
  const reply = {
    role: "assistant",
    provider,
    api,
    model,
    usage: { input: prompt, output: 5, cacheRead: 0, cacheWrite: 0 },
  };
  const messages = [
    { role: "user", content: "Read it" },
    { ...reply, stopReason: "toolUse", content: [{ type: "toolCall", id: "c", name: "read", arguments: {} }] },
    { role: "toolResult", toolCallId: "c", toolName: "read", content: [{ type: "text", text: "text" }] },
    { ...reply, stopReason: "stop", content: [{ type: "text", text: "Done" }] },
  ];
  const timestamp = "2026-03-20T10:00:00.000Z";
  const entries = messages.map((message, i) => ({
    type: "message",
    id: `e${i}`,
    parentId: i ? `e${i - 1}` : null,
    timestamp,
    message: { ...message, timestamp: Date.parse(timestamp) + i },
  }));
  const lines = [{ type: "session", version: 3, id: "s", timestamp }, ...entries].map((line) => JSON.stringify(line));
  const transcript = await open(write({ "session.jsonl": `${lines.join("\n")}\n` }));
  Object.assign(transcript.info, info);
  return transcript;
}

function resolveOrRefuse(inputs) {
  const resolved = resolve(inputs);
  refuseAny(resolved.problems);
  return resolved;
}

export const asRan = (transcript, config = null, assume = {}) =>
  resolveOrRefuse({ transcript, config, assume, set: null }).asRan;
export const preview = (transcript, set, config = null, assume = {}) =>
  resolveOrRefuse({ transcript, config, assume, set }).preview;
export const warningIds = (resolution) => resolution.warnings().map(({ id }) => id);
