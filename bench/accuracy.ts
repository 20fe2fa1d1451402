// How well prompt sizes are estimated where usage is missing: npx tsx bench/accuracy.ts FOLDER
// Usage is removed from the second half of each session, and the estimates there are compared with the record.
import { readdirSync } from "node:fs";
import path from "node:path";
import { analyse } from "../src/analysis/analyse";
import type { Analysis } from "../src/analysis/model";
import { loadPrices } from "../src/analysis/cost/prices";
import { resolve } from "../src/config/assumptions/resolve";
import { replay } from "../src/engine/replay/replay";
import { openTranscript } from "../src/sources/open";
import type { Transcript } from "../src/transcript/model";

const MIN_REQUESTS = 10;

interface Score {
  anchored: number;
  quarter: number;
}

async function analysed(transcript: Transcript): Promise<Analysis> {
  const { scenario } = resolve({ transcript, config: null, assume: {}, set: null }).asRan;
  return analyse(replay(transcript, scenario), await loadPrices(transcript));
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

async function score(name: string, transcript: Transcript): Promise<Score | null> {
  const billed = transcript.requests.filter(({ usage }) => usage);
  if (billed.length < MIN_REQUESTS) return null;
  const heldOut = billed.slice(billed.length >> 1);
  const requests = transcript.requests.map((each) => (each.index < heldOut[0].index ? each : { ...each, usage: null }));
  const blind = await analysed(Object.create(transcript, { requests: { value: requests } }) as Transcript);
  const errorOf = (estimate: (request: number) => number): number =>
    median(heldOut.map(({ index, usage }) => Math.abs(estimate(index) / usage!.promptTokens - 1)));
  const anchored = errorOf((request) => blind.columns.prompt[request]);
  const quarter = errorOf((request) => blind.replay.outcomes.sentChars[request] / 4);

  const { totals, missGroups, calibration } = await analysed(transcript);
  console.log(
    [
      name.slice(0, 32).padEnd(32),
      `${billed.length} requests`.padStart(13),
      `${calibration[0].charsPerToken.toFixed(2)} chars/token`,
      `error ${percent(anchored)}`,
      `chars/4 ${percent(quarter)}`,
      `$${totals.cost?.toFixed(4)}`,
      missGroups.map(({ cause, count }) => `${count} ${cause}`).join(", "),
    ].join("  "),
  );
  return { anchored, quarter };
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`.padStart(5);

async function main(folder: string): Promise<void> {
  const scores: Score[] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    if (!name.endsWith(".jsonl") || name.includes("subagents")) continue;
    const file = await openTranscript(path.join(folder, name));
    const result = await score(name, file.transcript);
    file.close();
    if (result) scores.push(result);
  }
  if (scores.length === 0) throw new Error(`No session in ${folder} has ${MIN_REQUESTS} requests with usage.`);
  for (const method of ["anchored", "quarter"] as const) {
    const errors = scores.map((each) => each[method]);
    const label = method === "anchored" ? "Prunescope" : "chars / 4";
    console.log(`${label}: typical session ${percent(median(errors))}, worst ${percent(Math.max(...errors))}`);
  }
}

if (process.argv[2]) {
  void main(process.argv[2]);
} else {
  console.error("Usage: accuracy.ts FOLDER");
  process.exitCode = 2;
}
