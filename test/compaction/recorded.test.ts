import { afterEach, describe, it } from "mocha";
import assert from "node:assert/strict";
import { compactionDetails } from "../../src/analysis/compaction/details";
import { recordedCompactions } from "../../src/analysis/compaction/recorded";
import { compactionFindings } from "../../src/analysis/findings/compactions";
import { describeCompaction, describeLostIdentifiers, describeRefill } from "../../src/wording/compaction";
import { wordFinding } from "../../src/wording/findings";
import { analyseFile, closeSessions, Session } from "./session";

const detailsOf = async (session, number = 1) => {
  const analysis = await session.analyse();
  return compactionDetails(analysis, recordedCompactions(analysis)[number - 1]);
};

describe("recorded compactions", () => {
  afterEach(closeSessions);

  it("take their sizes from the entry where a release records both", async () => {
    const analysis = await analyseFile("test/fixtures/recordings/2026.9.6/compaction/transcript.jsonl");
    const [compaction, ...others] = recordedCompactions(analysis);
    assert.deepEqual([compaction.tokensBefore, compaction.tokensAfter, others], [15_917, 4120, []]);
    assert.equal(compaction.kept.first.id, "90e915eb-5d2a-4f43-8e5b-a864546bf89c");
    assert.equal(
      describeCompaction(compaction)[0],
      "Compaction 1 freed 12k tokens, from 16k down to 4.1k, as recorded.",
    );
  });

  it("otherwise take the size after from the next request, less what was added since", async () => {
    const session = new Session().turn([9000]).turn([500]).compaction(1600).turn([], "word".repeat(7000));
    const [compaction] = recordedCompactions(await session.analyse());
    assert.deepEqual([compaction.requestBefore, compaction.requestAfter, compaction.tokensAfter], [3, 4, 1600]);
    assert.deepEqual(describeCompaction(compaction), [
      "Compaction 1 freed an estimated 8.9k tokens, from 11k down to 1.6k.",
      "It kept the last 4 messages (about 504 tokens) after a summary of 7 characters.",
    ]);
  });

  it("leave what was freed unknown when no request follows", async () => {
    const analysis = await new Session().turn([9000]).turn().compaction(1100).analyse();
    assert.equal(recordedCompactions(analysis)[0].freedTokens, null);
    assert.deepEqual(compactionFindings(analysis), []);
  });

  it("count a copy on another branch once", async () => {
    const session = new Session().turn([9000]).turn().compaction(1100);
    const { parentId, summary, firstKeptEntryId, tokensBefore } = session.entries.at(-1);
    session.turn().tip = parentId;
    session.add("compaction", { summary, firstKeptEntryId, tokensBefore }).turn();
    assert.deepEqual(
      recordedCompactions(await session.analyse()).map(({ lastRequest }) => lastRequest),
      [4],
    );
  });

  it("list the identifiers that neither the summary nor the kept messages hold, named ones first", async () => {
    const session = new Session()
      .turn(["/var/log/a.log /var/log/a.log src/kept.ts src/summed.ts"], "Fix https://example.com/7 at ABCDEF12")
      .turn(["src/kept.ts"])
      .compaction(1100, "Changed /repo/src/summed.ts at abcdef12.")
      .turn([300]);
    const details = await detailsOf(session);
    assert.deepEqual(
      details.lost.map(({ text, occurrences }) => [text, occurrences]),
      [
        ["https://example.com/7", 1],
        ["/var/log/a.log", 2],
      ],
    );
    assert.match(describeLostIdentifiers(details)[0], /: 2 of 5\.$/);
    assert.deepEqual(describeRefill(details.refill), [
      "After it, 2 requests added about 304 tokens in 10m.",
      "The largest part of what refilled the window, 99%, was results of the exec tool.",
    ]);
  });

  it("take a path that survives within a longer one as kept, but not one within a longer name", async () => {
    const session = new Session()
      .turn(["src/end.ts ./src/dot.ts /repo/lib src/name.ts lib/tail.ts src/stem.ts"])
      .turn(["/repo/src/end.ts /repo/src/dot.ts /repo/lib/x.ts src/name.tsx"])
      .compaction(1100, "See mylib/tail.ts and src/stem.ts.bak.")
      .turn([300]);
    const { lost } = await detailsOf(session);
    assert.deepEqual(
      lost.map(({ text }) => text),
      ["src/name.ts", "lib/tail.ts", "src/stem.ts"],
    );
    assert.deepEqual([...new Set(lost.map(({ entry }) => entry.facts.role))], ["toolResult"]);
  });

  it("blame a second summary for what it dropped from the first, and not for what was lost before", async () => {
    const session = new Session()
      .turn(["a/gone.ts a/held.ts"])
      .turn()
      .compaction(1100, "a/held.ts")
      .turn()
      .compaction(1100);
    assert.deepEqual(
      (await detailsOf(session, 2)).lost.map(({ text }) => text),
      ["a/held.ts"],
    );
  });

  it("bound the search and the list, and say so", async () => {
    const listing = (turn) => Array.from({ length: 60_000 }, (_, i) => `d${turn}/file-${i}.ts`).join("\n");
    const details = await detailsOf(new Session().turn([1, 2, 3].map(listing)).turn().compaction(1100));
    assert.equal(details.lost.length, 200);
    assert.match(describeLostIdentifiers(details).join(" "), /The first 200 are listed\. .* 3 of 8\.$/);
  });
});

describe("findings about compaction", () => {
  afterEach(closeSessions);
  const sentencesOf = async (session) =>
    compactionFindings(await session.analyse()).map((found) => [wordFinding(found, false).sentence, found.request]);

  it("are silent about compactions that work and are far apart", async () => {
    const session = new Session().turns(6, [5000]).compaction(6100).turns(6, [5000]).compaction(6100).turn();
    assert.deepEqual(await sentencesOf(session), []);
  });

  it("name one that freed nothing", async () => {
    assert.deepEqual(await sentencesOf(new Session().turn().turn([20_000]).compaction(20_900).turn()), [
      ["A compaction freed next to nothing: the context held about 21k tokens before it and 21k after.", 3],
    ]);
  });

  it("name quick repeats and what refilled the window", async () => {
    const session = new Session().turn([9000]).turn().compaction(1100).turn([9000]).turn().compaction(1100).turn();
    assert.deepEqual(await sentencesOf(session), [
      [
        "The session was compacted again soon after a compaction, 20m later. The largest part of what refilled the window, 100%, was results of the exec tool.",
        6,
      ],
    ]);
  });

  it("count overflow errors without quoting them", async () => {
    const session = new Session().turn().message("user", "More", 1);
    for (const errorMessage of ["529 Overloaded", "prompt is too long: /home/a/secret"]) {
      session.now += 1000;
      session.request([], "error", { errorMessage });
    }
    assert.deepEqual(await sentencesOf(session), [
      ["A request failed because its prompt did not fit the context window.", 2],
    ]);
  });
});
