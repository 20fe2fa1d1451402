import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { call, digits, image, lastRequest, reply, result, scenarioOf, text, user } from "./support";

describe("going back to an earlier turn", () => {
  it("reuses a trim made after cleanup when a branch brings the image back", async () => {
    const turn = [user(), reply()];
    const early = [user(), call(1), result(1, [text(digits(30_000)), image]), reply()];
    const late = [...turn, ...turn, ...turn, ...turn, 600_000, ...turn];
    const branch = { type: "custom", customType: "note", id: "back", parentId: "e4" };
    const prompt = { type: "message", id: "e16", parentId: "back", message: user() };
    const sent = await lastRequest([...early, ...late, branch, prompt, reply()], scenarioOf("9.6", 24_000));
    assert.equal(sent.messages.length, 5);
    assert.match(sent.texts[0], /already processed by model\]\n\n\[Tool result trimmed/);
  });
});
