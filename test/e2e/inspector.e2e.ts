import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { call, linesOf, reply, result, user } from "../engine/support";
import { withDeltas } from "../support/deltas";
import { bundle, page as exportedPage } from "../support/exports";
import { readLines, recording, SAMPLE } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const SESSION = "state/agents/main/sessions/sample.jsonl";
const WITH_DELTAS = "later/agents/main/sessions/deltas.jsonl";
const MARKUP =
  '<img src="x" onerror="document.title=1"><script>document.title=2</script><a href="command:quit">run</a>';

const countsOf = ({ toolResults }) =>
  ["soft-trimmed", "hard-cleared"].map((state) => toolResults.filter((sent) => sent.state === state).length);

/** In thousands of tokens: the prompt, and what it would be with nothing removed. */
async function contextOf(page) {
  const [shown, , unpruned = shown] = (await page.text(".gauge-context")).match(/[\d.]+(?=k)/g).map(Number);
  return [shown, unpruned];
}

describe("the inspector in VS Code", () => {
  const scratch = scratchFolders();
  const exported = { "openclaw-session-1.html": exportedPage(), "bug/events.jsonl": bundle() };
  const sent = SAMPLE.sent();
  let vscode;

  before(async () => {
    const { transcript, config } = recording("2026.9.6/hard-clear");
    const folder = scratch({
      ...exported,
      "no-config.jsonl": fs.readFileSync(transcript),
      "later/openclaw.json": fs.readFileSync(config),
      [WITH_DELTAS]: jsonl(withDeltas(readLines(transcript))),
    });
    fs.cpSync(path.dirname(SAMPLE.config), path.join(folder, "state"), { recursive: true });
    const switched = readLines(recording("2026.7.35/second-round").transcript);
    const turns = switched.flatMap(({ message }, line) => (message?.role === "user" ? line : []));
    for (const { message } of switched.slice(turns.at(-2))) if (message?.model) message.model = "claude-opus-4-5";
    fs.writeFileSync(path.join(folder, "two-stretches.jsonl"), jsonl(switched));
    const lines = linesOf([user(MARKUP), call(1, MARKUP), result(1, MARKUP, MARKUP), reply()]);
    fs.writeFileSync(
      path.join(folder, "markup.jsonl"),
      `${lines.map((line) => JSON.stringify(line)).join("\n")}\n{"torn`,
    );
    vscode = await startVSCode({ folder, associations: { "*.jsonl": "prunescope.inspector" } });
  });

  after(() => vscode?.stop());

  it("opens on the last request, and marks what the real release sent at each", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    for (let request = sent.length; request > sent.length - 18; request--) {
      await page.showsRequest(request);
      assert.deepEqual(await page.pruned(), countsOf(sent[request - 1]), `request ${request}`);
      await page.button("Previous request").click();
    }
    await page.button("Previous turn").click();
    await page.shows("the turn before", async () => (await page.request()) < sent.length - 18);
    await page.button("Next pruning").click();
    await page.showsRequest(18);
    assert.equal(await page.gauge("Idle"), 100);
    const [shown, unpruned] = await contextOf(page);
    assert.ok(shown < unpruned);
    assert.match(await page.text(".gauge-idle"), /5m 2\ds\s+prunes at 5m/);
    await page.showsText('[data-line="18"] .verdict', new RegExp(`idle: ${countsOf(sent[17])[0]} trimmed\\. recorded`));
  });

  it("previews a ttl and a tool rule in the marks and gauges", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    await page.press("End");
    await page.press("ArrowLeft");
    await page.showsRequest(sent.length - 1);
    const asRan = {
      pruned: await page.pruned(),
      sent: await page.gauge("Context"),
      unpruned: (await contextOf(page))[1],
    };
    assert.deepEqual(asRan.pruned, [4, 5]);

    await page.type("ttl", "1h");
    await page.showsPruned([0, 0]);
    await page.shows("a longer prompt", async () => (await page.gauge("Context")) > asRan.sent);
    assert.equal((await contextOf(page))[1], asRan.unpruned);
    await page.showsText(".effect", /\+\$.*would cost about/s);

    await page.type("ttl", "5m");
    await page.showsPruned(asRan.pruned);
    assert.equal(await page.gauge("Context"), asRan.sent);
    await page.frame.locator(".previewing").waitFor({ state: "detached" });

    await page.type("tool-pattern", "RE*");
    await vscode.page.keyboard.press("Enter");
    await page.showsPruned([1, 0]);
    await page.shows("a longer prompt", async () => (await page.gauge("Context")) > asRan.sent);

    await page.type("ttl", "soon");
    await page.showsText('[data-key="ttl"]', /ttl must be a duration such as/);
    await page.button("Back to as it ran").click();
    await page.showsPruned(asRan.pruned);
  });

  it("previews another release and a history strategy", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    await page.unfold("Another release, connection or window");
    await page.choose("#set-release", "2026.7.35");
    // There a pruned view lasts one request, and the thresholds are settings.
    await page.showsPruned([0, 0]);
    await page.unfold("Trimming and clearing");
    await page.frame.locator("#set-softTrimRatio").waitFor();

    await page.unfold("Compare: drop old messages");
    await page.choose("#set-pruning-preset", "aggressive");
    await page.shows("dropped entries", async () => (await page.lane("dropped")) > 0);
    await page.showsText(".preview-label", /Comparison only/);
    await page.frame.locator(".request-line .more").click();
    await page.showsText(".request-details .log", /^The history strategy drops.*\s+\[PRUNE\] Session/);
  });

  it("works out the past of a session that lies alone, and says where a correction contradicts it", async () => {
    const page = await InspectorPage.open(vscode, "no-config.jsonl");
    await page.showsText(".summary", /Pruning ran once/);
    await page.toggleConditions();
    await page.frame.locator("#assume-ttl input").fill("1h");
    await page.button("Use what fits").waitFor();
    await vscode.page.keyboard.press("Escape");
    await page.button("Use what fits").click();
    await page.frame.locator(".notices").waitFor({ state: "detached" });
    await page.toggleConditions();
    assert.doesNotMatch(await page.text(".corrections"), /1h/);
  });

  it("corrects one stretch, remembers that, and takes it back", async () => {
    let page = await InspectorPage.open(vscode, "two-stretches.jsonl");
    const rows = () => page.frame.locator(".stretches tbody tr");
    await page.frame.getByRole("button", { name: /last of 2 parts/ }).click();
    await rows().last().getByRole("button").click();
    await page.frame.locator("#assume-ttl input").fill("7s");
    await page.showsText(".stretches tbody tr:last-child", /\b7s\b/);
    assert.doesNotMatch(await rows().first().innerText(), /\b7s\b/);

    page = await InspectorPage.open(vscode, "two-stretches.jsonl");
    await page.frame.getByRole("button", { name: /corrected/ }).click();
    assert.match(await page.text(".corrections li"), /ttl = 7s\s+Requests \d+–\d+/);
    assert.deepEqual(await page.accessibilityViolations(), []);
    await page.frame.getByRole("button", { name: /^Take back ttl/ }).click();
    await page.shows("no correction", async () => !/corrected|7s/.test(await page.text("#conditions")));
  });

  for (const file of Object.keys(exported)) {
    it(`shows the pruning in OpenClaw's export ${file}`, async () => {
      const frame = await vscode.inspect(file);
      await frame.getByText("Pruning ran once").waitFor();
    });
  }

  it("shows the trimmed and cleared results of a session whose markers hold deltas", async () => {
    const page = await InspectorPage.open(vscode, WITH_DELTAS);
    await page.frame.getByText("Pruning ran once").waitFor();
    assert.deepEqual(await page.pruned(), [2, 3]);
  });

  it("shows markup as text, and a torn line as a notice", async () => {
    const page = await InspectorPage.open(vscode, "markup.jsonl");
    await page.showsText(".notices", /line/);
    await page.frame.locator(".fold").click();
    await page.shows("the result", async () => (await page.text(".entry-text")) === MARKUP);
    assert.equal(await page.frame.locator("#root :is(img, script, a)").count(), 0);
    assert.deepEqual(
      vscode.errors.filter((error) => /Content Security Policy|Error:/.test(error)),
      [],
    );
  });
});
