import assert from "node:assert/strict";
import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { afterEach, describe, it } from "mocha";
import { describeMethod } from "../../src/wording/method";
import { findingsOf } from "../../src/inspection/view";
import { Inspection } from "../../src/inspection/inspection";
import { Session } from "../analysis/support";
import { withProfile, withPruning, write } from "../config/helpers";
import { linesOf, reply, user } from "../engine/support";
import { jsonl } from "../support/sessions";

describe("an inspection", () => {
  const opened = [];
  afterEach(() => opened.splice(0).forEach((inspection) => inspection.close()));

  async function open(lines, config = {}) {
    const file = write({ "session.jsonl": jsonl(lines) });
    const inspection = await Inspection.open(file, { config: write({ "openclaw.json": config }) });
    opened.push(inspection);
    return { file, inspection };
  }

  it("shows the lines that were written just before the file was archived", async () => {
    const lines = linesOf([user(), reply(), user(), reply()]);
    const { file, inspection } = await open(lines.slice(0, 3));
    const requests = async () => (await inspection.view()).shown.analysis.replay.outcomes.length;
    assert.equal(await requests(), 1);
    appendFileSync(file, jsonl(lines.slice(3)));
    renameSync(file, `${file}.reset`);
    assert.equal(await inspection.refresh(), "gone");
    assert.equal(await requests(), 2);
  });

  it("says when the config has pruning on but no turn left a marker", async () => {
    const lines = linesOf(new Session().turns(4, 100).steps);
    const snapshot = { type: "custom", customType: "model-snapshot", id: "m", parentId: lines.at(-1).id };
    for (const [config, assume, expected] of [
      [withPruning({ mode: "cache-ttl", ttl: "5m" }), {}, true],
      [withPruning({}, withProfile("oauth")), {}, true],
      [withPruning({ mode: "off" }, withProfile("oauth")), {}, false],
      [withPruning({ mode: "cache-ttl", ttl: "5m" }), { mode: "off" }, false],
      [{}, {}, false],
    ]) {
      const { inspection } = await open([...lines, snapshot], config);
      const ids = findingsOf(await inspection.view({ assume })).map(({ id }) => id);
      assert.equal(ids.includes("markers-missing"), expected, JSON.stringify(config));
    }
  });

  it("goes on watching an included config file while that is broken", async () => {
    const config = write({ "openclaw.json": { agents: { $include: "./agents.json" } }, "agents.json": {} });
    const inspection = await Inspection.open(write({ "session.jsonl": jsonl(linesOf([user()])) }), { config });
    opened.push(inspection);
    const [, included] = inspection.watchPaths.config;
    writeFileSync(included, "{ defaults:");
    await inspection.reloadConfig();
    assert.equal(inspection.config, null);
    assert.deepEqual(inspection.watchPaths.config, [config, included]);
  });

  it("explains no price for a model that billed nothing", async () => {
    const failed = { ...reply(), model: "never-billed", stopReason: "error", content: [] };
    const { inspection } = await open(linesOf(new Session().say().add(failed).turns(1).steps));
    const { analysis, resolution } = (await inspection.view()).shown;
    const method = describeMethod(analysis, resolution.release).join(" ");
    assert.match(method, /Prices for claude/);
    assert.doesNotMatch(method, /never-billed/);
  });
});
