import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { longestPauseMs } from "../../src/analysis/cost/figures";
import { Inspection } from "../../src/inspection/inspection";
import { markdownReport } from "../../src/inspection/report/markdown";
import { summaryOf } from "../../src/inspection/report/report";
import { requestReport } from "../../src/inspection/report/request";
import { formatDuration } from "../../src/util/format";
import { describeAction, describeSetting } from "../../src/wording/advice-action";
import { describeContradiction } from "../../src/wording/assumptions";
import { describeEntry } from "../../src/wording/entry";
import { describeVerdict } from "../../src/wording/request";
import { allRecordings, recording, SAMPLE } from "../support/recordings";

const JARGON = /\b(rounds?|dear(est)?|overhead|route|stretch(es)?|standing)\b/i;
const NO_PRUNING = ["mode-off", "server-side", "ineligible-route", "inert-release"];

async function opened({ transcript, config }, inputs, check) {
  const inspection = await Inspection.open(transcript, { config });
  try {
    const view = await inspection.view(inputs);
    await check(view.shown.analysis, await summaryOf(inspection, view), await markdownReport(inspection, view));
  } finally {
    inspection.close();
  }
}

function entriesAt(replay, request) {
  const history = replay.historyAt(request);
  return Array.from({ length: history.length }, (_, position) => history.at(position)).filter(({ entry }) => entry);
}

const countIn = (sentence, words) => Number(sentence.match(new RegExp(`(\\d+) ${words}`))?.[1] ?? 0);

/** The counts of a pruning are those of the marks that it adds, or of all marks where it lasts for one request. */
function checkVerdict(replay, request, entries, before) {
  const sentence = describeVerdict(replay, request.index);
  assert.doesNotMatch(sentence, JARGON);
  if (!replay.outcomes.round[request.index]) return assert.doesNotMatch(sentence, /^Pruning ran/);
  // A size limit that cuts a pruned result again gives it another mark.
  if (entries.some(({ state }) => state === "truncated")) return;
  const { roundsLast } = replay.conditionsAt(request.index).rules;
  const added = (cause) =>
    entries.filter((sent) => sent.cause === cause && !(roundsLast && before.get(sent.entry) === cause)).length;
  assert.deepEqual(
    ["trimmed", "cleared", "with images"].map((words) => countIn(sentence, words)),
    ["soft-trim", "hard-clear", "round-image"].map(added),
    `request ${request.index + 1}: ${sentence}`,
  );
}

function checkEntry(replay, request, sent) {
  const outcome = replay.outcomes.at(request.index);
  const why = describeEntry(sent, outcome, replay.conditionsAt(request.index)).join(" ");
  const place = `request ${request.index + 1}, line ${sent.entry.line}: ${why}`;
  assert.doesNotMatch(why, JARGON);
  if (why.startsWith("Sent as stored")) assert.equal(sent.state, "intact", place);
  if (why.includes("with a note")) assert.notEqual(sent.sentChars, sent.storedChars, place);
  if (why.includes("Its images") || why.includes("attached images"))
    assert.deepEqual([sent.storedImages > 0, sent.sentImages], [true, 0], place);
  if (why.includes("too short to trim"))
    assert.ok(!replay.changesOf(sent.entry).some(({ state }) => state === "soft-trimmed"), place);
  if (NO_PRUNING.includes(outcome.verdict))
    assert.doesNotMatch(why, /assistant messages|too short|next pruning/, place);
}

describe("the sentences", () => {
  for (const each of [SAMPLE, ...allRecordings()]) {
    it(`agree with the data of ${each.name}, in plain words`, () =>
      opened(each, {}, (analysis, { headline }, markdown) => {
        const { replay } = analysis;
        let before = new Map();
        for (const request of replay.transcript.requests) {
          const entries = entriesAt(replay, request);
          checkVerdict(replay, request, entries, before);
          for (const sent of entries) checkEntry(replay, request, sent);
          assert.doesNotMatch(requestReport(analysis, request).missDetails?.sentence ?? "", JARGON);
          before = new Map(entries.map(({ entry, cause }) => [entry, cause]));
        }
        const longest = headline[0].match(/the longest was (.+)\.$/)?.[1];
        if (longest) assert.equal(longest, formatDuration(longestPauseMs(analysis)));
        assert.doesNotMatch(markdown, JARGON);
        assert.doesNotMatch(markdown, /^\|[^|]*\| (0|–|\$0\.00) \|$/m);
        if (replay.outcomes.verdict.every((verdict) => verdict === "mode-off" || verdict === "server-side"))
          assert.doesNotMatch(markdown, /\| (ttl|Pause before pruning)/);
      }));
  }

  it("say of a history strategy that it is only a comparison, and how much it drops", () => {
    const set = { "pruning.strategy": "count", "pruning.maxHistoryMessages": 9 };
    return opened(recording("2026.9.6/soft-trim"), { set }, ({ replay }, { headline, effect }, markdown) => {
      const entries = entriesAt(replay, replay.transcript.requests.at(-1));
      const dropped = entries.filter(({ state }) => state === "dropped").length;
      for (const text of [headline[0], effect.sentences.join(" "), markdown]) {
        assert.match(text, /OpenClaw cannot do/);
        assert.ok(text.includes(`up to ${dropped} of ${entries.length} messages`), text);
      }
      assert.doesNotMatch(headline[0], /never run/);
    });
  });

  it("say so of trimming results too, and of no real setting", async () => {
    await opened(SAMPLE, { set: { "toolResultTrimming.maxResultLength": 500 } }, (_, { headline, effect }) => {
      for (const sentence of [headline[0], effect.sentences[0]]) assert.match(sentence, /only a comparison/i);
    });
    await opened(SAMPLE, { set: { historyLimit: 2 } }, (_, __, markdown) =>
      assert.doesNotMatch(markdown, /comparison/),
    );
  });

  it("say what each key of an advised setting does, and nothing that it does not", () => {
    const actionOf = (kind, set) => describeAction({ lever: { kind, tool: "read" }, set });
    assert.equal(actionOf("pruning", { "hardClear.enabled": true }), "letting pruning remove whole results");
    assert.equal(actionOf("pruning", { "tools.deny": [] }), "pruning the results of every tool");
    assert.equal(
      actionOf("keep", { mode: "cache-ttl", "tools.deny": ["read"] }),
      "turning pruning on and keeping the results of read whole",
    );
    assert.equal(actionOf("keep-warm", { promptCacheKeepWarm: false }), "not keeping the cache warm");
    assert.equal(actionOf("compaction", { "compaction.truncateAfterCompaction": true }), "compacting earlier");
    assert.equal(
      describeSetting({ lever: { kind: "pruning-and-cache" }, set: { ttl: "1h", cacheRetention: "long" } }),
      "pruning after a 1h pause and keeping the cache longer (ttl=1h, cacheRetention=long)",
    );
  });

  it("name the requests that a fitting value is for", () => {
    const fix = { "ttl@1-20": "5m", "window@21-": 200_000, softTrimRatio: 0.3 };
    assert.equal(
      describeContradiction({ kind: "usage-differs", request: 3, fix }),
      "The recorded usage does not fit your corrections, first at request 4. This would fit: " +
        "Pause before pruning (ttl) = 5m for requests 1 to 20; Window = 200,000 from request 21 on; " +
        "Trim from (softTrimRatio) = 0.3.",
    );
  });
});
