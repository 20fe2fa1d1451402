import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { analyse } from "../../src/analysis/analyse";
import { analysePreview } from "../../src/analysis/preview";
import { loadPrices } from "../../src/analysis/cost/prices";
import { findRelease } from "../../src/engine/releases/releases";
import { replay } from "../../src/engine/replay/replay";
import { DEFAULT_SETTINGS } from "../../src/engine/settings";
import { openTranscript } from "../../src/sources/open";

const OVERHEAD = 1000;
const text = (tokens) => "word".repeat(tokens);

export function scenario({
  release = "2026.9.6",
  window = 100_000,
  view = "as-ran",
  mode = "off",
  ...compaction
} = {}) {
  const settings = { ...DEFAULT_SETTINGS, mode, compaction: { ...DEFAULT_SETTINGS.compaction, ...compaction } };
  return { view, route: "proxy", rules: findRelease(release).rules, settings, windowOf: () => window };
}

/** Builds a session whose usage is exactly four characters a token on top of a fixed overhead. */
export class Session {
  entries = [];
  tokens = OVERHEAD;
  now = Date.UTC(2026, 9, 1);
  tip = null;

  add(type, fields) {
    const id = `e${this.entries.length}`;
    this.entries.push({ type, id, parentId: this.tip, timestamp: new Date(this.now).toISOString(), ...fields });
    this.tip = id;
    return this;
  }

  message(role, content, tokens, fields = {}) {
    this.tokens += tokens;
    return this.add("message", { message: { role, content, timestamp: this.now, ...fields } });
  }

  request(content, stopReason, fields = {}) {
    const usage = { input: this.tokens, output: 1, cacheRead: 0, cacheWrite: 0 };
    const model = { provider: "anthropic", model: "claude-sonnet-4-5", api: "anthropic-messages" };
    return this.message("assistant", content, 1, { ...model, usage, stopReason, ...fields });
  }

  /** Ten minutes on: a prompt, a request for each result, and a closing reply. Results are texts or token counts. */
  turn(results = [], prompt = "Next") {
    this.now += 600_000;
    this.message("user", prompt, Math.ceil(prompt.length / 4));
    for (const result of results) {
      const [id, output] = [`call${this.entries.length}`, typeof result === "number" ? text(result) : result];
      this.request([{ type: "toolCall", id, name: "exec", arguments: {} }], "toolUse");
      this.message("toolResult", [{ type: "text", text: output }], Math.ceil(output.length / 4), {
        toolCallId: id,
        toolName: "exec",
      });
    }
    return this.request([{ type: "text", text: "Done" }], "stop");
  }

  turns(count, results) {
    for (let i = 0; i < count; i++) this.turn(results);
    return this;
  }

  /** Keeps the last turn. */
  compaction(tokensAfter, summary = "So far.") {
    const firstKeptEntryId = this.entries.findLast(({ message }) => message?.role === "user").id;
    const tokensBefore = this.tokens;
    this.tokens = tokensAfter;
    return this.add("compaction", { summary, firstKeptEntryId, tokensBefore });
  }

  async analyse(options, previewOptions) {
    const folder = mkdtempSync(path.join(tmpdir(), "prunescope-"));
    const file = path.join(folder, "session.jsonl");
    const lines = [{ type: "session", version: 3, id: "s" }, ...this.entries];
    writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    cleanups.push(() => rmSync(folder, { recursive: true }));
    return analyseFile(file, options, previewOptions);
  }
}

const cleanups = [];

export function closeSessions() {
  while (cleanups.length > 0) cleanups.pop()();
}

export async function analyseFile(file, options, previewOptions) {
  const opened = await openTranscript(file);
  cleanups.push(() => opened.close());
  const { transcript } = opened;
  const asRan = analyse(replay(transcript, scenario(options)), await loadPrices(transcript));
  if (!previewOptions) return asRan;
  return analysePreview(replay(transcript, scenario({ ...options, ...previewOptions, view: "preview" })), asRan);
}
