// How well the past is found in real usage: npx tsx bench/past.ts FOLDER
// Each pi session gets rounds of hidden settings worked into its usage, and is then opened with no options.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Overrides } from "../src/config/types";
import { PastJob } from "../src/past/past";
import { childrenOf } from "../src/sources/containers/files";
import { readTranscript } from "../src/sources/open";
import { roundsOf, seeded, withHiddenRounds } from "../test/support/hidden-rounds";

const RELEASES = ["2026.3.13", "2026.5.7", "2026.7.35"];
const TTLS = ["1m", "3m", "5m", "10m", "1h", "24h"];
const OTHERS: Overrides[] = [
  {},
  { window: 300_000 },
  { window: 400_000 },
  { "hardClear.enabled": false },
  { "tools.deny": ["read"] },
];

/** Old dates would rule the hidden release out. */
const redated = (text: string): string =>
  text
    .replace(/"timestamp":"2025-/g, '"timestamp":"2026-')
    .replace(/"timestamp":(\d{13})/g, (_, ms: string) => `"timestamp":${Number(ms) + 365 * 86_400_000}`);

async function main(folder: string, names: readonly string[]): Promise<void> {
  const tally = { pruned: 0, sameRounds: 0, sameBytes: 0, unknown: 0, calledUnpruned: 0, unpruned: 0, invented: 0 };
  const times: number[] = [];
  for (const name of names) {
    const text = redated(readFileSync(path.join(folder, name), "utf8"));
    const lines = text
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line) as unknown);
    const cases = TTLS.flatMap((ttl) => OTHERS.map((other) => ({ ttl, window: 200_000, ...other })));
    for (const [seed, settings] of cases.entries()) {
      const hidden = { release: RELEASES[seed % RELEASES.length], ...settings };
      const { lines: changed, truth } = await withHiddenRounds(lines, hidden, seeded(seed));
      const transcript = await readTranscript(Buffer.from(changed.map((line) => `${JSON.stringify(line)}\n`).join("")));
      const start = performance.now();
      const past = new PastJob({ transcript, config: null, assume: {} }).finish();
      const isUnknown = past.stretches().some(({ standing }) => standing === "unknown");
      times.push(performance.now() - start);
      const billed = (rounds: number[]): number[] => rounds.filter((request) => transcript.requests[request].usage);
      const [real, found] = [billed(roundsOf(truth)), billed(roundsOf(past.replay))];
      const hasSameRounds = real.join() === found.join();
      const hasSameBytes = real.every((at) => truth.outcomes.sentChars[at] === past.replay.outcomes.sentChars[at]);
      if (real.length === 0) {
        tally.unpruned++;
        tally.invented += Number(found.length > 0);
      } else {
        tally.pruned++;
        tally.sameRounds += Number(hasSameRounds);
        tally.sameBytes += Number(hasSameRounds && hasSameBytes);
        tally.calledUnpruned += Number(found.length === 0 && !isUnknown);
      }
      tally.unknown += Number(isUnknown);
      if (hasSameRounds && hasSameBytes && !isUnknown) continue;
      console.log(
        name,
        JSON.stringify(hidden),
        `rounds ${real.length}, found ${found.length}`,
        isUnknown ? `unknown at ${past.misfitAt.join()}` : "",
        JSON.stringify(past.fits),
      );
    }
  }
  console.log(tally, `median ${times.sort((a, b) => a - b)[times.length >> 1].toFixed(0)} ms`);
}

const folder = process.argv.at(2);
const names = folder ? childrenOf(folder).flatMap(({ name }) => (name.endsWith(".jsonl") ? name : [])) : [];
if (folder && names.length > 0) {
  void main(folder, names);
} else {
  console.error(folder ? `No session (.jsonl) was found in ${folder}.` : "Usage: npx tsx bench/past.ts FOLDER");
  process.exitCode = 1;
}
