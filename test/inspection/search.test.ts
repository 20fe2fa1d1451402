import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { describe, it } from "mocha";
import { digits, history, linesOf, reply, result, text, user } from "../engine/support";
import { inspectors, jsonl } from "./support";

const PRUNING = { set: { mode: "cache-ttl", ttl: "5m", window: "8000" } };
const readings = ({ items }) => items.map(({ entry, match }) => [entry, match.reading]);
const exec = (command) => reply({ type: "toolCall", id: "c1", name: "exec", arguments: { command } });

/** As other JSON writers store them, with spaces and escapes that JavaScript would not use; then as they are shown. */
const MESSAGES = [
  [
    String.raw`{"role": "user", "content": "Ørsted's a\/b, \"quoted\" C:\\dir 漢字"}`,
    String.raw`Ørsted's a/b, "quoted" C:\dir 漢字`,
  ],
  [String.raw`{"role": "user", "content": "caf\u00e9 \u003cb\u003e"}`, "café <b>"],
  [
    String.raw`{"role": "assistant", "content": [{"type": "toolCall", "id": "c", "name": "run", "arguments": {"at": [10, 20], "do": "echo \"hi\""}}]}`,
    'run echo "hi"\nat: [10,20]',
  ],
  [`{"role": "bashExecution", "command": "ls -l", "output": "total 0"}`, "$ ls -l\ntotal 0"],
];

describe("search", () => {
  const { openLines, openText } = inspectors();

  it("finds every piece of the text that is shown, however the record spells it", async () => {
    const { read } = await openText(
      MESSAGES.map(([message]) => `{"type": "message", "message": ${message}}\n`).join(""),
    );
    const texts = MESSAGES.map(([, shown]) => shown.toLowerCase().replace("\n", " "));
    for (const shown of texts) {
      for (let from = 0; from < shown.length; from++) {
        for (let to = from + 1; to <= shown.length; to++) {
          const query = shown.slice(from, to).trim();
          if (!query) continue;
          const holders = texts.flatMap((other, index) => (other.includes(query) ? [index] : []));
          assert.deepEqual(
            (await read({ query })).items.map(({ entry }) => entry),
            holders,
            query,
          );
        }
      }
    }
  });

  it("finds a text as Markdown shows it", async () => {
    const { read } = await openLines(linesOf([user(), reply(text("It is **not** in `a.js`, but\nin b.js"))]));
    assert.equal((await read({ query: "is not in a.js, but in" })).total, 1);
    assert.equal((await read({ query: "*".repeat(200) })).total, 0);
  });

  it("says whether the model could still read a match", async () => {
    const { read } = await openLines(linesOf(history(`start ${digits(6000)} "needle" ${digits(6000)}`)));
    assert.deepEqual(readings(await read({ query: '"NEEDLE"' })), [[2, "read"]]);
    assert.deepEqual(readings(await read({ query: "needle" }, PRUNING)), [[2, "cut"]]);
    assert.deepEqual(readings(await read({ query: "start" }, PRUNING)), [[2, "read"]]);
    assert.deepEqual(readings(await read({ query: "needle", request: 0 })), [[2, "absent"]]);
    assert.match((await read({ query: "needle" })).items[0].match.excerpt, /^…\d+ "needle" \d+…$/);
    assert.equal((await read({ query: "toolCallId" })).total, 0);
  });

  it("finds a result by its call, which pruning leaves", async () => {
    const { read } = await openLines(linesOf(history(digits(12_000)).with(1, exec('grep -r "a b" src\\lib'))));
    assert.deepEqual(readings(await read({ query: 'exec grep -r "a b" src\\lib' }, PRUNING)), [[2, "read"]]);
  });

  it("finds what was only sent, at the requests that sent it", async () => {
    const { read } = await openLines(linesOf(history(digits(12_000))));
    const query = "Tool result trimmed";
    assert.deepEqual(readings(await read({ query }, PRUNING)), [[2, "added"]]);
    assert.deepEqual([(await read({ query, request: 1 }, PRUNING)).total, (await read({ query })).total], [0, 0]);
  });

  it("does not say that the model read what the server probably cleared", async () => {
    const { read } = await openLines(
      linesOf(history(...Array.from({ length: 30 }, (_, i) => `needle ${i} ${digits(12_000)}`))),
    );
    const onServer = (deny) => ({
      set: { mode: "cache-ttl", route: "api-key", release: "2026.9.6", window: "200000", "tools.deny": deny },
    });
    assert.deepEqual(readings(await read({ query: "needle 0" }, onServer(""))), [[2, "server-cleared"]]);
    assert.deepEqual(readings(await read({ query: "needle 29" }, onServer(""))), [[60, "read"]]);
    assert.deepEqual(readings(await read({ query: "needle 0" }, onServer("read"))), [[2, "read"]]);
  });

  it("covers other branches, and what is appended", async () => {
    const fork = [user(), reply(), user("a needle"), reply(), { type: "label", parentId: "e2" }, user(), exec("ls")];
    const { read, file, inspection } = await openLines(linesOf(fork));
    const offBranch = async () => (await read({ query: "needle" })).items.map(({ match }) => match.isOffBranch);
    assert.deepEqual(await offBranch(), [true]);
    appendFileSync(file, jsonl(linesOf([...fork, result(1, "needle")]).slice(-1)));
    await inspection.refresh();
    assert.deepEqual(await offBranch(), [true, false]);
  });

  it("moves a call's hit to its result when that is appended", async () => {
    const messages = [user(), exec("find needle")];
    const { read, file, inspection } = await openLines(linesOf(messages));
    const hits = async () => (await read({ query: "needle" })).items.map(({ entry }) => entry);
    assert.deepEqual(await hits(), [1]);
    appendFileSync(file, jsonl(linesOf([...messages, result(1, "nothing")]).slice(-1)));
    await inspection.refresh();
    assert.deepEqual(await hits(), [2]);
  });

  it("finds what a later line adds to a reply of Claude Code", async () => {
    const record = (uuid, parentUuid, type, message) => ({
      ...{ uuid, parentUuid, type, sessionId: "s", timestamp: "2026-10-01T10:00:00.000Z" },
      message: { role: type, ...message },
    });
    const part = (words) => ({ id: "m1", model: "claude-sonnet-4-5", content: [text(words)] });
    const { read, file, inspection } = await openLines([
      record("a", null, "user", { content: "Hello" }),
      record("b", "a", "assistant", part("First")),
    ]);
    assert.equal((await read({ query: "needle" })).total, 0);
    appendFileSync(file, jsonl([record("c", "b", "assistant", part("a needle"))]));
    assert.equal(await inspection.refresh(), "reloaded");
    assert.equal((await read({ query: "needle" })).total, 1);
  });
});
