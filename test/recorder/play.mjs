// Plays one twin against a real Gateway. It runs inside sandbox.sh.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildConfig, buildEnv, HOME, MOCK_PORT, STATE, WORKSPACE } from "./config.mjs";
import { random, text } from "./content.mjs";
import { writeRecording } from "./export.mjs";
import { startGateway } from "./gateway.mjs";
import { startMock } from "./mock.mjs";
import twins from "./twins.mjs";

const RUNTIME = `${HOME}/.runtime`;
const ID_CHARACTERS = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
const twin = twins.find(({ name }) => name === process.argv[2]);
const ids = random(`${twin.seed}/ids`);
let serial = 0;

function toolCall({ tool, chars }) {
  const file = `data/part-${++serial}.log`;
  fs.writeFileSync(path.join(WORKSPACE, file), text(`${twin.seed}/${serial}`, { kind: "log", chars }));
  const id = `toolu_01${Array.from({ length: 14 }, () => ids.pick(ID_CHARACTERS)).join("")}`;
  return { id, name: tool, input: tool === "read" ? { path: file } : { command: `cat ${file}`, yieldMs: 120_000 } };
}

async function play({ say, replies, pastedChars }) {
  const scripted = replies.map((calls) =>
    calls.length > 0 ? { calls: calls.map(toolCall) } : { text: `Checked; that was step ${++serial}.` },
  );
  mock.scripts.push({ trigger: say, replies: scripted });
  const pasted = pastedChars ? `\n\n${text(`${twin.seed}/${++serial}`, { kind: "prose", chars: pastedChars })}` : "";
  await gateway.send({ via: twin.via, message: say + pasted });
  // A chat turn can be reported as ended while it still waits behind a compaction.
  for (let waits = 0; scripted.length > 0 && waits < 300; waits++) await sleep(200);
  if (scripted.length > 0) throw new Error(`OpenClaw left the script at "${say}".`);
  await sleep(400);
}

fs.mkdirSync(`${WORKSPACE}/data`, { recursive: true });
const config = buildConfig(twin);
fs.writeFileSync(`${STATE}/openclaw.json`, JSON.stringify(config, null, 2));
const mock = await startMock(MOCK_PORT);
mock.scripts.push({ trigger: "heartbeat monitor scratch", replies: Array(60).fill({ text: "HEARTBEAT_OK" }) });
const gateway = await startGateway({
  node: `${RUNTIME}/bin/node`,
  entry: `${RUNTIME}/openclaw/node_modules/openclaw/openclaw.mjs`,
  env: buildEnv(RUNTIME, twin),
  logFile: `${RUNTIME}/out/gateway.log`,
});
for (const step of twin.steps) await (step.idleMs ? sleep(step.idleMs) : play(step));
await sleep(2000);
await gateway.stop();
writeRecording(`${RUNTIME}/out`, twin.release, config, mock);
fs.rmSync(`${RUNTIME}/out/gateway.log`);
process.exit(0);
