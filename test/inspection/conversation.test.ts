import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { call, digits, history, HOUR, image, linesOf, reply, result, text, user } from "../engine/support";
import { allRecordings, recording, SAMPLE } from "../support/recordings";
import { inspectors } from "./support";

const PRUNING = { set: { mode: "cache-ttl", ttl: "5m", window: "8000" } };
const textOf = ({ segments }, ...kinds) =>
  segments.flatMap(({ kind, parts }) => (kinds.includes(kind) ? parts : [])).join("");
const fates = ({ items }) => items.map(({ mark }) => mark.fate);
const calls = (...ids) =>
  reply(
    ...ids.map((id) => ({ type: "toolCall", id: `c${id}`, name: "read", arguments: { limit: 5, path: `${id}.txt` } })),
  );

describe("the conversation", () => {
  const { open, openLines } = inspectors();

  for (const each of [SAMPLE, ...allRecordings().filter(({ release }) => /^2026\.(3\.13|9\.6)$/.test(release))]) {
    it(`marks at every request what the provider received, in ${each.name}`, async () => {
      const { read, ask, inspection } = await open(each.transcript, { config: each.config });
      const view = { assume: { release: each.release, route: each.route } };
      const { entries, requests } = inspection.transcript;
      const sent = new Map(each.sent().map((request) => [request.entryId, request.toolResults]));
      for (const { index: request, entry } of requests) {
        const { items, lineAt, counts } = await read({ request }, view);
        assert.deepEqual([items[lineAt].request, items[lineAt].opensRequest], [request, true]);
        assert.deepEqual(
          items.map(({ mark }) => mark.fate === "reply" || mark.fate === "later"),
          items.map((_, place) => place >= lineAt),
        );
        const lanes = (await ask("requestDetail", { request }, view)).counts;
        for (const lane of ["soft-trimmed", "hard-cleared", "image-replaced", "truncated", "protected"])
          assert.equal(counts[lane], lanes[lane], lane);
        for (const state of sent.has(entry.id) ? ["soft-trimmed", "hard-cleared"] : []) {
          const shown = (await read({ request, filter: state }, view)).items.map((item) => entries[item.entry]);
          const received = sent.get(entry.id).filter((sentResult) => sentResult.state === state);
          assert.equal(shown.length, received.length, `${state} at ${request}`);
        }
      }
    });
  }

  it("gives a call and its result one row, and ends in the last reply", async () => {
    const steps = [
      user("Look"),
      calls(1, 2),
      result(1, "x"),
      result(2, "y"),
      reply(text("Done")),
      HOUR,
      user("Again"),
      calls(3),
    ];
    const { read, detail } = await openLines(linesOf(steps));
    const { items, lineAt } = await read({ request: 1 });
    assert.deepEqual(
      items.map((item) => [item.role, item.text, item.request, item.opensRequest, item.turn?.number]),
      [
        ["user", "Look", 0, false, 1],
        ["toolResult", "1.txt", 0, true, undefined],
        ["toolResult", "2.txt", 0, false, undefined],
        ["assistant", "Done", 1, true, undefined],
        ["user", "Again", 2, false, 2],
        ["assistant", "", 2, true, undefined],
      ],
    );
    assert.deepEqual([lineAt, items[5].calls], [3, [{ tool: "read", subject: "3.txt", isAnswered: false }]]);
    assert.deepEqual((await detail(items[1].entry)).call.parts, ["read 1.txt\nlimit: 5"]);
  });

  it("adds up each turn's cost to the session's", async () => {
    const { read, inspection } = await open(SAMPLE.transcript);
    const turns = (await read()).items.flatMap(({ turn }) => (turn?.number ? turn : []));
    const { analysis } = (await inspection.view({})).asRan;
    assert.deepEqual(
      turns.map(({ number }) => number),
      Array.from({ length: 15 }, (_, i) => i + 1),
    );
    const total = turns.reduce((sum, { cost }) => sum + cost, 0);
    assert.ok(Math.abs(total - analysis.columns.cost.reduce((a, b) => a + b)) < 1e-9);
  });

  it("gives any part of a long conversation, around a request, an entry or a place", async () => {
    const { read } = await openLines(linesOf(Array.from({ length: 200 }, (_, i) => (i % 2 ? reply() : user()))));
    const whole = await read({ request: 50 });
    for (const [around, place] of [
      ["line", 101],
      [{ entry: 3 }, 3],
      [{ place: 160 }, 160],
      [{ entry: 9999 }, 199],
    ]) {
      const { items, offset, total } = await read({ request: 50, around, count: 24 });
      assert.ok(offset <= place && place < offset + 24 && total === 200);
      assert.deepEqual(items, whole.items.slice(offset, offset + 24));
    }
  });

  it("shows the branch that the selected request lies on", async () => {
    const fork = [
      user("first"),
      reply(),
      user("old"),
      reply(),
      { type: "label", parentId: "e2" },
      user("new"),
      reply(),
    ];
    const { read } = await openLines(linesOf(fork));
    const said = async (request) =>
      (await read({ request })).items.flatMap((item) => (item.role === "user" ? item.text : []));
    assert.deepEqual(
      [await said(0), await said(1), await said(2)],
      [
        ["first", "new"],
        ["first", "old"],
        ["first", "new"],
      ],
    );
  });

  it("shows a compaction where it happened, and what it stands for", async () => {
    const compaction = { type: "compaction", summary: "So far", firstKeptEntryId: "e3", tokensBefore: 900 };
    const { read } = await openLines(linesOf([user(), reply(), user(), reply(), compaction, user(), reply()]));
    const last = await read();
    assert.deepEqual(fates(last), ["summarised", "summarised", "intact", "intact", "intact", "intact", "reply"]);
    assert.deepEqual(
      last.items.map((item) => item.compaction !== null),
      [false, false, false, false, true, false, false],
    );
    assert.match(last.line.lead, /saw a summary and the newer messages\./);
    assert.match((await read({ request: 1 })).line.lead, /saw everything above\./);
  });

  it("says where pruning ran, and what it changed there", async () => {
    const { read } = await open(SAMPLE.transcript);
    const pruned = (await read()).items.filter(({ events }) => events.some(({ kind }) => kind === "pruning"));
    assert.deepEqual(
      pruned.map(({ request }) => request + 1),
      [18, 26],
    );
    assert.deepEqual(fates(await read({ request: 17, filter: "changed-here" })), Array(3).fill("soft-trimmed"));
    const named = (await read({ request: 17 })).line.pruned.map(({ name }) => name);
    assert.deepEqual(named, [
      "read logs/label-service.log",
      "read exports/label-batches.csv",
      "exec tail -n 300 logs/printers.log",
    ]);
    assert.equal((await read({ request: 18, filter: "changed-here" })).total, 0);
  });

  it("marks what a preview sends differently, also where it sends more", async () => {
    const { read } = await open(SAMPLE.transcript);
    const { items, line } = await read({ request: 17, filter: "changed" }, { set: { mode: "off" } });
    assert.deepEqual(
      items.map(({ mark }) => [mark.fate, mark.asRan]),
      Array(3).fill(["intact", "soft-trimmed"]),
    );
    assert.match(line.lead, /would see/);
  });

  it("speaks of no protection and no pause where pruning cannot run", async () => {
    for (const [name, canPrune] of [
      ["direct-api-key", false],
      ["mode-off", false],
      ["soft-trim", true],
    ]) {
      const { transcript, config, route } = recording(`2026.9.6/${name}`);
      const { read, ask } = await open(transcript, { config });
      const view = { assume: { route } };
      const [{ counts, line }, { pause }] = [
        await read({ request: null }, view),
        await ask("requestDetail", { request: null }, view),
      ];
      assert.deepEqual([counts.protected > 0, line.estimate !== null, pause !== null], Array(3).fill(canPrune), name);
    }
  });

  it("does not say that OpenClaw's limits cut what another program sent", async () => {
    const { read } = await openLines(linesOf([user(), call(1), result(1, digits(900_000)), reply()]));
    assert.match((await read()).line.lead, /^Under OpenClaw, request 2 would see .* 1 truncated/);
  });

  it("shows a session in which no request was made", async () => {
    const { read } = await openLines(linesOf([user("Anyone?")]));
    const { items, line } = await read();
    assert.deepEqual([items.map((item) => item.text), line], [["Anyone?"], null]);
  });

  it("gives thinking and images only when they are asked for", async () => {
    const { read, ask } = await openLines(
      linesOf([user([text("See"), image]), reply({ type: "thinking", thinking: "Hmm" }, text("Yes"))]),
    );
    const { items } = await read();
    assert.deepEqual(
      items.map((item) => [item.text, item.images, item.thinks]),
      [
        ["See", 1, false],
        ["Yes", 0, true],
      ],
    );
    assert.deepEqual(
      [await ask("images", { entry: 0 }), await ask("thinking", { entry: 1 })],
      [["data:image/png;base64,AAAA"], "Hmm"],
    );
  });

  it("lists the entries that take most room, and those that lost most", async () => {
    const { ask } = await openLines(linesOf(history(digits(3500), digits(9000), digits(100))));
    const { sent, removed } = await ask("largest", { request: null }, PRUNING);
    assert.deepEqual([sent.slice(0, 3).map(({ entry }) => entry), removed.map(({ entry }) => entry)], [[2, 4, 6], [4]]);
  });

  describe("an opened row", () => {
    it("holds the stored and the sent text, each whole", async () => {
      const { read, detail, inspection } = await open(SAMPLE.transcript);
      const { items } = await read({ filter: "changed" });
      assert.ok(items.length > 10);
      for (const { entry, mark } of items) {
        const opened = await detail(entry);
        const [first] = inspection.transcript.messageOf(inspection.transcript.entries[entry]).content;
        assert.ok(textOf(opened, "kept", "cut").startsWith(first.text ?? first));
        if (mark.fate === "soft-trimmed") assert.equal(textOf(opened, "kept").length, 3000);
        if (mark.fate === "hard-cleared") assert.equal(textOf(opened, "added"), "[Old tool result content cleared]");
      }
    });

    it("leaves out the middle of a long text, but never a match, and counts what it left out", async () => {
      const stored = `${digits(7000)} needle\n${"a line\n".repeat(900)}end`;
      const { detail } = await openLines(linesOf(history(stored)));
      const [{ parts }] = (await detail(2, {}, { whole: false, query: "needle" })).segments;
      assert.deepEqual(
        parts.map((part) => typeof part),
        ["string", "number", "string", "number", "string"],
      );
      assert.match(parts[2], /needle/);
      let at = 0;
      for (const part of parts)
        at += typeof part === "number" ? part : (assert.ok(stored.startsWith(part, at)), part.length);
      assert.equal(at, stored.length);
    });

    it("marks as cut only what shrinking took out of JSON", async () => {
      const { detail } = await openLines(
        linesOf(history(JSON.stringify({ log: "x".repeat(2000), id: 7, more: "y".repeat(2000), status: "ok" }))),
      );
      const opened = await detail(2, { set: { "toolResultTrimming.maxResultLength": "500" } });
      assert.match(textOf(opened, "cut"), /^x+y+$/);
      assert.equal(textOf(opened, "added"), "……");
      assert.match(textOf(opened, "kept"), /^{"log":"x+","id":7,"more":"y+","status":"ok"}$/);
    });

    it("does not take a placeholder that a result only quotes for one that was put in", async () => {
      const quoted = "[... 12 more characters truncated]";
      const { detail } = await openLines(linesOf(history(`${quoted}${"x".repeat(2000)}`)));
      const opened = await detail(2, { set: { "toolResultTrimming.maxResultLength": "500" } });
      assert.ok(textOf(opened, "kept").startsWith(quoted));
      assert.equal(textOf(opened, "added"), "\n...[result truncated]");
    });

    it("says when the agent fetched a pruned result again", async () => {
      const again = reply({ type: "toolCall", id: "c2", name: "read", arguments: { path: "1.txt" } });
      const steps = [...history(digits(12_000)).with(1, calls(1)), user(), again, result(2, "x"), reply()];
      const { detail } = await openLines(linesOf(steps));
      assert.equal((await detail(2)).neededAgain, null);
      assert.match(
        (await detail(2, PRUNING)).neededAgain.sentence,
        /fetched this again in turn 5, by when it would be/,
      );
    });

    it("does not call a previewed text sent", async () => {
      const { ask } = await openLines(linesOf(history(digits(12_000))));
      assert.match((await ask("texts", { request: null, entry: 2 }, PRUNING)).title, /stored ↔ previewed/);
    });
  });

  it("hides credentials, even where a cut falls inside one or only an argument's name gives one away", async () => {
    const secret = `sk-ant-api03-${"Zq7".repeat(12)}`;
    const args = {
      password: "Zq7Zq7Zq7Zq7",
      login: { apiKey: "Zq7Zq7Zq7Zq7Zq7" },
      argv: ["--token", "Zq7Zq7Zq7Zq7Zq7"],
    };
    const steps = history(`${secret} ${digits(9000)} ${secret} ${digits(1475)}`)
      .with(0, user(`${digits(1185)} ${secret}`))
      .with(1, {
        ...call(1),
        content: [
          { type: "thinking", thinking: secret },
          { ...call(1).content[0], arguments: args },
        ],
      });
    const { ask, read, detail } = await openLines(linesOf(steps));
    const answers = [
      await read(),
      (await read({ query: "sk-ant" })).items,
      (await read({ query: "login" })).items,
      await detail(2, PRUNING),
      await ask("thinking", { entry: 1 }),
      await ask("largest", { request: null }),
      await ask("texts", { request: null, entry: 2 }, PRUNING),
      await ask("record", { entry: 2 }),
    ];
    for (const answer of answers) assert.doesNotMatch(JSON.stringify(answer), /Zq7/);
  });
});
