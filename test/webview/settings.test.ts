import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { withEdits } from "../../webview/settings/edits";
import { isTicked, toggled } from "../../webview/settings/tool-rules";
import { pageQuestions } from "../support/page-questions";
import { SAMPLE } from "../support/recordings";

describe("editing the settings", () => {
  const open = pageQuestions();

  it("leaves the preview at the value that ran", async () => {
    const past = await (await open(SAMPLE))("overview");
    assert.deepEqual(withEdits({}, { ttl: "1h" }, past), { ttl: "1h" });
    assert.deepEqual(withEdits({ ttl: "1h", "tools.deny": '["read"]' }, { ttl: "5m", "tools.deny": "[]" }, past), {});
  });

  it("previews the latest value if earlier requests ran with another", async () => {
    const past = { ...(await (await open(SAMPLE))("overview")), varyingKeys: ["ttl"] };
    assert.deepEqual(withEdits({}, { ttl: "5m" }, past), { ttl: "5m" });
  });

  it("keeps the value that ran where leaving it out would give another", async () => {
    const past = await (await open(SAMPLE))("overview");
    const fromToday = { "whatIf.fromToday": "true" };
    assert.deepEqual(withEdits(fromToday, { ttl: "5m" }, past), { ...fromToday, ttl: "5m" });
    assert.deepEqual(withEdits(fromToday, { "whatIf.fromToday": "false" }, past), {});
  });

  it("drops the pruning keys when pruning is back to off", async () => {
    const overview = await (await open(SAMPLE))("overview", {}, { mode: "off" });
    const past = { ...overview, assumed: overview.settings };
    const set = { mode: "cache-ttl", ttl: "1m", cacheRetention: "long" };
    assert.deepEqual(withEdits(set, { mode: "off" }, past), { cacheRetention: "long" });
  });

  for (const rules of [
    { allow: [], deny: [] },
    { allow: [], deny: ["exec"] },
    { allow: ["read"], deny: [] },
    { allow: ["re*"], deny: ["exec", "write"] },
  ]) {
    it(`flips one tool with a tick and comes back with another, from ${JSON.stringify(rules)}`, async () => {
      const ask = await open(SAMPLE);
      const toolsUnder = async ({ allow, deny }) =>
        (await ask("overview", {}, { "tools.allow": JSON.stringify(allow), "tools.deny": JSON.stringify(deny) })).tools;
      const before = await toolsUnder(rules);
      assert.equal(before.length, 3);
      for (const [i, tool] of before.entries()) {
        const flipped = toggled(rules, rules, tool);
        const after = await toolsUnder(flipped);
        assert.deepEqual(
          after.map((each) => isTicked(flipped, each)),
          before.map((each) => isTicked(rules, each) !== (each === tool)),
        );
        const { allow, deny } = toggled(flipped, rules, after[i]);
        assert.deepEqual({ allow, deny: deny.toSorted() }, rules);
      }
    });
  }
});
