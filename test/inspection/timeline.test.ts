import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { Event } from "../../src/inspection/answers";
import { pageQuestions } from "../support/page-questions";
import { recording, SAMPLE } from "../support/recordings";

const WHOLE = { axis: "request", range: null, columns: 500 };

describe("the timeline", () => {
  const open = pageQuestions();
  const has = ({ events }, event) => events.some((bits) => bits & event);

  it("gives each prompt as sent and unpruned, and the pause that set pruning off", async () => {
    const { prompt, unpruned, events, pauseMs } = await (await open(SAMPLE))("timeline", WHOLE);
    const first = events.findIndex((bits) => bits & Event.round);
    assert.equal(
      prompt.findIndex((tokens, i) => tokens < unpruned[i]),
      first,
    );
    assert.equal(Math.floor(pauseMs[first] / 1000), 324);
  });

  it("marks a preview's figures as estimates, and not the recorded ones", async () => {
    const ask = await open(SAMPLE);
    assert.equal(has(await ask("timeline", WHOLE), Event.estimated), false);
    assert.equal(has(await ask("timeline", WHOLE, { mode: "off" }), Event.estimated), true);
  });

  it("shows protected results and short pauses only where OpenClaw can prune", async () => {
    const shows = async (name, set) => {
      const data = await (await open(recording(name)))("timeline", WHOLE, set);
      return [data.lanes.protected.some(Boolean), has(data, Event.pause)];
    };
    assert.deepEqual(await shows("2026.9.6/soft-trim"), [true, true]);
    assert.deepEqual(await shows("2026.9.6/soft-trim", { mode: "off" }), [false, false]);
    assert.deepEqual(await shows("2026.9.6/direct-api-key"), [false, false]);
  });
});
