// A whole state folder, as files and as one store. ccusage reads no store, so it always gets the same sessions as files.
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { monthOf } from "../support/inputs";
import { labelOf, peerCommand } from "../support/peers";
import { cli, floor, peakMegabytes, run, scratch, type Command } from "../support/processes";
import { atMost, fasterThan, median, within, type Part } from "../support/rows";

const SESSIONS = Number(process.env.BENCH_SESSIONS ?? 1000);
const CHANGED = Math.ceil(SESSIONS / 100);
const ROUNDS = 3;

const added = (id: string): string => JSON.stringify({ type: "label", id, label: "changed" });

/** Adds an entry to other sessions each time, and rewrites their index as a Gateway would. */
function changeFiles(state: string, round: number): void {
  const folder = path.join(state, "agents/main/sessions");
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  for (const name of names.slice(round * CHANGED, (round + 1) * CHANGED))
    appendFileSync(path.join(folder, name), `${added(`round${round}`)}\n`);
  const index = path.join(folder, "sessions.json");
  writeFileSync(index, readFileSync(index));
}

function changeStore(state: string, round: number, node: string): void {
  const sql = `INSERT INTO transcript_events (session_id, seq, event_json)
    SELECT session_id, 1000000 + ${round}, '${added(`round${round}`)}' FROM session_windows
    ORDER BY session_id LIMIT ${CHANGED} OFFSET ${round * CHANGED}`;
  const program = `const store = new (require("node:sqlite").DatabaseSync)(process.argv[1]); store.exec(process.argv[2]); store.close()`;
  run([node, "-e", program, path.join(state, "agents/main/agent/openclaw-agent.sqlite"), sql]);
}

/** A program that follows another, or a pause, can take twice as long, so the second of two runs counts. */
const warmTime = (command: Command): number => (run(command), run(command).time);

const inContainer = (container: "jsonl" | "sqlite", label: string): Part => ({
  name: `overview/${container}`,
  async *measure({ seed }) {
    const { file, plain, node } = await monthOf(SESSIONS, container, seed);
    const tenth = (await monthOf(SESSIONS / 10, container, seed)).file;
    const state = scratch(`month-${container}`);
    cpSync(file, state, { recursive: true });
    const ccusage = peerCommand("ccusage", [
      "openclaw",
      "session",
      "--open-claw-path",
      path.join(plain, "agents"),
      "--offline",
      "--json",
    ]);
    const overview = cli(["overview", state], node);
    const forget = (): void => rmSync(scratch("home/.cache"), { recursive: true });
    const first = (command: Command): number => (forget(), run(command).time);
    const rounds = Array.from({ length: ROUNDS }, (_, round) => ({
      peer: warmTime(ccusage),
      floor: warmTime(floor(path.join(plain, "agents/main/sessions"), node)),
      costs: first(cli(["sessions", state], node)),
      tenth: first(cli(["overview", tenth], node)),
      first: first(overview),
      cached: median([1, 2, 3, 4, 5].map(() => run(overview).time)),
      newQuery: median([1, 2, 3].map((day) => run([...overview, "--since", `2020-0${round + 1}-0${day}`]).time)),
      changed: ((container === "sqlite" ? changeStore : changeFiles)(state, round, node), run(overview).time),
    }));
    const timeOf = (name: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[name]));
    const [work, peer] = [`CLI: ${SESSIONS.toLocaleString("en")} sessions as ${label}`, labelOf("ccusage")];
    const ours = JSON.parse(run([...overview, "--json"]).stdout).totals.cost;
    const theirs = JSON.parse(run(ccusage).stdout).totals.totalCost;
    yield atMost(
      `${work}: the total's distance from ${peer}'s`,
      Math.round(1e6 * Math.abs(ours - theirs)) / 1e4,
      0.1,
      "cents",
    );
    yield fasterThan(`${work}: \`overview\` from the cache`, timeOf("cached"), 10, peer, timeOf("peer"));
    yield fasterThan(`${work}: \`overview\` from the cache, a new query`, timeOf("newQuery"), 10, peer, timeOf("peer"));
    yield atMost(`${work}: \`overview\` from the cache: peak memory`, peakMegabytes(overview), 80, "MB");
    yield fasterThan(`${work}: \`overview\` with 1% changed`, timeOf("changed"), 6, peer, timeOf("peer"));
    yield fasterThan(`${work}: \`sessions\` with no cache`, timeOf("costs"), 1.25, peer, timeOf("peer"));
    yield within(`${work}: first \`overview\``, timeOf("first"), 5, "floor", timeOf("floor"));
    yield within(`${work}: first \`overview\`: growth`, timeOf("first"), 12, "a tenth", timeOf("tenth"));
    forget();
    yield atMost(`${work}: first \`overview\`: peak memory`, peakMegabytes(overview), 350, "MB");
  },
});

export const OVERVIEW_PARTS = [inContainer("jsonl", "files"), inContainer("sqlite", "one store")];
