// One recording, in the shapes of OpenClaw's two exports.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonl, RECORDINGS } from "./sessions";

export const stored = readFileSync(join(RECORDINGS, "2026.9.6/soft-trim/transcript.jsonl"), "utf8");
export const [header, ...entries] = stored
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export function page(data = { header, entries, systemPrompt: "x".repeat(998), tools: [] }) {
  const encoded = Buffer.from(JSON.stringify(data)).toString("base64");
  return `<!doctype html>\n<body><script\n  id="session-data"\n  type="application/json"\n  >${encoded}</script></body>`;
}

const event = (source, type, fields) => ({
  traceSchema: "openclaw-trajectory",
  source,
  type,
  sessionId: header.id,
  ...fields,
});
export const metadata = event("runtime", "trace.metadata", {
  ts: entries[0].timestamp,
  runId: entries.find(({ message }) => message?.__openclaw?.runId).message.__openclaw.runId,
  data: { harness: { version: "2026.9.5" } },
});

export function bundle(mask = (key) => `${key.slice(0, 6)}…${key.slice(-4)}`) {
  const events = entries.map(({ type, id, parentId, timestamp, ...data }, index) =>
    event("transcript", data.message ? `${data.message.role}.message` : `session.${type}`, {
      ts: timestamp,
      sourceSeq: index + 1,
      entryId: id,
      parentEntryId: parentId,
      data: JSON.parse(JSON.stringify(data), (name, value) => (name === "key" ? mask(value) : value)),
    }),
  );
  const call = event("transcript", "tool.call", { entryId: entries[0].id, data: {} });
  return jsonl([metadata, ...events.reverse(), call]);
}
