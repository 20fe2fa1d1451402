import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay, replayInSteps } from "../../src/engine/replay/replay";
import { anyCase, compactingSession, scenarioOfCase } from "./random-session";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { transcriptOf } from "./support";

const byIndex = ({ entry, ...rest }) => ({ ...rest, entry: entry?.index });

function everythingIn(result) {
  const { transcript, outcomes, totals, prunings, pings } = result;
  const requests = transcript.requests.map((request) => {
    const history = result.historyAt(request);
    const { divergence, ...outcome } = outcomes.at(request.index);
    const sent = Array.from({ length: history.length }, (_, position) => byIndex(history.at(position)));
    return { ...outcome, divergence: divergence && byIndex(divergence), sent };
  });
  return {
    requests,
    totals,
    pings: [...pings],
    prunings: prunings.map(byIndex),
    firstChanges: result.firstChanges().map(byIndex),
    changes: transcript.entries.map(result.changesOf),
    sums: result.sumOverSent(({ facts }) => facts.textLength),
  };
}

function replayAfter(earlier, scenario, past) {
  const steps = replayInSteps(past.transcript, scenario, past, earlier);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

describe("a preview that follows another", function () {
  this.timeout(TIMEOUT_MS);

  const anyChange = fc.record({
    ttlMs: fc.constantFrom(0, 1500, 100_000, 300_000, 310_000, 500_000, 510_000, 700_000),
    isOtherwiseChanged: fc.constantFrom(false, false, false, false, true),
  });
  const mostlyRecent = fc
    .tuple(anyCase, fc.constantFrom(null, "2026.9.2", "2026.9.6", "2026.11.10"))
    .map(([oneCase, release]) => ({ ...oneCase, release: release ?? oneCase.release }));

  it("equals one that was made alone", async () => {
    let partlyCopied = 0;
    const changes = fc.array(anyChange, { minLength: 3, maxLength: 4 });
    await assertOnEachSeed(
      fc.asyncProperty(compactingSession, mostlyRecent, changes, async (lines, oneCase, changes) => {
        const transcript = await transcriptOf(lines);
        const ran = scenarioOfCase(oneCase);
        const past = replay(transcript, { ...ran, view: "as-ran" });
        let earlier = null;
        for (const { ttlMs, isOtherwiseChanged } of changes) {
          const settings = { ...ran.settings, ttlMs, ...(isOtherwiseChanged && { keepLastAssistants: 2 }) };
          const scenario = { ...ran, settings, view: "preview", keeps: { modes: false, rounds: true } };
          const result = replayAfter(earlier, scenario, past);
          const [found, expected] = [result, replay(transcript, scenario, past)].map(everythingIn);
          assert.equal(JSON.stringify(found), JSON.stringify(expected));
          const copied = new Set(result.outcomes.round.map((own, i) => own && own === earlier?.outcomes.round[i]));
          if (copied.has(true) && copied.has(false)) partlyCopied++;
          earlier = result;
        }
      }),
      0.1,
    );
    assert.ok(partlyCopied > 0);
  });
});
