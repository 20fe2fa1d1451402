import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { cli, json, output } from "./support";

describe("context --search", () => {
  const search = (text, ...more) => json("context", SAMPLE.transcript, "--search", text, ...more);
  const readings = ({ hits }) => hits.map(({ subject, reading }) => [subject, reading]);
  const CUT = "forecast-service count refund #7894";

  it("says at each request whether the model could read the match", () => {
    const at = (request, ...more) => readings(search(CUT, "--request", request, ...more));
    assert.deepEqual(at("2"), [["logs/label-service.log", "absent"]]);
    assert.deepEqual(at("17"), [["logs/label-service.log", "read"]]);
    assert.deepEqual(at("18"), [["logs/label-service.log", "cut"]]);
    assert.deepEqual(at("18", "--set", "mode=off"), [["logs/label-service.log", "read"]]);
  });

  it("finds every placeholder that the provider received in the last request", () => {
    const cleared = SAMPLE.sent()
      .at(-1)
      .toolResults.filter(({ state }) => state === "hard-cleared");
    assert.deepEqual(
      search("result content cleared").hits.map(({ reading }) => reading),
      cleared.map(() => "added"),
    );
  });

  it("gives the answer first", () => {
    assert.match(
      output("context", SAMPLE.transcript, "--search", CUT),
      /^Entries that hold this text: 1\. At request 33 .* in 0\./,
    );
    assert.equal(output("context", SAMPLE.transcript, "--search", "no such words"), "No entry holds this text.\n");
  });

  it("refuses an empty text, and all requests at once", () => {
    for (const args of [[" "], ["x", "--request", "all"]]) {
      const { status, stderr } = cli(["context", SAMPLE.transcript, "--search", ...args]);
      assert.deepEqual([status, stderr.includes("--search")], [2, true]);
    }
  });
});
