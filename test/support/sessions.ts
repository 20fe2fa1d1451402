import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "mocha";
import { readTranscript } from "../../src/sources/open";

export const RECORDINGS = join(__dirname, "../fixtures/recordings");
export const START = Date.UTC(2026, 2, 1);

export const header = (id = "s1", fields = {}) => ({ type: "session", version: 3, id, ...fields });

export const entry = (type, id, parentId, fields = {}) => ({
  type,
  id,
  parentId,
  timestamp: new Date(START).toISOString(),
  ...fields,
});

export const user = (id, parentId, content = `Prompt ${id}`) =>
  entry("message", id, parentId, { message: { role: "user", content, timestamp: START } });

export const assistant = (id, parentId, fields = {}) =>
  entry("message", id, parentId, {
    message: {
      role: "assistant",
      content: [{ type: "text", text: `Reply ${id}` }],
      provider: "anthropic",
      model: "claude-sonnet-4-5",
      api: "anthropic-messages",
      responseId: `response-${id}`,
      usage: { input: 10, output: 5, cacheRead: 100, cacheWrite: 20 },
      stopReason: "stop",
      timestamp: START,
      ...fields,
    },
  });

export const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

/** Reads a session with a header and these entries. */
export const sessionOf = (...entries) => readTranscript(Buffer.from(jsonl([header(), ...entries])));

/** The ids from the root to an entry. */
export function pathTo(transcript, index = transcript.tip) {
  const ids = [];
  for (let at = index; at >= 0; at = transcript.entries[at].parent) ids.push(transcript.entries[at].id);
  return ids.reverse().join(" ");
}

/** Everything that a transcript says, without where it is stored. */
export const contentOf = (transcript) => ({
  tip: transcript.tip,
  entries: transcript.entries.map((item) => ({
    ...item,
    line: 0,
    offset: 0,
    bytes: 0,
    message: item.facts && transcript.messageOf(item),
  })),
  requests: transcript.requests.map((request) => ({ ...request, entry: request.entry.index })),
});

/** Call inside `describe`. Returns a function that makes a new folder holding the given files. */
export function scratchFolders() {
  const made = [];
  after(() => made.forEach((folder) => rmSync(folder, { recursive: true })));
  return (files = {}) => {
    const folder = mkdtempSync(join(tmpdir(), "prunescope-"));
    made.push(folder);
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };
}

/** One Zstandard frame that stores up to 128 KiB uncompressed, since Node 20 has no encoder. */
export function zstdFrame(text) {
  const bytes = Buffer.from(text);
  const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, 0, 0, 0]);
  frame.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([frame, bytes]);
}
