import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeChange } from "../../src/wording/overview-changes";
import { cli, json, output } from "../cli/support";
import { START } from "../engine/support";
import { recordedFiles } from "../records/support";
import { jsonl, scratchFolders } from "../support/sessions";
import { withSqlite } from "../support/stores";
import { agentFiles, costOf, DAY, work } from "./support";

const near = (a, b, within = 1e-9) => assert.ok(Math.abs(a - b) < within, `${a} is not ${b}`);
const sum = (items, name = "cost") => items.reduce((total, item) => total + item[name], 0);

describe("prunescope overview", function () {
  this.timeout(60_000);
  const scratch = scratchFolders();
  const inUtc = (...args) => JSON.parse(cli(["overview", ...args, "--json"], { TZ: "UTC" }).stdout);

  /** In the second week, research moves to a more expensive model. */
  const main = {
    main: work("chat", { pause: 600_000 }),
    "cron:job": work("job", { start: 8 * DAY, turns: 2 }),
    old: work("beat", { start: 9 * DAY, turns: 1, prompt: "[OpenClaw heartbeat poll]" }),
    "subagent:x": work("helper", { start: 10 * DAY, turns: 1 }),
  };
  const research = {
    a: work("before", { start: DAY, turns: 20 }),
    b: work("after", { start: 8 * DAY, turns: 20, model: "claude-opus-4-5" }),
  };
  const fork = [{ ...research.b[0], id: "fork", parentSession: "after.jsonl" }, ...research.b.slice(1)];
  const month = () =>
    scratch({
      ...agentFiles("main", main),
      ...agentFiles("research", { ...research, fork }, { b: { label: "Survey" } }),
    });
  const total = [...Object.values(main), ...Object.values(research)].reduce((all, lines) => all + costOf(lines), 0);

  it("adds up to the total by every grouping, and counts what a fork copied once", () => {
    const folder = month();
    const keys = {
      day: ["2026-10-01", "2026-10-02", "2026-10-09", "2026-10-10", "2026-10-11"],
      agent: ["main", "research"],
      model: ["anthropic/claude-opus-4-5", "anthropic/claude-sonnet-4-5"],
      trigger: ["chat", "cron", "heartbeat", "subagent"],
      cause: ["idle", "none"],
      token: ["cacheRead", "cacheWrite", "input", "output"],
    };
    for (const [by, expected] of Object.entries(keys)) {
      const { totals, groups } = inUtc(folder, "--by", by);
      assert.deepEqual(groups.map(({ key }) => key).sort(), expected);
      assert.deepEqual([totals.sessions, totals.requests], [7, 96]);
      near(totals.cost, total);
      near(sum(groups), total);
    }
    near(sum(json("sessions", folder).sessions), total);
    near(inUtc(folder).totals.missCost, json("report", folder, "--session", "chat").totals.missCost);
  });

  it("gives the options that advise does, and says which sessions they cover", () => {
    const folder = scratch(
      agentFiles("main", { a: work("a", { turns: 30, pause: 3_000_000 }), b: work("b", { start: 5 * DAY }) }),
    );
    const { options } = json("advise", folder, "--no-cache");
    assert.ok(options.length > 0);
    assert.deepEqual(inUtc(folder).options, options);
    const { advice } = inUtc(folder, "--until", "2026-10-01");
    assert.deepEqual(advice.covers, { sessions: 1, reachingOutside: 1 });
    assert.equal(advice.leads[options[0].id].session, "a");
  });

  it("explains a rise, down to the request", () => {
    const folder = month();
    const week = ["--since", "2026-10-08", "--until", "2026-10-14", "--compare"];
    const { totals, previous, difference, sessions } = inUtc(folder, ...week);
    assert.equal(previous.period.since, "2026-10-01T00:00:00.000Z");
    near(totals.cost + previous.totals.cost, total);
    near(sum(difference, "amount"), totals.cost - previous.totals.cost);
    const { kind, agent, to, amount, lead } = difference[0];
    assert.deepEqual(
      [kind, agent, to, lead],
      ["model", "research", "anthropic/claude-opus-4-5", { session: "after", request: 40 }],
    );
    near(amount, costOf(research.b) - costOf(research.a));
    assert.equal(sessions[0].title, "Survey");
    const text = cli(["overview", folder, ...week], { TZ: "UTC" }).stdout.replace(/\s+/g, " ");
    assert.match(text, /more spent for research: work moved .* See request 40 of session after/);
  });

  it("cuts days in local time, also where the offset is no whole hour", () => {
    // Midnight in Kathmandu is at 18:15 UTC.
    const folder = scratch(
      agentFiles("main", { a: work("a", { start: 18.1 * 3_600_000, turns: 2, pause: 6 * 60_000 }) }),
    );
    const daysIn = (TZ, ...args) =>
      JSON.parse(cli(["overview", folder, "--by", "day", "--json", ...args], { TZ }).stdout).groups.map(
        ({ key, requests }) => `${key} ${requests}`,
      );
    assert.deepEqual(daysIn("Asia/Kathmandu"), ["2026-10-01 2", "2026-10-02 2"]);
    assert.deepEqual(daysIn("Asia/Kathmandu", "--since", "2026-10-02"), ["2026-10-02 2"]);
    assert.deepEqual(daysIn("Asia/Kolkata"), ["2026-10-01 4"]);
  });

  it("dates a session by its transcript, and not by when its file was copied", () => {
    const [late, early] = [work("late", { start: 9 * DAY }), work("early")];
    const folder = scratch({ "late.jsonl": jsonl(late), "early.jsonl": jsonl([...early, { type: "custom" }]) });
    assert.deepEqual(
      json("sessions", folder).sessions.map(({ updatedAt }) => updatedAt),
      [late.at(-1).timestamp, early.at(-1).timestamp],
    );
  });

  it("dates no request and no change by a time that is not in milliseconds", () => {
    const timedIn = (unitMs, lines) =>
      lines.map(({ message, ...line }) => ({
        ...line,
        ...(message && { message: { ...message, timestamp: Math.round(message.timestamp / unitMs) } }),
      }));
    const pruned = timedIn(1000, work("seconds", { start: DAY }));
    const { id: parentId, timestamp } = pruned.at(-1);
    const data = { timestamp: Date.parse(timestamp), provider: "anthropic", modelId: "claude-sonnet-4-5" };
    pruned.push({ type: "custom", id: "marker", parentId, timestamp, customType: "openclaw.cache-ttl", data });
    const undated = timedIn(0.001, work("micro")).map(({ timestamp, ...line }) => line);
    const folder = scratch(agentFiles("main", { a: work("a"), pruned, undated }));
    const { groups, changes } = inUtc(folder, "--by", "day");
    assert.deepEqual(
      groups.map(({ key, requests }) => `${key} ${requests}`),
      ["2026-10-01 8", "2026-10-02 8", "none 8"],
    );
    assert.deepEqual(changes, []);
    assert.match(inUtc(folder, "--since", "2026-10-01").notices.join(), /are in no period: 8/);
  });

  it("keeps a session's id on one line at 80 columns", () => {
    const id = "31b4fe63-af75-a2af-bb58-bffd82f96215";
    const folder = scratch(agentFiles("research", { a: work(id) }, { a: { label: "Nightly stock check" } }));
    const [table] = cli(["sessions", folder], { COLUMNS: "80" }).stdout.split("\n\n");
    assert.ok(table.includes(id) && table.split("\n").every(({ length }) => length <= 80), table);
  });

  it("says when it compares a period that is not over", () => {
    const folder = scratch(agentFiles("main", { a: work("a") }));
    const isOpen = (...period) => inUtc(folder, ...period, "--compare").notices.some((text) => /not over/.test(text));
    assert.deepEqual(
      [isOpen("--since", "2020-01-01", "--until", "2999-01-01"), isOpen("--since", "7d")],
      [true, false],
    );
  });

  it("finds no fault in a session for having run before pruning was turned on", () => {
    const config = JSON.stringify({ agents: { defaults: { contextPruning: { mode: "cache-ttl" } } } });
    const folder = scratch({ ...agentFiles("main", { a: work("a") }), "openclaw.json": config });
    assert.equal(inUtc(folder).sessions[0].finding, null);
  });

  it("does not pass off a range that reaches into a loss as a saving", () => {
    const sentencesFor = (value, low, high) => {
      const verdict = { kind: "estimated", requests: 1, cost: 9, extra: { value, low, high }, leftOut: 0, until: null };
      return describeChange({ at: START, before: {}, after: {}, keys: null, agents: [], verdict }).verdict[1];
    };
    assert.equal(sentencesFor(1, -2, 3), "It may have saved up to $3.00, or cost up to $2.00 more.");
    assert.equal(sentencesFor(-2, -3, -1), "The estimate ranges from $1.00 to $3.00.");
  });

  it("exits with 3 where a test holds, over the last hours", () => {
    const folder = scratch(
      agentFiles("main", {
        a: work("a", { start: Date.now() - START - DAY / 2 }),
        b: work("b", { start: -400 * DAY }),
      }),
    );
    const run = (...tests) =>
      cli(["overview", folder, "--since", "24h", ...tests.flatMap((test) => ["--fail-if", test])]);
    assert.equal(run("sessions>1", "cost >= 100").status, 0);
    const { status, stderr, stdout } = run("cost>100", "cacheWriteShare>0.4");
    assert.equal(status, 3);
    assert.match(stderr, /^prunescope: cacheWriteShare>0.4 holds: cacheWriteShare is 0\.\d+\.\n$/);
    assert.match(stdout, /One session cost/);
  });

  it("names the cause of a wrong call", () => {
    const folder = month();
    for (const [args, cause] of [
      [["--since", "2026-02-30"], /no day of the calendar/],
      [["--since", "yesterday"], /24h or 7d, and not "yesterday"/],
      [["--since", "2026-10-02", "--until", "2026-10-01"], /later than --until/],
      [["--compare"], /Add --since/],
      [["--by", "week"], /day, agent, model/],
      [["--agent", "ops"], /main|research/],
      [["--fail-if", "cost"], /in quotes/],
      [["--fail-if", "price>1"], /no total "price".*missCost/],
      [["--fail-if", "cost=>1"], /no comparison "=>"/],
      [["--fail-if", "cacheWriteShare>40%"], /plain number/],
    ] as const) {
      const { status, stderr } = cli(["overview", folder, ...args]);
      assert.equal(status, 2, stderr);
      assert.match(stderr, cause);
    }
  });

  it("says what it could not price or read, and counts the rest", () => {
    const damaged = { "agents/main/sessions/c.jsonl.zst": Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1, 2, 3]) };
    const unpriced = work("b", { model: "homemade" });
    const { totals, groups, notices } = inUtc(
      scratch({ ...agentFiles("main", { a: work("a"), unpriced }), ...damaged }),
      "--by",
      "model",
    );
    near(totals.cost, costOf(work("a")));
    assert.deepEqual([totals.sessions, totals.unpricedRequests, groups[1].cost], [2, 8, null]);
    assert.match(notices.join("\n"), /Skipped .*c\.jsonl\.zst[^]*no known price .*: 8/);
    const alone = cli(["overview", scratch(agentFiles("main", { unpriced })), "--fail-if", "cost<1"]);
    assert.deepEqual([alone.status, /\$0/.test(alone.stdout)], [0, false]);
    assert.match(alone.stderr, /was not tested/);
  });

  it("keeps names as text in CSV and Markdown, and leaves out titles and paths", () => {
    const sessions = { a: work("a"), b: work("b", { model: "/home/ann/models/big.gguf" }) };
    const folder = scratch({
      ...agentFiles("=1+[x](y)", sessions, { a: { label: "Private" } }),
      ...agentFiles("main", { c: work("c") }),
    });
    assert.match(output("overview", folder, "--csv"), /\n"?'=1\+\[x\]\(y\)"?,0\.\d+,16,2\r/);
    const markdown = output("overview", folder, "--markdown");
    assert.ok(markdown.includes("=1+\\[x\\](y)") && markdown.includes("big.gguf"));
    assert.doesNotMatch(markdown + output("overview", folder, "--csv", "--by", "model"), /Private|ann\//);
  });

  it("writes no cache with --no-cache", () => {
    const [folder, XDG_CACHE_HOME] = [month(), scratch()];
    for (const command of ["overview", "sessions", "advise"])
      assert.equal(cli([command, folder, "--no-cache"], { XDG_CACHE_HOME }).status, 0);
    assert.ok(!existsSync(join(XDG_CACHE_HOME, "prunescope")));
    cli(["sessions", folder], { XDG_CACHE_HOME });
    assert.ok(existsSync(join(XDG_CACHE_HOME, "prunescope")));
  });

  it("bills the same whether or not it skims what tools returned", () => {
    const lines = work("a");
    lines[3].message.usage = { input: 100, output: 1, cost: { total: 7 } };
    // The second result was cut off, and the reply after it begins on the same line.
    const text = jsonl(lines.slice(0, 8)).slice(0, -100) + jsonl(lines.slice(8));
    const folder = scratch({
      "a.jsonl": text,
      "b.jsonl": readFileSync(join(__dirname, "../../sample/agents/main/sessions/sample.jsonl")),
    });
    const { sessions } = json("sessions", folder, "--no-cache");
    near(sessions.find(({ id }) => id === "a").cost, costOf(lines));
    near(sum(sessions), json("overview", folder, "--no-cache").totals.cost);
  });

  it("leaves a reply with damaged content out of a skimmed bill too", () => {
    const lines = work("a");
    const text = jsonl(lines).replace('"type":"toolCall"', '"type":toolCall"');
    const folder = scratch({ "a.jsonl": text });
    const [{ cost }] = json("sessions", folder, "--no-cache").sessions;
    assert.ok(cost < costOf(lines));
    near(cost, json("overview", folder, "--no-cache").totals.cost);
  });

  withSqlite("replays the work since each change of a real config under the old setting", () => {
    const folder = scratch(recordedFiles("config-set"));
    const { changes, pruning } = inUtc(folder);
    assert.deepEqual(
      changes.map(({ before, after, isEdit, verdict }) => [before, after, isEdit, Math.sign(verdict.extra.value)]),
      [
        [{ "tools.deny": [] }, { "tools.deny": ["read"] }, true, 1],
        [{ ttl: "1h" }, { ttl: "45s" }, true, -1],
      ],
    );
    const [{ file }] = json("sessions", folder).sessions;
    near(-changes[1].verdict.extra.value, json("report", file, "--set", "ttl=1h").effect.saving.value);
    near(-pruning.saved, json("report", file, "--set", "mode=off").effect.saving.value);
  });

  withSqlite("marks an upgrade", () => {
    const [{ before, after, verdict }] = inUtc(scratch(recordedFiles("upgrade"))).changes;
    assert.deepEqual([before.release, after.release, verdict.kind], ["2026.7.35", "2026.9.6", "estimated"]);
  });

  it("cannot tell what an edit did when the config before it is lost", () => {
    const sessions = { a: work("a", { start: -400 * DAY }), b: work("b", { start: Date.now() - START + DAY }) };
    const { changes } = inUtc(scratch({ ...agentFiles("main", sessions), "openclaw.json": "{}" }));
    assert.deepEqual(
      changes.map(({ verdict }) => verdict),
      [{ kind: "cannot-tell", why: "config-lost" }],
    );
  });
});
