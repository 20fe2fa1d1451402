import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, it } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { SAMPLE } from "../support/recordings";

describe("two pages on one session", () => {
  let inspection, left, right;
  const csv = (page, set, assume = {}) => page.answer("csv", { assume, set, branch: null }, {});
  beforeEach(async () => {
    inspection = await Inspection.open(SAMPLE.transcript);
    [left, right] = [new QuestionHandler(inspection), new QuestionHandler(inspection)];
  });
  afterEach(() => left.close());

  it("answers different previews at once, each as it would alone", async () => {
    const together = await Promise.all([csv(left, { ttl: "1s" }), csv(right, { mode: "off" })]);
    assert.notEqual(together[0], together[1]);
    assert.deepEqual(together, [await csv(right, { ttl: "1s" }), await csv(right, { mode: "off" })]);
  });

  it("keeps each page's preview while the other asks, and shares an equal one", async () => {
    const view = (page, ttl) => inspection.view({ set: { ttl } }, () => true, page);
    const first = await view(left, "1s");
    await view(right, "2s");
    assert.equal(await view(left, "1s"), first);
    assert.equal(await view(right, "1s"), first);
  });

  it("gives up the preview of a page that is closed, and finishes the other's", async () => {
    const asked = Promise.allSettled([csv(left, { ttl: "1s" }), csv(right, { ttl: "2s" })]);
    left.leave();
    assert.deepEqual(
      (await asked).map(({ status }) => status),
      ["rejected", "fulfilled"],
    );
  });
});
