import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { cli } from "../cli/support";
import { scratchFolders } from "../support/sessions";
import { agentFiles, costOf, DAY, work } from "./support";

describe("the reasons for a difference", function () {
  this.timeout(60_000);
  const scratch = scratchFolders();
  const OPUS = "claude-opus-4-5";

  /** Each week is a list of a session's kind and the options of its work. The reasons must add up. */
  function reasons(before, now) {
    const sessions = [before, now].flatMap((week, number) =>
      week.map(([kind, options], place) => {
        const id = `w${number}-${place}`;
        return [`${kind}:${id}`, work(id, { ...options, start: (1 + 7 * number) * DAY + place * 60_000 })];
      }),
    );
    const folder = scratch(agentFiles("main", Object.fromEntries(sessions)));
    const week = ["--since", "2026-10-08", "--until", "2026-10-14", "--compare", "--json"];
    const { difference, totals, previous } = JSON.parse(cli(["overview", folder, ...week], { TZ: "UTC" }).stdout);
    const sum = difference.reduce((all, { amount }) => all + amount, 0);
    assert.ok(Math.abs(sum - (totals.cost - previous.totals.cost)) < 1e-8);
    return difference;
  }
  const times = (count, kind, options = {}) => Array(count).fill([kind, options]);

  it("puts more short cron runs down to them alone, beside long chats", () => {
    const chat = ["chat", { turns: 20 }];
    const [part, ...rest] = reasons(
      [chat, ...times(1, "cron", { turns: 1 })],
      [chat, ...times(9, "cron", { turns: 1 })],
    );
    assert.deepEqual(rest, []);
    assert.match(part.sentence, /the requests of cron jobs went from 2 to 18/);
    assert.ok(Math.abs(part.amount - 8 * costOf(work("job", { turns: 1 }))) < 1e-9);
  });

  it("names a more expensive model that took only a part of the work, and leads to it", () => {
    const [part, ...rest] = reasons(times(4, "chat"), [...times(3, "chat"), ["chat", { model: OPUS }]]);
    assert.deepEqual([part.kind, part.to, part.lead.session, rest], ["model", `anthropic/${OPUS}`, "w1-3", []]);
  });

  it("does not take work without a price for less work", () => {
    const mystery = { model: "mystery" };
    for (const now of [
      [
        ["chat", {}],
        ["chat", mystery],
      ],
      times(2, "chat", mystery),
    ]) {
      const parts = reasons(times(2, "chat"), now).map(({ kind }) => kind);
      assert.deepEqual(parts, ["unpriced"]);
    }
  });

  it("keeps misses apart from the number of requests", () => {
    const parts = reasons(times(1, "chat"), times(2, "chat", { pause: 600_000 }));
    assert.deepEqual(parts.map(({ kind, cause }) => cause ?? kind).sort(), ["idle", "requests"]);
  });
});
