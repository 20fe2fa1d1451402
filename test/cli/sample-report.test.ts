import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { output } from "./support";

const SNAPSHOT = path.join(__dirname, "../fixtures/sample/report.txt");

describe("the sample's report", () => {
  it("reads as in report.txt, which UPDATE_SNAPSHOTS=1 rewrites", () => {
    const report = output("report", SAMPLE.transcript, "--requests");
    if (process.env.UPDATE_SNAPSHOTS) writeFileSync(SNAPSHOT, report);
    assert.equal(report, readFileSync(SNAPSHOT, "utf8"));
  });
});
