import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { linesOf, reply, user } from "../engine/support";
import { jsonl, scratchFolders } from "../support/sessions";

const CONFIG = {
  meta: { lastTouchedVersion: "2026.9.6" },
  models: {
    providers: {
      anthropic: {
        models: [
          { id: "small", contextWindow: 40_000 },
          { id: "large", contextWindow: 200_000 },
        ],
      },
    },
  },
};

describe("the timeline's limits", () => {
  const folderWith = scratchFolders();

  async function limitsOf(models, columns, set = {}) {
    const lines = linesOf(models.flatMap((model) => [user(), { ...reply(), model }]));
    const folder = folderWith({ "s.jsonl": jsonl(lines), "openclaw.json": JSON.stringify(CONFIG) });
    const config = path.join(folder, "openclaw.json");
    const handler = new QuestionHandler(await Inspection.open(path.join(folder, "s.jsonl"), { config }));
    const view = { assume: {}, set, branch: null };
    const { limits } = await handler.answer("timeline", view, { axis: "request", range: null, columns });
    handler.close();
    return limits;
  }

  it("follow the window of each request's model", async () => {
    assert.deepEqual(await limitsOf(["small", "large", "small"], 100), {
      trim: [12_000, 60_000, 12_000],
      clear: [20_000, 100_000, 20_000],
      compaction: [30_000, 180_000, 30_000],
      trimRatio: [0.3, 0.3, 0.3],
      clearRatio: [0.5, 0.5, 0.5],
    });
  });

  it("are those of the request that a column stands for", async () => {
    assert.deepEqual((await limitsOf(["large", "small", "small", "large"], 2)).trim, [12_000, 60_000]);
  });

  it("put compaction at the server's threshold where the server compacts", async () => {
    const set = {
      route: "api-key",
      mode: "cache-ttl",
      anthropicServerCompaction: "true",
      anthropicCompactThreshold: "90000",
    };
    assert.deepEqual((await limitsOf(["claude-sonnet-4-6"], 1, set)).compaction, [90_000]);
  });
});
