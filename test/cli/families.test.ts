import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { join } from "node:path";
import { ClaudeCodeLog, counts, messageId } from "../support/claude-code";
import { assistant, entry, header, jsonl, scratchFolders, START, user } from "../support/sessions";
import { json, output } from "./support";

const iso = (minute) => new Date(START + minute * 60_000).toISOString();
const costing = (dollars) => ({ input: 1000, output: dollars, cost: { input: dollars, total: dollars } });

/** A turn that began at this minute and cost as many dollars. */
const turn = (minute, after = null, fields = {}) => [
  user(`u${minute}`, after && `a${after}`),
  assistant(`a${minute}`, `u${minute}`, { timestamp: Date.parse(iso(minute)), usage: costing(minute), ...fields }),
];

const session = (id, minute, entries, fields = {}) =>
  jsonl([header(id, { timestamp: iso(minute), ...fields }), ...entries]);
const cents = (dollars) => dollars && Math.round(dollars * 100) / 100;

function billsIn(folder) {
  const rows = json("sessions", folder).sessions;
  assert.equal(cents(json("advise", folder).cost), cents(rows.reduce((sum, { cost }) => sum + cost, 0)));
  return Object.fromEntries(
    rows.map(({ id, cost, relation, parent, descendantsCost }) => [
      id,
      [cents(cost), relation, parent, cents(descendantsCost)],
    ]),
  );
}

describe("families of sessions", () => {
  const folderOf = scratchFolders();

  function family(fields = {}) {
    const summary = entry("compaction", "c", "a2", { summary: "S", usage: costing(100), timestamp: iso(2.5) });
    const shared = [...turn(1, null, fields), ...turn(2, 1, fields), summary];
    const index = {
      "agent:main:main": { sessionId: "root" },
      "agent:main:subagent:x": { sessionId: "helper", spawnedBy: "agent:main:main" },
    };
    const files = {
      "root.jsonl": session("root", 0, [...shared, ...turn(40, 2, fields)]),
      "fork.jsonl": session("fork", 3, [...shared, ...turn(4, 2, fields)], { parentSession: "C:\\old\\root.jsonl" }),
      "rewind.jsonl": session("rewind", 5, [...shared, ...turn(4, 2, fields), ...turn(8, 4, fields)]),
      "tail.jsonl": session("tail", 6, turn(2, null, fields)),
      "helper.jsonl": session("helper", 10, turn(16, null, fields)),
      "sessions.json": JSON.stringify(index),
    };
    return folderOf(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`agents/main/sessions/${name}`, text])),
    );
  }

  for (const fields of [{}, { responseId: undefined }, { responseId: "fixed" }]) {
    it(`bills a call where it was made, with replies like ${JSON.stringify(Object.values(fields))}`, () => {
      assert.deepEqual(billsIn(family(fields)), {
        root: [143, null, null, 28],
        fork: [4, "fork", "root", 8],
        rewind: [8, "fork", "fork", null],
        tail: [0, "fork", "root", null],
        helper: [16, "subagent", "root", null],
      });
    });
  }

  it("shows the children's cost beside a parent's own, and never the key that links them", () => {
    const folder = family();
    const text = output("sessions", folder);
    assert.match(text, /\$143\S* +\+\$28\S* .*root/);
    assert.match(text, /helper \(subagent of root\)/);
    assert.doesNotMatch(text + output("sessions", folder, "--json"), /agent:main/);
  });

  it("lists Claude Code's subagents and forks, wherever they lie and whatever they replay", () => {
    const dollars = (amount) => counts((amount * 100_000) / 0.3 / 10, 0);
    const log = (id, minute, common) => new ClaudeCodeLog(id, Date.parse(iso(minute)), common).prompt();
    const sidechain = (agentId) => ({ isSidechain: true, agentId });
    const main = log("main", 0).reply(messageId(1), dollars(1)).prompt().reply(messageId(2), dollars(2));
    const inline = log("main", 1, sidechain("inline")).reply(messageId(3), dollars(3));
    const aside = log("main", -1, sidechain("aside"))
      .reply(messageId(2), dollars(2))
      .prompt()
      .reply(messageId(4), dollars(4));
    const copied = main.lines.map((line) => ({ ...line, sessionId: "fork", forkedFrom: { sessionId: "main" } }));
    const fork = log("fork", 5).reply(messageId(5), dollars(5));
    const folder = folderOf({
      "main.jsonl": jsonl([...main.lines, ...inline.lines]),
      "main/subagents/agent-aside.jsonl": jsonl(aside.lines),
      "fork.jsonl": jsonl([...copied, ...fork.lines]),
    });
    assert.deepEqual(billsIn(folder), {
      main: [0.3, null, null, 1.2],
      "agent-inline": [0.3, "subagent", "main", null],
      "agent-aside": [0.4, "subagent", "main", null],
      fork: [0.5, "fork", "main", null],
    });
    assert.equal(cents(json("report", folder, "--session", "agent-inline").totals.cost), 0.3);
  });

  it("keeps apart the sessions of files that were joined, and names lines of another format", () => {
    const claudeCode = (id, input) => jsonl(new ClaudeCodeLog(id).prompt().reply(`m-${id}`, counts(input, 0)).lines);
    const folder = folderOf({
      "one.jsonl": session("one", 0, turn(1)) + session("two", 2, turn(3)) + claudeCode("stray", 1),
      "four.jsonl": claudeCode("three", 100_000) + claudeCode("four", 10_000) + session("stray", 0, turn(9)),
    });
    const costs = Object.entries(billsIn(folder)).map(([id, [cost]]) => [id, cost]);
    assert.deepEqual(Object.fromEntries(costs), { one: 1, two: 3, three: 0.3, four: 0.03 });
    for (const name of ["one.jsonl", "four.jsonl"]) {
      const { totals, notices } = json("report", join(folder, name));
      assert.equal(totals.requests, 1);
      assert.match(notices.join(" "), /holds 2 sessions.*another program's transcript were left out/);
    }
  });
});
