import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay } from "../../src/engine/replay/replay";
import { charsOf } from "../../src/engine/size";
import { factsOf } from "../../src/transcript/facts";
import { blocksOf } from "../../src/transcript/message";
import { naiveReplay } from "./naive";
import { anyCase, anySession, linearSession, scenarioOfCase } from "./random-session";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { transcriptOf } from "./support";

const bare = (messages) => messages.map(({ role, content }) => ({ role, content }));

function forAll(sessions, check, cases = anyCase) {
  const property = fc.asyncProperty(sessions, cases, async (lines, oneCase) => {
    const transcript = await transcriptOf(lines);
    const scenario = scenarioOfCase(oneCase);
    check({ ...replay(transcript, scenario), scenario });
  });
  return assertOnEachSeed(property);
}

const entriesOf = (history) => Array.from({ length: history.length }, (_, position) => history.at(position));
const everyRequest = (result, check) =>
  result.transcript.requests.forEach((request) =>
    check(result.historyAt(request), result.outcomes.at(request.index), request),
  );

describe("on random sessions, settings and releases", function () {
  this.timeout(TIMEOUT_MS);

  it("the replay equals one that starts from scratch at every request", () =>
    forAll(anySession, (result) => {
      const expected = naiveReplay(result.transcript, result.scenario);
      everyRequest(result, (history, outcome, { index }) => {
        assert.deepEqual(bare(history.messages()), bare(expected[index].messages), `request ${index + 1}`);
        assert.equal(outcome.round !== null, expected[index].pruned);
      });
    }));

  it("each request's figures add up to its messages", () =>
    forAll(anySession, (result) =>
      everyRequest(result, (history, outcome) => {
        const chars = history
          .messages()
          .reduce((total, message) => total + charsOf(factsOf({ ...message, role: "user" })), 0);
        const count = (state) => entriesOf(history).filter((entry) => entry.state === state).length;
        const { sentChars, softTrimmed, hardCleared, imageReplaced, truncated, dropped } = outcome;
        assert.deepEqual(
          [sentChars, softTrimmed, hardCleared, imageReplaced, truncated, dropped],
          [chars, ...["soft-trimmed", "hard-cleared", "image-replaced", "truncated", "dropped"].map(count)],
        );
      }),
    ));

  it("a request repeats the one before it up to its divergence, and no further", () =>
    forAll(anySession, (result) => {
      let before = [];
      everyRequest(result, (history, { divergence }, { index }) => {
        const now = entriesOf(history).map((sent, i) => ({
          entry: sent.entry,
          role: sent.role,
          text: JSON.stringify(history.contentAt(i)),
          chars: sent.sentChars,
          edited: sent.cause !== null || sent.sentChars !== sent.storedChars,
        }));
        const differs = before.findIndex(
          (earlier, i) => earlier.entry !== now[i]?.entry || earlier.text !== now[i].text,
        );
        const charsBefore = (end) => before.slice(0, end).reduce((total, { chars }) => total + chars, 0);
        // The engine compares edits and not texts, so it also stops where other edits happen to give the same text.
        const isEdited = (i) => before[i].edited && now[i].edited;
        // A user message that is merged into the one before it changes too.
        const isMerged = (i) => i > 0 && now[i].role === "user" && now[i - 1].role === "user";
        const mayStopAt = (i) => i === differs || ((differs < 0 || i < differs) && (isEdited(i) || isMerged(i)));
        const stopsAt = ({ entry }, i) =>
          mayStopAt(i) && entry === divergence.entry && charsBefore(i) === divergence.sharedChars;
        assert.ok(divergence ? before.some(stopsAt) : differs < 0, `request ${index + 1}`);
        before = now;
      });
    }));

  it("two requests' histories are alike outside their differences", () =>
    forAll(anySession, (result) => {
      const histories = result.transcript.requests.map((request) => result.historyAt(request));
      histories.forEach((history, index) => {
        const other = histories[(index * 7 + 1) % histories.length];
        const differences = new Set(history.differencesFrom(other));
        entriesOf(history).forEach((sent, i) => differences.has(i) || assert.deepEqual(sent, other.at(i)));
      });
    }));

  it("an entry's changes agree with each request", () =>
    forAll(anySession, (result) => {
      const changes = new Map(result.transcript.entries.map((entry) => [entry, result.changesOf(entry)]));
      everyRequest(result, (history, _, { index }) => {
        const states = new Map(entriesOf(history).map(({ entry, state }) => [entry, state]));
        for (const [entry, list] of changes) {
          assert.equal(
            list.findLast(({ request }) => request <= index)?.state ?? "absent",
            states.get(entry) ?? "absent",
          );
        }
      });
    }));

  it("rounds never touch protected results or conversation text", () =>
    forAll(linearSession, (result) => {
      const off = { ...result.scenario, settings: { ...result.scenario.settings, mode: "off" } };
      const unpruned = replay(result.transcript, off);
      const conversation = (history) => history.messages().filter(({ role }) => role !== "toolResult");
      everyRequest(result, (history, _, request) => {
        assert.deepEqual(conversation(history), conversation(unpruned.historyAt(request)));
        for (const { entry, cause, protection } of entriesOf(history)) {
          const byRound = cause === "soft-trim" || cause === "hard-clear" || cause === "round-image";
          // A result pruned earlier stays pruned if dropped messages bring it back among the last ones.
          const prunedEarlier = result.latest.rules.roundsLast && protection === "tail";
          // A stand-in for a missing result has no entry, so it is looked for in the request before.
          const wasPruned = () =>
            entry
              ? result.changesOf(entry).some((change) => change.cause && change.request < request.index)
              : entriesOf(result.historyAt(result.transcript.requests[request.index - 1])).some(
                  (earlier) => !earlier.entry && earlier.cause === cause,
                );
          if (byRound && prunedEarlier) assert.ok(wasPruned());
          else if (byRound) assert.equal(protection, null);
        }
      });
    }));

  const strategy = fc.record({
    strategy: fc.constantFrom("token", "time", "count", "hybrid"),
    maxHistoryTokens: fc.integer({ min: 1, max: 8000 }),
    maxHistoryMessages: fc.integer({ min: 1, max: 30 }),
    maxHistoryAge: fc.integer({ min: 1, max: 900 }),
    reserveForResponse: fc.constant(500),
    systemPromptTokens: fc.constant(0),
  });
  const withStrategy = fc
    .tuple(anyCase, fc.option(strategy))
    .map(([base, historyStrategy]) => ({ ...base, settings: { ...base.settings, historyStrategy } }));

  it("calls keep their results, and the current turn is never dropped", () =>
    forAll(
      anySession,
      (result) =>
        everyRequest(result, (history) => {
          const entries = entriesOf(history);
          const dropped = entries.filter(({ state }) => state === "dropped");
          const droppedCalls = dropped.flatMap(({ entry }) => entry?.facts.calls.map(({ id }) => id) ?? []);
          const calls = history.messages().flatMap((message) => blocksOf(message).flatMap((block) => block.id ?? []));
          for (const { toolCallId } of history.messages())
            if (toolCallId) assert.ok(calls.includes(toolCallId) && !droppedCalls.includes(toolCallId));
          for (const { entry } of dropped) assert.ok(!calls.includes(entry?.facts.toolCallId));
          const lastPrompt = entries.findLastIndex(({ role }) => role === "user");
          assert.ok(entries.slice(Math.max(0, lastPrompt)).every(({ state }) => state !== "dropped"));
        }),
      withStrategy,
    ));
});
