import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { parseDate } from "../../src/util/parse-date";

describe("parseDate", () => {
  it("agrees with Date.parse", () => {
    const usual = Array.from({ length: 2000 }, (_, n) => new Date(1.7e12 + n * 3_777_131).toISOString());
    const odd = [
      "02-30T10:00:00.000Z",
      "13-01T10:00:00.000Z",
      "01-01T24:00:00.000Z",
      "01-01T10:60:00.000Z",
      "01-01T10:00:00Z",
      "01-01T10:00:00.000+02:00",
    ];
    for (const text of [...usual, ...odd.map((rest) => `2026-${rest}`), "none", ""])
      assert.equal(parseDate(text), Date.parse(text), text);
  });
});
