import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTranscript } from "../../src/sources/open";
import { Ancestry } from "../../src/transcript/ancestry";
import { listBranches, requestsOnBranch } from "../../src/transcript/branches";
import { factsOf } from "../../src/transcript/facts";
import { assistant, entry, jsonl, pathTo, RECORDINGS, sessionOf, START, user } from "../support/sessions";

const recording = (name) => readTranscript(readFileSync(join(RECORDINGS, name, "transcript.jsonl")));
const idsOf = (requests) => requests.map((request) => request.entry.id).join(" ");
const signsOf = (transcript) => transcript.evidence.map(({ sign }) => sign).sort();

describe("recorded sessions", () => {
  for (const release of readdirSync(RECORDINGS).filter((name) => /^\d/.test(name))) {
    it(`finds the requests that ${release} sent`, async () => {
      for (const name of readdirSync(join(RECORDINGS, release))) {
        const transcript = await recording(join(release, name));
        const sent = readFileSync(join(RECORDINGS, release, name, "sent.jsonl"), "utf8")
          .trim()
          .split("\n");
        assert.equal(idsOf(transcript.requests), sent.map((line) => JSON.parse(line).entryId).join(" "), name);
        assert.deepEqual(transcript.notices, []);
        for (const item of transcript.entries.filter(({ facts }) => facts)) {
          assert.deepEqual(item.facts, factsOf(transcript.messageOf(item)));
        }
      }
    });
  }

  it("gathers signs of the release", async () => {
    assert.deepEqual(signsOf(await recording("2026.1.30/compaction")), [
      "injected-reply",
      "marker-before-prompt",
      "model-snapshot",
    ]);
    const newest = [
      "checkpoint-for-small-change",
      "frozen-list",
      "header-v4",
      "marker-after-run",
      "model-snapshot",
      "pruned-list",
    ];
    assert.deepEqual(signsOf(await recording("2026.9.6/soft-trim")), newest);
    const message = { role: "toolResult", toolName: "session_status", content: "🦞 OpenClaw 2026.3.13 (abc)" };
    const { evidence } = await sessionOf(entry("message", "r", null, { message }));
    assert.deepEqual(evidence, [
      { sign: "named", release: "2026.3.13", where: "status-result", at: { first: 0, last: 0 } },
    ]);
  });
});

describe("the tree of entries", () => {
  const opening = [user("u1", null), assistant("a1", "u1"), user("u2", "a1"), assistant("a2", "u2")];

  it("chains version 1, and finds a compaction's first kept entry by position", async () => {
    const bare = ({ message }) => ({ type: "message", message });
    const compaction = { type: "compaction", summary: "So far", firstKeptEntryIndex: 3 };
    const lines = [{ type: "session", id: "s", thinkingLevel: "high" }, ...opening.map(bare), compaction];
    const transcript = await readTranscript(Buffer.from(jsonl(lines)));
    assert.equal(pathTo(transcript), "line:2 line:3 line:4 line:5 line:6");
    assert.equal(transcript.entries[4].event.firstKept, 2);
    assert.equal(transcript.messageOf(transcript.entries[4]).role, "compactionSummary");
    assert.equal(transcript.requests[0].thinkingLevel, "high");
    assert.ok(transcript.entries.every(({ detached }) => !detached));
  });

  it("keeps nothing when the first kept entry is on another branch", async () => {
    const { entries } = await sessionOf(...opening, entry("compaction", "c", "a1", { firstKeptEntryId: "u2" }));
    assert.equal(entries[4].event.firstKept, -1);
  });

  it("follows leaf entries, and passes over side entries and unknown types", async () => {
    const leaf = entry("leaf", "l", "a2", { targetId: "a1", appendParentId: "a2" });
    assert.equal(pathTo(await sessionOf(...opening, leaf)), "u1 a1");
    assert.equal(pathTo(await sessionOf(...opening, leaf, user("u3", "l"))), "u1 a1 u3");
    assert.equal(pathTo(await sessionOf(...opening, leaf, user("u3", "a2"))), "u1 a1 u3");
    assert.equal(pathTo(await sessionOf(...opening, { ...leaf, targetId: null })), "");
    assert.equal(pathTo(await sessionOf(...opening, { ...leaf, targetId: "nowhere" })), "u1 a1 u2 a2");
    assert.equal(pathTo(await sessionOf(...opening, { ...user("s", "a1"), appendMode: "side" })), "u1 a1 u2 a2");
    assert.equal(pathTo(await sessionOf(...opening, entry("novel", "n", "a1"))), "u1 a1 u2 a2");
    assert.equal(pathTo(await sessionOf(...opening, entry("novel", "n", "a1"), user("u3", "n"))), "u1 a1 n u3");
  });

  it("lets nothing continue from before a reset", async () => {
    const reset = [...opening, entry("reset", "r", "a2")];
    for (const parent of [null, "a1"])
      assert.equal(pathTo(await sessionOf(...reset, user("u3", parent))), "u1 a1 u2 a2 r u3");
    assert.equal(pathTo(await sessionOf(...reset, entry("leaf", "l", "r", { targetId: "a1" }))), "u1 a1 u2 a2 r");
  });

  it("hangs orphans and cycles from the tip, marked as detached", async () => {
    const transcript = await sessionOf(
      user("a", null),
      user("b", "c"),
      user("c", "b"),
      user("d", "d"),
      user("e", undefined),
    );
    assert.equal(pathTo(transcript), "a b c d e");
    assert.deepEqual(
      transcript.entries.map(({ detached }) => detached),
      [false, true, false, true, true],
    );
  });

  it("falls back to file order only if every parent is null", async () => {
    assert.equal(pathTo(await sessionOf(user("a", null), assistant("b", null), user("c", null))), "a b c");
    assert.equal(pathTo(await sessionOf(user("a", null), user("b", null), assistant("c", "b"))), "b c");
  });

  it("tells ancestors as a walk would", () => {
    const trees = fc.array(fc.oneof({ weight: 6, arbitrary: fc.constant(0) }, fc.nat(9)), {
      maxLength: 60,
      size: "max",
    });
    const property = fc.property(trees, (steps) => {
      const entries = steps.map((step, index) => ({ id: index, parent: Math.max(-1, index - 1 - step) }));
      const ancestry = new Ancestry(entries);
      for (const { id } of entries) {
        const found = entries.filter((other) => ancestry.leadsTo(other.id, id)).map((other) => other.id);
        assert.equal(found.join(" "), pathTo({ entries }, id));
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("requests", () => {
  it("leaves out replies that no model call produced, and keeps their facts", async () => {
    const transcript = await sessionOf(
      user("u", null),
      assistant("a", "u"),
      assistant("echo", "a", { content: [{ type: "text", text: "Reply a" }], usage: { input: 0 } }),
      assistant("mirror", "echo", { provider: "openclaw", model: "delivery-mirror" }),
      assistant("marked", "mirror", { openclawDeliveryMirror: { kind: "final" } }),
      assistant("injected", "marked", { stopReason: "injected" }),
      assistant("cli", "injected", { api: "cli" }),
    );
    assert.equal(idsOf(transcript.requests), "a");
    assert.ok(transcript.entries.every(({ facts }) => facts));
    assert.match(transcript.notices[0], /Turns that another program ran.*: 1/);
  });

  it("counts a copy once, and maps it to the original on its branch", async () => {
    for (const responseId of ["r1", undefined]) {
      const transcript = await sessionOf(
        user("u", null),
        assistant("a", "u", { responseId }),
        assistant("lost", "a"),
        assistant("copy", "u", { responseId }),
        assistant("b", "copy"),
        entry("label", "note", "u", { appendMode: "side" }),
      );
      assert.equal(idsOf(transcript.requests), "a lost b");
      assert.equal(idsOf(requestsOnBranch(transcript, transcript.tip)), "a b");
      assert.deepEqual(listBranches(transcript), [
        { leaf: 4, active: true, requests: 2, updatedAt: START },
        { leaf: 2, active: false, requests: 2, updatedAt: START },
      ]);
    }
  });

  it("takes neither repeated failures nor a reused response id for copies", async () => {
    const failed = { responseId: undefined, usage: undefined, stopReason: "error", content: [] };
    const { requests } = await sessionOf(
      assistant("a", null, failed),
      assistant("b", "a", failed),
      assistant("c", "b", failed),
      assistant("d", "c", { responseId: "0" }),
      assistant("e", "d", { responseId: "0", timestamp: START + 1, usage: { input: 7 } }),
    );
    assert.equal(idsOf(requests), "a b c d e");
  });

  it("numbers turns, marks heartbeats, and tells unknown cost from none", async () => {
    const usage = { input: 1, cacheRead: 2, cost: { total: 0 }, contextUsage: { state: "available", promptTokens: 9 } };
    const { requests } = await sessionOf(
      user("u1", null),
      assistant("a", "u1"),
      assistant("b", "a", { usage }),
      user("u2", "b", "[OpenClaw heartbeat poll]"),
      assistant("c", "u2"),
    );
    assert.deepEqual(
      requests.map(({ turn, heartbeat }) => `${turn} ${heartbeat}`),
      ["1 false", "1 false", "2 true"],
    );
    assert.deepEqual(
      requests.map((request) => request.usage.promptTokens),
      [130, 9, 130],
    );
    assert.equal(requests[1].usage.cost, null);
  });
});

describe("other entries", () => {
  it("shares a snapshot for as long as nothing more is pruned or cut", async () => {
    const marker = (id, prunedToolResults, ...frozen) =>
      entry("custom", id, null, {
        customType: "openclaw.cache-ttl",
        data: { prunedToolResults, frozenToolResults: [{ key: "cut", texts: ["short"] }, ...frozen] },
      });
    const soft = { key: "tool:k", mode: "soft" };
    const { entries } = await sessionOf(
      marker("a", [soft]),
      marker("b", [soft], { key: "new" }),
      marker("c", [{ ...soft, mode: "hard" }]),
    );
    const [a, b, c] = entries.map(({ event }) => event.snapshot);
    assert.deepEqual(a, { pruned: [soft], cut: [{ key: "cut", texts: ["short"] }] });
    assert.equal(b, a);
    assert.equal(c.pruned[0].mode, "hard");
  });

  it("gives facts to what reaches the context", async () => {
    const { entries } = await sessionOf(
      entry("custom_message", "a", null, { customType: "note", content: "Hello" }),
      entry("branch_summary", "b", "a", { summary: "Tried it" }),
      entry("branch_summary", "c", "b", { summary: "" }),
      entry("message", "d", "c", { message: { role: "bashExecution", command: "ls", excludeFromContext: true } }),
    );
    assert.deepEqual(
      entries.map(({ facts }) => facts?.role),
      ["custom", "branchSummary", undefined, undefined],
    );
  });
});
