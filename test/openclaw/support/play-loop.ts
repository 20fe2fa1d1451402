// Runs turns in two sessions of a real Gateway while Prunescope follows its store and edits its config.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Inspection } from "../../../src/inspection/inspection";
import { QuestionHandler } from "../../../src/inspection/question-handler";
import { summaryOf } from "../../../src/inspection/report/report";
import { requestContext, requestReport } from "../../../src/inspection/report/request";
import { gatewayConfig, startGateway, STATE, WORKSPACE } from "./gateway";
import { startProvider } from "./mock-provider";

const CONFIG = path.join(STATE, "openclaw.json");
const STORE = path.join(STATE, "agents/main/agent/openclaw-agent.sqlite");
const WINDOW = 48_000;
const PRUNING = { mode: "cache-ttl", ttl: "2s" };
const EDIT = { ttl: "3s", "tools.deny": "exec" };
/** A busy machine only makes a pause longer, and no outcome needs one to be shorter than the ttl. */
const PAUSE_MS = 5000;

const linesOf = (name, count) =>
  Array.from({ length: count }, (_, i) => `${name}: pallet ${i} left the depot on time.`).join("\n");

/** Alone, it fills over 30% of the window. The results never bring that to 50%, so rounds trim and do not clear. */
const NOTES = linesOf("notes", 1400);

function toolCall(name, id, lines) {
  fs.writeFileSync(path.join(WORKSPACE, id), linesOf(id, lines));
  const input = name === "read" ? { path: id } : { command: `cat ${id}`, yieldMs: 120_000 };
  return { type: "tool_use", id: `toolu_${id}`, name, input };
}

const DONE = [{ type: "text", text: "Done." }];

/** Two big results, then three more replies. So they are protected throughout their own turn, and not in the next. */
const bigResults = (label) => [
  [toolCall("read", `${label}Read`, 120), toolCall("exec", `${label}Exec`, 120)],
  [toolCall("read", `${label}Small`, 1)],
  [toolCall("read", `${label}Tiny`, 1)],
  DONE,
];

class FollowedSession {
  received = [];
  inspection;

  constructor(
    private readonly key,
    private readonly gateway,
    private readonly provider,
  ) {}

  async turn(message, replies) {
    this.provider.script.push(...replies);
    const { result } = await this.gateway.say(this.key, message);
    this.received.push(...this.provider.received.splice(0));
    this.inspection ??= await Inspection.open(STORE, { session: result.meta.agentMeta.sessionId });
    await this.inspection.refresh();
  }

  /** What Prunescope shows now, beside what the provider has received. */
  async look() {
    await this.inspection.refresh();
    const view = await this.inspection.view();
    const { analysis } = view.shown;
    const { requests } = this.inspection.transcript;
    return {
      received: [...this.received],
      shown: requests.map((request) => requestContext(analysis.replay, request).messages),
      report: {
        ...(await summaryOf(this.inspection, view)),
        requests: requests.map((request) => requestReport(analysis, request)),
      },
    };
  }
}

/** Asks what the Apply button asks, and saves the answer as the editor does. */
async function apply(inspection, set) {
  const viewParams = { assume: {}, set, branch: null };
  const { edits, refusals } = await new QuestionHandler(inspection).answer("edit", viewParams, { unsaved: {} });
  if (edits.length === 0 || refusals.length > 0) throw new Error(`The edit was refused. ${refusals.join(" ")}`);
  for (const { file, after } of edits) fs.writeFileSync(file, after);
}

async function play(root) {
  const provider = await startProvider();
  fs.mkdirSync(WORKSPACE, { recursive: true });
  fs.writeFileSync(CONFIG, JSON.stringify(gatewayConfig(provider.url, WINDOW, PRUNING), null, 2));
  const gateway = await startGateway(root);
  const [first, second] = ["agent:main:main", "agent:main:other"].map(
    (key) => new FollowedSession(key, gateway, provider),
  );
  const look = async () => ({ first: await first.look(), second: await second.look() });

  await first.turn(NOTES, bigResults("early"));
  await second.turn(NOTES, bigResults("other"));
  await sleep(PAUSE_MS);
  await first.turn("Go on.", bigResults("late"));
  await second.turn("Go on.", [DONE]);
  const beforeEdit = await look();

  await gateway.reloadAfter(() => apply(first.inspection, EDIT));
  for (const { inspection } of [first, second]) await inspection.reloadConfig();
  const afterEdit = await look();

  for (const message of ["And now?", "Thanks."]) {
    await sleep(PAUSE_MS);
    await first.turn(message, [DONE]);
  }
  return { beforeEdit, afterEdit, afterMoreTurns: await look() };
}

void play(process.argv[2]).then((looks) => process.stdout.write(JSON.stringify(looks), () => process.exit(0)));
