import fc from "fast-check";
import { randomInt } from "node:crypto";

const RUNS = Number(process.env.RUNS ?? 250);
/** The fixed seed makes a regression fail every time, and the fresh one goes on finding new cases. */
const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : [1, randomInt(2, 2 ** 31)];
console.log(`Random tests use seeds ${SEEDS.join(" and ")}. Repeat one with SEED=<seed>.`);

export const TIMEOUT_MS = SEEDS.length * RUNS * 400;

export async function assertOnEachSeed(property, shareOfRuns = 1) {
  for (const seed of SEEDS) await fc.assert(property, { seed, numRuns: Math.ceil(shareOfRuns * RUNS) });
}
