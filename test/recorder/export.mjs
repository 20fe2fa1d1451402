// Writes a recording: its transcript, its config, and the calls that the provider billed and no transcript holds.
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { gzipSync, zstdDecompressSync } from "node:zlib";
import { STATE } from "./config.mjs";

function transcriptOf(agent) {
  const index = `${agent}/sessions/sessions.json`;
  if (fs.existsSync(index)) {
    const { sessionId } = JSON.parse(fs.readFileSync(index, "utf8"))["agent:main:main"];
    return fs.readFileSync(`${agent}/sessions/${sessionId}.jsonl`, "utf8");
  }
  const db = new DatabaseSync(`${agent}/agent/openclaw-agent.sqlite`, { readOnly: true });
  const rows = db.prepare("SELECT * FROM transcript_events ORDER BY seq").all();
  return rows.map((row) => `${row.event_json ?? zstdDecompressSync(row.event_zstd)}\n`).join("");
}

export function writeRecording(out, release, config, { systemLines, summaryCalls }) {
  const transcript = transcriptOf(`${STATE}/agents/main`);
  const leak = [...systemLines].find(
    (line) => line.length >= 40 && transcript.includes(JSON.stringify(line).slice(1, 41)),
  );
  if (leak) throw new Error(`The transcript holds OpenClaw's prompt text: ${leak}`);
  fs.writeFileSync(`${out}/transcript.jsonl.gz`, gzipSync(transcript, { level: 9 }));
  fs.writeFileSync(`${out}/openclaw.json`, JSON.stringify(config, null, 2));
  fs.writeFileSync(`${out}/case.json`, `${JSON.stringify({ release, summaryCalls }, null, 2)}\n`);
}
