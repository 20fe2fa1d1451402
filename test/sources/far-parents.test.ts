import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { linesOf, transcriptOf, user } from "../engine/support";

describe("a parent that is named by its id", () => {
  it("is the latest earlier entry with that id, however far back it lies", async () => {
    const lines = linesOf(Array.from({ length: 2000 }, (_, i) => user(`u${i}`)));
    // The header is line 0, so line n holds the entry with index n - 1.
    lines[700].parentId = "e3";
    lines[800].id = "e3";
    lines[810].parentId = "e3";
    lines[1900].parentId = "e3";
    lines[1901].parentId = "e900";
    const { entries } = await transcriptOf(lines);
    assert.deepEqual(
      [700, 810, 1900, 1901].map((line) => entries[line - 1].parent),
      [2, 799, 799, 899],
    );
  });
});
