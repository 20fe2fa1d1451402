// A cache trace, most of whose lines repeat the whole history.
import { createHash } from "node:crypto";

const REQUESTS_PER_RUN = 4;
const RUNS_PER_PROMPT = 5;
/** The history starts afresh after this many requests, as it does at a compaction. */
const REQUESTS_PER_HISTORY = 150;

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");
const filler = (lines: number): string => 'The depot said "ship it", and the batch went out.\n'.repeat(lines);

/** Every line is of the one session, so that none can be passed over as another's. */
export function* traceLines(sessionId: string, megabytes: number): Generator<string> {
  for (let request = 0, bytes = 0; bytes < megabytes * 1e6; request++) {
    const run = Math.floor(request / REQUESTS_PER_RUN);
    const memory = `Note ${Math.floor(run / RUNS_PER_PROMPT)}`;
    const system = `# Project Context\n## /demo/AGENTS.md\n${filler(600)}## /demo/MEMORY.md\n${memory}`;
    const systemDigest = digestOf(system);
    const messages = Array.from({ length: 1 + 2 * (request % REQUESTS_PER_HISTORY) }, (_, place) => ({
      role: place % 2 ? "assistant" : "toolResult",
      content: [{ type: "text", text: filler(place % 2 ? 4 : 50) }],
    }));
    const ids = { runId: `run-${run}`, sessionId, ts: new Date(Date.UTC(2026, 0, 1, 0, request)).toISOString() };
    const history = { messageCount: messages.length, messages };
    const text = [
      { stage: "prompt:before", ...history },
      { stage: "cache:state", options: { snapshot: { systemPromptDigest: systemDigest, toolDigest: digestOf("") } } },
      { stage: "stream:context", system, systemDigest, options: {}, ...history },
      { stage: "session:after", ...history },
    ]
      .map((event) => `${JSON.stringify({ ...ids, ...event })}\n`)
      .join("");
    bytes += text.length;
    yield text;
  }
}
