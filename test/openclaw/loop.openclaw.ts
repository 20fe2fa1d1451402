// The whole loop on a real Gateway: follow its store, apply an edit, and hold what is shown against what was sent.
import { before, describe, it } from "mocha";
import assert from "node:assert/strict";
import path from "node:path";
import { blocksOf } from "./support/mock-provider";
import { runInSandbox } from "./support/sandbox";

const MOMENTS = ["beforeEdit", "afterEdit", "afterMoreTurns"];

// OpenClaw adds these two as it sends a request, and no transcript holds them.
const TIME_STAMP = /^\[\w{3} [\d-]+ [\d:]+ \S+\] /;
const RUNTIME_CONTEXT = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>";

const textOf = (content) =>
  blocksOf(content)
    .map(({ text }) => text)
    .join("\n");

/** A request as a list of parts, since the API packs results into user messages. */
const partsReceived = (messages) =>
  messages.flatMap(({ role, content }) =>
    blocksOf(content).flatMap((block) => {
      if (block.type === "tool_use") return { call: block.id, name: block.name, input: block.input };
      if (block.type === "tool_result") return { result: block.tool_use_id, text: textOf(block.content) };
      return block.text.includes(RUNTIME_CONTEXT) ? [] : { role, text: block.text.replace(TIME_STAMP, "") };
    }),
  );

const partsShown = (messages) =>
  messages.flatMap(({ role, content, toolCallId }) =>
    role === "toolResult"
      ? { result: toolCallId, text: textOf(content) }
      : content.map(({ type, id, name, arguments: input, text }) =>
          type === "toolCall" ? { call: id, name, input } : { role, text },
        ),
  );

const trimmedIn = (messages) =>
  partsReceived(messages)
    .filter(({ result, text }) => result && text.includes("[Tool result trimmed"))
    .map(({ result }) => result.replace("toolu_", ""));

const roundsOf = ({ report }) =>
  report.requests.filter(({ round }) => round).map(({ request, round }) => ({ request, trimmed: round.trimmed }));

describe("a running Gateway of OpenClaw 2026.9.6, whose ttl and denied tools Prunescope edits", () => {
  let seen;
  before(async () => {
    seen = await runInSandbox("2026.9.6", path.join(__dirname, "support/play-loop.ts"));
  });

  it("trims the results of exec before the edit, and spares them after it", () => {
    const { first, second } = seen.afterMoreTurns;
    const early = ["earlyRead", "earlyExec"];
    assert.deepEqual(first.received.map(trimmedIn), [
      ...Array(4).fill([]),
      ...Array(4).fill(early),
      ...Array(2).fill([...early, "lateRead"]),
    ]);
    assert.deepEqual(second.received.map(trimmedIn), [...Array(4).fill([]), ["otherRead", "otherExec"]]);
  });

  for (const moment of MOMENTS) {
    it(`has every request shown as the provider received it: ${moment}`, () => {
      for (const { shown, received } of Object.values(seen[moment])) {
        assert.deepEqual(shown.map(partsShown), received.map(partsReceived));
      }
    });
  }

  it("has the rounds on both sides of the edit reported", () => {
    const { first, second } = seen.afterMoreTurns;
    assert.deepEqual(roundsOf(first), [
      { request: 5, trimmed: 2 },
      { request: 9, trimmed: 1 },
    ]);
    assert.deepEqual(roundsOf(second), [{ request: 5, trimmed: 2 }]);
  });

  it("has each stretch reported with the settings that it ran under, and nothing contradicted", () => {
    const stretches = ({ report }) =>
      report.conditions.map(({ fromRequest, release, settings }) => [
        fromRequest,
        release,
        settings.ttl,
        settings["tools.deny"] ?? [],
      ]);
    const { first, second } = seen.afterMoreTurns;
    const old = [1, "2026.9.6", "2s", []];
    assert.deepEqual(stretches(first), [old, [9, "2026.9.6", "3s", ["exec"]]]);
    assert.deepEqual(stretches(second), [old]);
    for (const moment of MOMENTS) {
      for (const { report } of Object.values(seen[moment])) assert.deepEqual(report.contradictions, [], moment);
    }
  });

  it("leaves the second session's past where it was", () => {
    const pastAt = (moment) => {
      const { requests, totals, conditions } = seen[moment].second.report;
      return { requests, totals, conditions };
    };
    assert.deepEqual(pastAt("afterEdit"), pastAt("beforeEdit"));
    assert.deepEqual(pastAt("afterMoreTurns"), pastAt("beforeEdit"));
  });
});
