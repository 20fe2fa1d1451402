import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "mocha";
import { keyOf } from "../../src/extension/overview/keys";
import { parseOverviewMessage } from "../../src/extension/overview/page-messages";
import { overviewCalls } from "../../src/extension/worker/overview/calls";
import { resolve } from "../../src/extension/worker/overview/period";
import { dayOf } from "../../src/overview/periods";
import { ticksUpTo } from "../../webview/overview/scale";
import { writeBusyFolder } from "../support/busy-folder";
import { ClaudeCodeLog, counts } from "../support/claude-code";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";

const LATEST = { period: null, agent: null };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-6, `${a} is not ${b}`);

function pageOn(folders, onNews = (_news, _calls) => {}, choices = {}) {
  const calls = overviewCalls(({ reading }) => onNews(reading, calls));
  const options = { extra: folders, listsOtherPrograms: false, config: undefined, memories: {}, ...choices };
  return {
    calls,
    read: () => calls.readOverview({ folders: folders.map(keyOf), options, run: 1 }),
    ask: (name, params = LATEST) => calls.askOverview({ name, params }),
  };
}

const readPage = async (...folders) => {
  const page = pageOn(folders);
  await page.read();
  return page;
};

/** One request, at noon on each of these days. */
const sessionsOn = (...days) =>
  Object.fromEntries(
    days.map((day) => {
      const timestamp = Date.parse(`${day}T12:00`);
      const lines = [user("u", null), assistant("a", "u", { responseId: day })].map((line) => ({
        ...line,
        timestamp: new Date(timestamp).toISOString(),
        message: { ...line.message, timestamp },
      }));
      return [`agents/main/sessions/s${day}.jsonl`, jsonl([header(`s${day}`), ...lines])];
    }),
  );

describe("the overview's page", function () {
  this.timeout(120_000);
  const scratch = scratchFolders();
  let folder, sessions, page;

  before(async () => {
    sessions = writeBusyFolder((folder = scratch()), 6);
    page = await readPage(folder);
  });

  it("begins at the latest activity, and every grouping's bars add up to what was recorded", async () => {
    const { period, datesBefore, chart } = await page.ask("report");
    assert.deepEqual(
      [period, datesBefore],
      [
        { from: "2026-11-01", to: "2026-11-30" },
        { from: "2026-10-02", to: "2026-10-31" },
      ],
    );
    assert.deepEqual(
      chart.groupings.map(({ by }) => by),
      ["agent", "model", "trigger", "token", "cause"],
    );
    const recorded = sum(sessions.filter(({ isLate }) => isLate).flatMap(({ costs }) => costs));
    for (const { series } of chart.groupings) near(sum(series.flatMap(({ costs }) => costs)), recorded);
  });

  it("lists sessions that add up to the figure: a part of a bar, or the misses", async () => {
    const { chart } = await page.ask("report");
    const costBehind = async (figure) =>
      sum((await page.ask("sessions", { ...LATEST, figure, count: 100 })).rows.map(({ cost }) => cost));
    for (const { by, series } of chart.groupings)
      for (const { key, costs } of series)
        near(await costBehind({ group: { by, key }, within: chart.bars.at(-1) }), costs.at(-1));
    const causes = chart.groupings.at(-1).series.filter(({ key }) => key !== "none");
    near(await costBehind({ group: { by: "misses" } }), sum(causes.map(({ cost }) => cost)));
  });

  it("gives an option's preview and its config, but no config for two folders", async () => {
    const { id, target } = (await page.ask("advice")).options.find(
      ({ id, snippet }) => snippet && id.includes("cache"),
    );
    const { destination } = await page.calls.locateSession({ target, selection: LATEST, option: id });
    assert.equal(destination.set.cacheRetention, "long");
    assert.match(await page.calls.overviewSnippet({ selection: LATEST, option: id }), /cacheRetention/);
    const other = scratch();
    writeBusyFolder(other, 59);
    const { options, notes } = await (await readPage(folder, other)).ask("advice");
    assert.deepEqual([options.some(({ snippet }) => snippet), /Choose one folder/.test(notes.join())], [false, true]);
  });

  it("has only what-ifs for Claude Code, and names a session by its first prompt", async () => {
    const log = new ClaudeCodeLog().prompt("Mend the fence").reply("msg_1", counts(10, 5, 0, 9000));
    const claude = await readPage(scratch({ "project/main.jsonl": jsonl(log.lines) }));
    const [{ lead, options }, { rows, answers, period }] = [await claude.ask("advice"), await claude.ask("report")];
    assert.match(lead[0], /nothing to set/);
    assert.deepEqual(
      [options.filter(({ snippet }) => snippet), answers.map(({ id }) => id), period],
      [[], ["cost"], "all"],
    );
    assert.deepEqual(await claude.ask("names", { sessions: [rows[0].session, "unknown"] }), ["Mend the fence", null]);
  });

  it("keeps the costs when the rest is cancelled, and goes on from there", async () => {
    const fresh = scratch(sessionsOn("2026-03-01", "2026-03-02"));
    let cancels = 1;
    const stopped = pageOn([fresh], ({ version }, calls) => version && cancels-- > 0 && calls.cancelOverview(null));
    await stopped.read();
    const { isAnalysed, sessions } = await stopped.ask("report");
    assert.deepEqual([isAnalysed, sessions, await stopped.ask("advice")], [false, 2, null]);
    await stopped.read();
    assert.equal((await stopped.ask("report")).isAnalysed, true);
  });

  it("leads to the same session after a refresh, and names one that cannot be read", async () => {
    const changing = scratch(sessionsOn("2026-03-01", "2026-03-02"));
    const refreshed = await readPage(changing);
    const [late, early] = (await refreshed.ask("report")).rows.sort((a, b) => b.lastActive - a.lastActive);
    rmSync(join(changing, "agents/main/sessions/s2026-03-02.jsonl"));
    writeFileSync(join(changing, "agents/main/sessions/broken.jsonl.zst"), Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1]));
    await refreshed.read();
    const locate = (target) => refreshed.calls.locateSession({ target, selection: LATEST, option: null });
    assert.match(readFileSync((await locate(early)).file, "utf8"), /s2026-03-01/);
    await assert.rejects(locate(late), /no longer there/);
    assert.match((await refreshed.ask("report")).problems.join(), /broken\.jsonl/);
  });

  it("counts the config that the user chose", async () => {
    const cost = { input: 1e4, output: 1e4, cacheRead: 1e4, cacheWrite: 1e4 };
    const models = { providers: { anthropic: { models: [{ id: "claude-sonnet-4-5", cost }] } } };
    const config = join(scratch({ "other.json": JSON.stringify({ models }) }), "other.json");
    const priced = pageOn([scratch(sessionsOn("2026-03-01"))], undefined, { config });
    await priced.read();
    assert.equal((await priced.ask("report")).answers[0].amount, "$1.35");
  });

  it("draws wider bars for longer periods", async () => {
    const long = await readPage(scratch(sessionsOn("2025-01-01", "2025-03-01", "2025-09-01", "2026-12-01")));
    const barsUpTo = async (to) => {
      const { chart } = await long.ask("report", { period: { from: "2025-01-01", to }, agent: null });
      return `${chart.bars.length} ${chart.unit}`;
    };
    const ends = ["2025-01-01", "2025-03-01", "2025-09-01", "9999-12-31"];
    assert.deepEqual(await Promise.all(ends.map(barsUpTo)), ["24 hour", "60 day", "36 week", "24 month"]);
  });

  it("holds a month against the same days of the one before", () => {
    const days = (period, today) => {
      const { since, until, compare } = resolve({ period, agent: null }, [], Date.parse(`${today}T09:00`)).query;
      return [since, until, compare.since, compare.until].map((time) => dayOf(time).slice(5)).join(" ");
    };
    assert.equal(days("month", "2026-03-10"), "03-01 03-11 02-01 02-11");
    assert.equal(days("month", "2026-03-31"), "03-01 04-01 02-01 03-01");
    assert.equal(days("lastMonth", "2026-03-31"), "02-01 03-01 01-01 02-01");
  });

  it("labels the axis with round amounts", () => {
    const labels = (most) =>
      ticksUpTo(most)
        .map(({ label }) => label)
        .join(" ");
    assert.deepEqual([7.9, 0.031, 1.2].map(labels), [
      "$0 $2 $4 $6 $8",
      "$0 $0.01 $0.02 $0.03 $0.04",
      "$0 $0.50 $1.00 $1.50",
    ]);
  });

  it("accepts only bounded messages of its protocol", () => {
    const asking = (params) => ({ type: "ask", id: 1, question: { name: "report", params: { ...LATEST, ...params } } });
    assert.deepEqual(parseOverviewMessage(asking({ file: "/a" })), asking({}));
    for (const params of [
      { period: "ever" },
      { period: { from: "2026-13-01", to: "2026-01-01" } },
      { agent: "a".repeat(1e4) },
    ])
      assert.equal(parseOverviewMessage(asking(params)), null);
  });
});
