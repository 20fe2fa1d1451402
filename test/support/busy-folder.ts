// A made-up state folder: three agents over two months, a move to another model, and an edit of the config.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../bench/generate/content";
import { SessionWriter } from "../../bench/generate/session";
import { SHAPES } from "../../bench/generate/shapes";

const DAYS = 60;
/** Day 30 is 1 November 2026. */
const at = (day, hour) => new Date(2026, 9, 2 + day, hour).getTime();
const MOVE_DAY = 30;
const EDIT_DAY = 48;

const TITLES = {
  main: ["Label printer outage", "Late orders at the north depot", "Holiday rota", "Refund for a damaged pallet"],
  research: [
    "Survey of label vendors",
    "Freight rates by region",
    "Quarterly returns",
    "Customs rules for batteries",
    "Cold storage options",
  ],
  ops: ["Nightly stock check"],
};

function moveToOpus(message) {
  message.model = "claude-opus-4-5";
  for (const part of Object.keys(message.usage?.cost ?? {})) message.usage.cost[part] *= 5 / 3;
}

function linesOf(agent, day, random) {
  const shape = {
    ...SHAPES.typical,
    resultLength: agent === "research" ? 5000 : 2500,
    snapshots: day >= EDIT_DAY,
    pauseChance: 0.3,
  };
  const writer = new SessionWriter(shape, random.int(0, 2 ** 31));
  const timestamp = new Date((writer.now = at(day, agent === "ops" ? 2 : random.int(8, 13)))).toISOString();
  const turns = { main: random.int(6, 12), research: random.int(9, 14), ops: 4 }[agent];
  const text = Array.from({ length: turns }, () => writer.nextTurn()).flat();
  const lines = text.map((line) => JSON.parse(line));
  for (const line of lines.slice(0, 2)) line.timestamp = timestamp;
  if (agent === "research" && day >= MOVE_DAY) {
    for (const line of lines) {
      if (line.message?.role === "assistant") moveToOpus(line.message);
      for (const named of [line, line.data]) if (named?.modelId) named.modelId = "claude-opus-4-5";
    }
  }
  return lines;
}

/** Returns its sessions, each with the recorded cost of every request. */
export function writeBusyFolder(folder, everyDays = 1) {
  const random = seededRandom(7);
  const sessions = [];
  for (const [agent, titles] of Object.entries(TITLES)) {
    const own = join(folder, "agents", agent, "sessions");
    const index = {};
    mkdirSync(own, { recursive: true });
    for (let day = DAYS - 1, count = 0; day >= 0; day -= everyDays) {
      if (agent !== "ops" && new Date(at(day, 12)).getDay() % 6 === 0 && random.chance(0.7)) continue;
      const lines = linesOf(agent, day, random);
      const { id } = lines[0];
      const round = Math.floor(count / titles.length);
      const title = `${titles[count++ % titles.length]}${round > 0 && agent !== "ops" ? `, part ${round + 1}` : ""}`;
      writeFileSync(join(own, `${id}.jsonl`), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      index[`agent:${agent}:${agent === "ops" ? "cron" : "chat"}:job-${day}`] = { sessionId: id, label: title };
      const costs = lines
        .filter(({ message }) => message?.role === "assistant")
        .map(({ message }) => message.usage?.cost.total ?? 0);
      sessions.push({ agent, title, isLate: day >= MOVE_DAY, costs });
    }
    writeFileSync(join(own, "sessions.json"), JSON.stringify(index));
  }
  for (const [name, ttl] of [
    ["openclaw.json.bak", "1h"],
    ["openclaw.json", "5m"],
  ]) {
    const config = {
      meta: { lastTouchedVersion: "2026.9.6" },
      agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl } } },
    };
    writeFileSync(join(folder, name), JSON.stringify(config));
    utimesSync(join(folder, name), new Date(at(EDIT_DAY, 0)), new Date(at(EDIT_DAY, 0)));
  }
  return sessions;
}
