import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "mocha";
import { createPruner } from "../../src/index";
import { readLines } from "../support/recordings";
import { play, STEPS } from "./conversation";

const SAVES = readLines(path.join(__dirname, "../fixtures/pruner-states/0.1.0.jsonl"));

describe("a pruner state that Prunescope 0.1.0 saved", () => {
  for (const { when, step, options, state, sent } of SAVES) {
    it(`restores under the rules of ${options.release}, ${when}`, () => {
      assert.deepEqual(play(createPruner({ ...options, state }), STEPS.slice(step)), sent);
    });

    it(`is what is saved today under the rules of ${options.release}, ${when}`, () => {
      const pruner = createPruner(options);
      play(pruner, STEPS.slice(0, step));
      assert.deepEqual(JSON.parse(JSON.stringify(pruner.save())), state);
    });
  }

  const without = (field) => (state) => ({ ...state, results: state.results.map(({ [field]: _, ...rest }) => rest) });
  const losses = {
    markers: (state) => ({ ...state, markers: {} }),
    run: (state) => ({ ...state, run: null }),
    "trims and clears": without("projection"),
    cuts: without("cut"),
  };
  for (const [part, lose] of Object.entries(losses)) {
    it(`sends something else without its ${part}`, () => {
      const sentWithout = ({ step, options, state }) =>
        play(createPruner({ ...options, state: lose(state) }), STEPS.slice(step));
      assert.ok(SAVES.some((save) => sentWithout(save).join() !== save.sent.join()));
    });
  }
});
