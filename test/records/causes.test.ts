import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { missAt } from "../../src/analysis/cache/misses";
import { overheadAt } from "../../src/analysis/cost/overhead";
import { markdownReport } from "../../src/inspection/report/markdown";
import { summaryOf } from "../../src/inspection/report/report";
import { filesIn } from "../../src/sources/preambles";
import { describeMiss } from "../../src/wording/miss";
import { assistant, entry, header, jsonl, scratchFolders, user } from "../support/sessions";
import { STORE, withSqlite } from "../support/stores";
import { inspect, minute, recordedFiles, runEvents, SESSION, sha256, TRAJECTORY } from "./support";

const TRACE = "logs/cache-trace.jsonl";

const custom = (customType, data = {}) => ({ customType, data });
const pin = (data) => custom("openclaw.system-prompt", data);
const promptWith = (memory) =>
  `Be brief.\n## /home/ada/AGENTS.md\nRules\n## /home/ada/MEMORY.md\n${memory}\n<!-- OPENCLAW_CACHE_BOUNDARY -->\nToday`;

/** One request in each given minute. All but the first miss the cache, and read `read` tokens. */
function session(turns) {
  const lines: Record<string, unknown>[] = [header()];
  const tip = () => (lines.length > 1 ? lines.at(-1).id : null);
  turns.forEach(({ at, before = custom("model-snapshot"), read = 0, runId = undefined }, place) => {
    lines.push(entry("custom", `c${place}`, tip(), before));
    lines.push(user(`u${place}`, tip()));
    const usage = { input: 0, output: 5, cacheRead: read, cacheWrite: 30_000 - read };
    const timestamp = minute(at ?? place) + 1000;
    lines.push(assistant(`a${place}`, tip(), { timestamp, usage, __openclaw: runId && { runId } }));
  });
  return jsonl(lines);
}

function traced(at, snapshot, ids = {}) {
  const common = { runId: `run-${at}`, sessionId: "s1", ...ids, ts: new Date(minute(at) + 980).toISOString() };
  const digests = Object.entries({ systemPromptDigest: "a", toolDigest: "a", ...snapshot });
  const options = { snapshot: Object.fromEntries(digests.map(([key, text]) => [key, sha256(text)])) };
  return jsonl([
    { ...common, stage: "cache:state", options },
    { ...common, stage: "stream:context", options: {}, messageCount: 1, messages: ["private words"] },
  ]);
}

const reporting = (at, systemPromptReport) =>
  runEvents(at, {}, { "trace.metadata": { prompting: { systemPromptReport } } });

async function missesOf(inspection) {
  const { analysis } = (await inspection.view()).asRan;
  return analysis.misses.map((request) => {
    const miss = missAt(analysis, request);
    return { request: request + 1, cause: miss.cause, sentence: describeMiss(miss) };
  });
}

describe("causes that OpenClaw recorded", () => {
  const scratch = scratchFolders();
  const missesIn = (files, file = SESSION) => inspect(join(scratch(files), file), missesOf);
  const causes = (misses) => misses.map(({ request, cause }) => `${request} ${cause}`);
  const summaryIn = (files) =>
    inspect(join(scratch(files), SESSION), async (opened) => summaryOf(opened, await opened.view()));

  for (const [name, expected] of Object.entries({
    "cache-trace": ["8 system-prompt", "10 tools", "11 thinking-change", "13 system-prompt", "14 idle"],
    "cache-trace-chat": ["2 heartbeat", "4 heartbeat", "6 heartbeat", "9 thinking-change", "10 system-prompt"],
    upgrade: ["8 pruning-round", "10 upgrade"],
  })) {
    withSqlite(`names every miss of ${name}, with or without a trace`, async () => {
      const files = recordedFiles(name);
      assert.deepEqual(causes(await missesIn(files, STORE)), expected);
      delete files[TRACE];
      assert.deepEqual(causes(await missesIn(files, STORE)), expected);
    });
  }

  withSqlite("names the file or tool that changed", async () => {
    const [agents, tools, , memory] = await missesIn(recordedFiles("cache-trace"), STORE);
    assert.match(agents.sentence, /Changed: AGENTS\.md\. The cache trace/);
    assert.match(tools.sentence, /from 4 tools to 5\. Added: edit\./);
    assert.match(memory.sentence, /Changed: MEMORY\.md\./);
  });

  it("takes no heading within a workspace file for another file", async () => {
    const notes = (text) => promptWith(`## ~/letters/my diagnosis.md\n${text}\n## TODO.md\n${text}`);
    const text = session(["tea", "gin"].map((drink) => ({ before: pin({ restart: true, prefix: notes(drink) }) })));
    const markdown = await inspect(join(scratch({ [SESSION]: text }), SESSION), async (opened) =>
      markdownReport(opened, await opened.view()),
    );
    assert.match(markdown, /Changed: MEMORY\.md\./);
    assert.doesNotMatch(markdown, /diagnosis|TODO/);
  });

  it("sizes each workspace file whole, whatever headings it holds", () => {
    const headings = [
      "/ws/notes/plan.md",
      "/other/README.md",
      "/other/SOUL.md",
      "/ws/AGENTS.md",
      "Heartbeats",
      "USER.md",
    ];
    const rules = headings.map((heading) => `## ${heading}\nText`).join("\n");
    const files = `## /ws/a/AGENTS.md\nOwn\n## /ws/AGENTS.md\n${rules}\n## /ws/MEMORY.md\nTea`;
    const { parts } = filesIn(`## TOOLS.md\nEarlier\n# Project Context\n${files}\n## Runtime\nLinux`);
    assert.deepEqual(
      parts.map(({ name, chars }) => `${name} ${chars}`),
      ["AGENTS.md 3", `AGENTS.md ${rules.length}`, "MEMORY.md 3"],
    );
  });

  it("reads a pinned prompt, and keeps none of its text", async () => {
    const tools = [{ name: "read" }];
    const text = session([
      { before: pin({ restart: true, prefix: promptWith("likes tea"), tools }) },
      { before: pin({ restart: true, prefix: promptWith("likes gin"), tools }) },
      { before: pin({ tools: [...tools, { name: "exec" }] }) },
      { before: pin({ renderedPrefix: promptWith("likes rum") }) },
      { before: pin({ restart: true }) },
    ]);
    const misses = await missesIn({ [SESSION]: text });
    assert.deepEqual(causes(misses), ["2 system-prompt", "3 tools", "4 unexplained", "5 system-prompt"]);
    assert.match(misses[0].sentence, /Changed: MEMORY\.md\. The transcript/);
    assert.match(misses[1].sentence, /Added: exec\. The transcript/);
    const { transcript } = await inspect(join(scratch({ [SESSION]: text }), SESSION));
    assert.doesNotMatch(JSON.stringify(transcript.pins), /likes|home|brief/);
  });

  it("trusts a pin over the prompt that a run built", async () => {
    const events = [0, 1].flatMap((at) => reporting(at, { systemPrompt: { chars: 100 + at } }));
    const turns = [{ before: pin({ hash: sha256("a") }) }, {}];
    const misses = await missesIn({ [SESSION]: session(turns), [TRAJECTORY]: jsonl(events) });
    assert.deepEqual(causes(misses), ["2 unexplained"]);
  });

  it("does not compare sizes that were measured differently", async () => {
    const events = [...reporting(0, { systemPrompt: { chars: 40_060 } }), ...runEvents(1)];
    const misses = await missesIn({ [SESSION]: session([{}, {}]), [TRAJECTORY]: jsonl(events) });
    assert.deepEqual(causes(misses), ["2 unexplained"]);
  });

  it("does not take a file that a stub hides for a removed one", async () => {
    const [agents, memory] = ["AGENTS.md", "MEMORY.md"].map((name) => ({ name, injectedChars: 9 }));
    const events = [
      ...reporting(0, { systemPrompt: { chars: 100 }, injectedWorkspaceFiles: [agents, memory] }),
      ...reporting(1, { systemPrompt: { chars: 120 }, injectedWorkspaceFiles: [agents, "[Truncated]"] }),
    ];
    const [miss] = await missesIn({ [SESSION]: session([{}, {}]), [TRAJECTORY]: jsonl(events) });
    assert.match(miss.sentence, /from 100 characters to 120\. OpenClaw's records/);
  });

  it("gives a longer cache no credit for a pause in which the system prompt changed", async () => {
    const gained = (snapshot) => {
      const files = { [SESSION]: session([{}, { at: 20 }]), [TRACE]: traced(0, {}) + traced(20, snapshot) };
      return inspect(join(scratch(files), SESSION), async (opened) => {
        const { shown } = await opened.view({ assume: { route: "api-key" }, set: { cacheRetention: "long" } });
        return shown.analysis.effect.gainedCacheHits;
      });
    };
    assert.deepEqual([await gained({}), await gained({ systemPromptDigest: "b" })], [1, 0]);
  });

  describe("the cache trace", () => {
    const changed = traced(0, {}) + traced(1, { toolDigest: "b" });

    it("passes over other sessions, apart from the runs that were copied from them", async () => {
      const other = { sessionId: "s2" };
      const trace = traced(0, {}, other) + traced(1, { toolDigest: "b" }, other);
      assert.deepEqual(causes(await missesIn({ [SESSION]: session([{}, {}]), [TRACE]: trace })), ["2 unexplained"]);
      const fork = session([{ runId: "run-0" }, { runId: "run-1" }]);
      assert.deepEqual(causes(await missesIn({ [SESSION]: fork, [TRACE]: trace })), ["2 tools"]);
    });

    it("is followed as it grows, and a damaged line gives a notice", async () => {
      const folder = scratch({ [SESSION]: session([{}, {}]), [TRACE]: traced(0, {}) });
      await inspect(join(folder, SESSION), async (opened) => {
        assert.deepEqual(causes(await missesOf(opened)), ["2 unexplained"]);
        appendFileSync(join(folder, TRACE), `not a record\n${traced(1, { systemPromptDigest: "b" })}`);
        await opened.refresh();
        assert.deepEqual(causes(await missesOf(opened)), ["2 system-prompt"]);
        assert.match(opened.records.notices[0], /cache-trace\.jsonl is damaged/);
      });
    });

    it("can be named, and must then exist and hold the session", async () => {
      const folder = scratch({ "s.jsonl": session([{}, {}]), "moved.jsonl": changed, "other.jsonl": traced(9, {}) });
      const open = (name, use) => inspect(join(folder, "s.jsonl"), use, { trace: join(folder, name) });
      assert.deepEqual(causes(await open("moved.jsonl", missesOf)), ["2 tools"]);
      assert.match(await open("other.jsonl", ({ records }) => records.notices[0]), /holds no request/);
      await assert.rejects(open("missing.jsonl", missesOf), /is not a file/);
    });

    it("is advised only where it is off and would help", async () => {
      const sentence = async (files) => (await missesIn({ [SESSION]: session([{}, {}]), ...files }))[0].sentence;
      assert.match(await sentence({}), /cacheTrace\.enabled/);
      assert.match(await sentence({ [TRACE]: traced(0, {}) + traced(1, {}) }), /same system prompt, so .* cache\.$/);
      const events = [0, 1].flatMap((at) => reporting(at, { systemPrompt: { chars: 100, hash: sha256("a") } }));
      assert.doesNotMatch(await sentence({ [TRAJECTORY]: jsonl(events) }), /cacheTrace/);
    });
  });

  it("says what unexplained misses share, as a likelihood", async () => {
    const { findings } = await summaryIn({ [SESSION]: session([{}, {}, {}, { read: 3000 }]) });
    const { sentence } = findings.find(({ id }) => id === "miss-unexplained");
    assert.match(sentence, /2 of the 3 read nothing from the cache\. Each of those opens a turn\. .* likely/);
  });

  describe("overhead", () => {
    const file = { name: "MEMORY.md", path: "/home/ada/MEMORY.md", rawChars: 31_000, injectedChars: 20_000 };
    const filesWith = (memory) => ({
      [SESSION]: session([{}, {}]),
      "agents/main/sessions/sessions.json": JSON.stringify({
        "agent:main:main": {
          sessionId: "s1",
          systemPromptReport: {
            systemPrompt: { chars: 25_300 },
            injectedWorkspaceFiles: [memory, { name: "SOUL.md", missing: true, injectedChars: 61 }],
            skills: { entries: [{ name: "weather", blockChars: 300 }] },
            tools: { entries: [{ name: "read", summaryChars: 200, schemaChars: 400 }] },
          },
        },
      }),
    });

    it("lists files, skills and tools by size", async () => {
      const { overhead, findings } = await summaryIn(filesWith({ ...file, rawChars: 20_000 }));
      assert.deepEqual(
        overhead.parts.map(({ kind, name, chars }) => `${kind} ${name} ${chars}`),
        ["file MEMORY.md 20000", "instructions  5000", "tool read 600", "skill weather 300"],
      );
      assert.ok(!findings.some(({ id }) => id === "workspace-file-cut"));
      assert.equal((await summaryIn({ [SESSION]: session([{}]) })).overhead, null);
    });

    it("warns of a file that was cut, without its path, and says which run it describes", async () => {
      await inspect(join(scratch(filesWith({ ...file, truncated: true })), SESSION), async (opened) => {
        const view = await opened.view();
        const markdown = await markdownReport(opened, view);
        assert.match(markdown, /did not see all of MEMORY\.md: OpenClaw cut it from 31,000 characters to 20,000/);
        assert.doesNotMatch(markdown, /home\/ada/);
        assert.deepEqual(
          [0, 1].map((request) => overheadAt(view.asRan.analysis, request).of),
          ["latest-run", "request"],
        );
      });
    });
  });
});
