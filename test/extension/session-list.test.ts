import { afterEach, beforeEach, describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentsOf, childrenOf } from "../../src/extension/sessions/tree";
import { SessionList } from "../../src/extension/worker/session-list";
import { ClaudeCodeLog, counts, messageId } from "../support/claude-code";
import { assistant, entry, header, jsonl, scratchFolders, START, user, zstdFrame } from "../support/sessions";
import { addRow, addSession, STORE, unpackedStore, withSqlite, withWriter, write } from "../support/stores";

const SESSIONS = ".openclaw/agents/main/sessions";
const DAY = 86_400_000;
const costing = (total) => ({ usage: { input: 10, output: 5, cost: { input: total, total } } });
const sessionOf = (id, prompt, fields = {}) =>
  jsonl([header(id, fields), user("u", null, prompt), assistant(`a-${id}`, "u", costing(1))]);

describe("the side bar's list", () => {
  const scratch = scratchFolders();
  let environment;
  beforeEach(() => (environment = { ...process.env }));
  afterEach(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, environment);
  });

  function listIn(files, options = {}) {
    const home = scratch(files);
    for (const name of Object.keys(process.env))
      if (/^(OPENCLAW|CLAWDBOT|CLAUDE|PI)_/.test(name)) delete process.env[name];
    process.env.HOME = process.env.USERPROFILE = home;
    const seen = { home, draws: 0, listing: null };
    const list = new SessionList({ extra: [], listsOtherPrograms: true, memories: {}, ...options }, (listing) =>
      Object.assign(seen, { listing, draws: seen.draws + 1 }),
    );
    async function rows() {
      await list.look();
      await list.price();
      return seen.listing.folders.flatMap(({ sessions }) => sessions);
    }
    return Object.assign(seen, { rows });
  }

  const labelOf = (node) => node.session?.name ?? node.agent ?? node.program ?? node.path ?? node.kind;
  const outline = (nodes, order = "date", now = START) =>
    nodes.map((node) => {
      const below = outline(childrenOf(node, order, now), order, now);
      return below.length > 0 ? { [labelOf(node)]: below } : labelOf(node);
    });
  const namesOf = (rows) => rows.map(({ name }) => name).sort();

  it("names a session by its title or first prompt, and dates it by its last entry", async () => {
    const filler = (id, parent) => user(id, parent, "x".repeat(40_000));
    const renamed = [
      header("c"),
      user("u", null),
      filler("f", "u"),
      entry("session_info", "n", "f", { name: "Renamed" }),
    ];
    const { rows } = listIn({
      [`${SESSIONS}/a.jsonl`]: sessionOf("a", "Hello"),
      [`${SESSIONS}/b.jsonl.reset.2026-05-01T00-00-00.000Z.zst`]: zstdFrame(sessionOf("b", "Archived prompt")),
      [`${SESSIONS}/c.jsonl`]: jsonl([...renamed, filler("g", "n"), assistant("r", "g")]),
      [`${SESSIONS}/sessions.json`]: JSON.stringify({
        "agent:main:x": { sessionId: "a", label: "Invoice 20260412 dispute" },
      }),
    });
    const listed = await rows();
    assert.deepEqual(namesOf(listed), ["Archived prompt", "Invoice 20260412 dispute", "Renamed"]);
    assert.deepEqual(
      listed.map(({ updatedAt }) => updatedAt),
      [START, START, START],
    );
  });

  it("finds pi and Claude Code by project, with subagents under their parent and no blank files", async () => {
    const log = (prompt, number, fields = {}) =>
      new ClaudeCodeLog("main", START + number, { cwd: "/code/my-shop", ...fields })
        .prompt(prompt)
        .reply(messageId(number), counts(1, 1)).lines;
    const files = {
      ".pi/agent/sessions/--code-blog--/2026_p.jsonl": sessionOf("p", "Write a post", { cwd: "/code/blog" }),
      ".claude/projects/-code-my-shop/main.jsonl": jsonl([
        ...log("Fix the cart", 1),
        ...log("Inner task", 2, { isSidechain: true, agentId: "i" }),
      ]),
      ".claude/projects/-code-my-shop/main/subagents/agent-o.jsonl": jsonl(
        log("Outer task", 3, { isSidechain: true, agentId: "o" }),
      ),
      ".claude/projects/-code-my-shop/blank.jsonl": jsonl([{ type: "summary", summary: "Old", leafUuid: "x" }]),
    };
    const list = listIn(files);
    await list.rows();
    assert.deepEqual(outline(agentsOf(list.listing.folders)), [
      { pi: [{ "/code/blog": ["Write a post"] }] },
      { "Claude Code": [{ "/code/my-shop": [{ "Fix the cart": ["Outer task", "Inner task"] }] }] },
    ]);
    assert.deepEqual(await listIn(files, { listsOtherPrograms: false }).rows(), []);
  });

  it("keeps up as files are created, grow and are reset, and says nothing while they stay", async () => {
    const list = listIn({ [`${SESSIONS}/a.jsonl`]: sessionOf("a", "First") });
    const file = join(list.home, SESSIONS, "a.jsonl");
    await list.rows();
    const { draws } = list;
    await list.rows();
    assert.equal(list.draws, draws);
    appendFileSync(file, jsonl([{ ...assistant("b", "a-a", costing(2)), timestamp: START + DAY }]));
    renameSync(file, `${file}.reset.2026-05-01T00-00-00.000Z`);
    writeFileSync(join(list.home, SESSIONS, "b.jsonl"), sessionOf("b", "Second"));
    assert.deepEqual(
      (await list.rows()).map(({ name, archived, updatedAt, costs }) => [name, archived, updatedAt, costs.cost]),
      [
        ["First", true, START + DAY, 3],
        ["Second", false, START, 1],
      ],
    );
  });

  withSqlite(
    "keeps up with a store whose session's time stays the same, and keeps its rows through a lock",
    async () => {
      const list = listIn({ [`.openclaw/${STORE}`]: unpackedStore("2026.9.6") });
      const file = join(list.home, ".openclaw", STORE);
      write(file, addSession("new"));
      const own = async () => (await list.rows()).find(({ id }) => id === "new");
      assert.equal((await own()).name, "Prompt u");
      await withWriter(file, async (run) => {
        const reply = { ...assistant("a", "u", costing(2)), timestamp: START + DAY };
        await run(`PRAGMA locking_mode = EXCLUSIVE; ${addRow("new", 2, reply)}`);
        assert.deepEqual([(await own()).updatedAt, list.listing.notices], [START, []]);
        await run("close");
      });
      const { updatedAt, costs } = await own();
      assert.deepEqual([updatedAt, costs.cost], [START + DAY, 2]);
    },
  );

  it("shows an added folder that has no sessions, but not one that is listed already", async () => {
    const [empty, full] = [scratch(), scratch({ "inner/a.jsonl": sessionOf("a", "Hello") })];
    const list = listIn({}, { extra: [empty, full, join(full, "inner")] });
    await list.rows();
    assert.deepEqual(
      agentsOf(list.listing.folders).map(({ folder, heads }) => [folder, heads.length]),
      [
        [empty, 0],
        [full, 1],
      ],
    );
  });

  it("groups by day and then by month, ranks with unknown costs last, and loses none to a circle of parents", () => {
    const now = new Date(2026, 2, 20, 12).getTime();
    const row = (id, days, cost, parent = null) => ({
      id,
      key: id,
      name: id,
      agent: "main",
      project: null,
      parent,
      updatedAt: now - days * DAY,
      costs: { cost },
    });
    const sessions = [row("a", 0, null), row("b", 1, 0), row("c", 9, 2, "d"), row("d", 10, 1, "c"), row("e", 11, 3)];
    const agents = agentsOf([{ path: "state", sessions }]);
    assert.deepEqual(outline(agents, "date", now), [
      { main: [{ day: ["a"] }, { day: ["b"] }, { month: [{ d: ["c"] }, "e"] }] },
    ]);
    assert.deepEqual(outline(agents, "cost", now), [{ main: ["e", { d: ["c"] }, "b", "a"] }]);
  });
});
