// npm run bench -- [NAME…] [--seed N] [--large]: measures the parts whose names hold a NAME, or all. See docs/performance.md.
import { execSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { LIBRARY_PARTS } from "./parts/library";
import { OVERVIEW_PARTS } from "./parts/overview";
import { OVERVIEW_PAGE_PART } from "./parts/overview-page";
import { CLI_PARTS } from "./parts/report";
import { PEER_PARTS } from "./parts/usage-peers";
import { VIEW_PARTS } from "./parts/view";
import { CACHE, ROOT, scratch } from "./support/processes";
import { notRun, type Part, type Row, type Settings } from "./support/rows";
import { describeMachine, tableOf } from "./support/table";

const PARTS = [...CLI_PARTS, ...OVERVIEW_PARTS, ...PEER_PARTS, ...LIBRARY_PARTS, ...VIEW_PARTS, OVERVIEW_PAGE_PART];

function parseCall(): { parts: Part[]; settings: Settings } {
  const options = { seed: { type: "string", default: "1" }, large: { type: "boolean", default: false } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!/^\d+$/.test(values.seed)) throw new Error("--seed takes a whole number.");
  const unknown = positionals.find((word) => !PARTS.some(({ name }) => name.includes(word)));
  if (unknown)
    throw new Error(`No part is called "${unknown}". There are: ${PARTS.map(({ name }) => name).join(", ")}.`);
  const parts = PARTS.filter(({ name }) => positionals.length === 0 || positionals.some((word) => name.includes(word)));
  return { parts, settings: { seed: Number(values.seed), large: values.large } };
}

async function main(): Promise<void> {
  const { parts, settings } = parseCall();
  const [load] = loadavg();
  execSync("npm run package", { cwd: ROOT, stdio: "pipe" });
  const rows: Row[] = [];
  for (const [index, part] of parts.entries()) {
    console.error(`${index + 1}/${parts.length} ${part.name}`);
    try {
      for await (const row of part.measure(settings)) rows.push(row);
    } catch (error) {
      rows.push(notRun(`${part.name}: its remaining rows`, error));
    }
  }
  rmSync(scratch(""), { recursive: true });
  const results = `${tableOf(rows)}\n${describeMachine(settings, load)}`;
  const file = path.join(CACHE, "results.md");
  writeFileSync(file, results);
  console.log(`\n${results}`);
  console.error(`Saved in ${path.relative(process.cwd(), file)}`);
  if (rows.some(({ verdict }) => verdict === "not run")) process.exitCode = 1;
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
