import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { twin } from "./twins";

const INTERVALS = { "75s": "75s", "3m": "3m", "0m": "0m" };
const FAMILIES = [
  ["heartbeat", "heartbeat.every", INTERVALS],
  ["heartbeat-pruned", "heartbeat.every", INTERVALS],
  ["bytes", "compaction.maxActiveTranscriptBytes", { early: "200kb", late: "20mb" }],
  ["reserve", "compaction.reserveTokensFloor", { early: 150_000, late: 20_000 }],
] as const;

const isWithinTenth = (estimate, paid) => Math.abs(estimate / paid - 1) <= 0.1;

describe("a preview of a recorded twin", () => {
  for (const [family, key, values] of FAMILIES) {
    for (const from of Object.keys(values)) {
      for (const to of Object.keys(values).filter((other) => other !== from)) {
        const pair = `${family}-${from} as ${family}-${to}`;
        it(`prices ${pair} within 10% of its bill`, async () => {
          const [own, other] = [await twin(`${family}-${from}`), await twin(`${family}-${to}`)];
          const { totals, effect } = own.preview({ [key]: values[to] });
          const paid = other.asRan.totals.cost + other.summaryCost;
          assert.ok(isWithinTenth(totals.cost, paid), `${totals.cost} against ${paid}`);
          assert.ok(!isWithinTenth(own.asRan.totals.cost, paid), "the twins' bills are too alike to show anything");
          assert.ok(effect.saving.low < effect.saving.high && effect.saving.high <= own.asRan.totals.cost);
        });
      }

      it(`changes no figure of ${family}-${from} under its own value`, async () => {
        const { asRan, preview } = await twin(`${family}-${from}`);
        assert.deepEqual(preview({ [key]: values[from] }).totals, asRan.totals);
      });
    }
  }
});
