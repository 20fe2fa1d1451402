import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "mocha";
import { adviceOn as rankedOn, describeAdvice } from "../../src/catalog/advice";
import { summariseFolders } from "../../src/catalog/summarise";
import { recording } from "../support/recordings";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";

describe("advice on a folder", () => {
  const scratch = scratchFolders();
  const adviceOn = async (files) => describeAdvice(rankedOn((await summariseFolders([scratch(files)])).members));

  it("leaves out the sessions of another program, and says so", async () => {
    const own = { "own.jsonl": readFileSync(recording("2026.9.6/soft-trim").transcript) };
    const mixed = await adviceOn({ ...own, "pi.jsonl": jsonl([header(), user("u", null), assistant("a", "u")]) });
    assert.deepEqual(mixed.advice, (await adviceOn(own)).advice);
    assert.equal(mixed.notices[0], "Sessions that OpenClaw did not run were left out of the advice: 1.");
  });
});
