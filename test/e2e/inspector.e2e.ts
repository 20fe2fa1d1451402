import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { call, linesOf, reply, result, user } from "../engine/support";
import { readLines, recording, SAMPLE } from "../support/recordings";
import { jsonl } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const SESSION = "state/agents/main/sessions/sample.jsonl";
const MARKUP =
  '<img src="x" onerror="document.title=1"><script>document.title=2</script><a href="command:quit">run</a>';

const countsOf = ({ toolResults }) =>
  ["soft-trimmed", "hard-cleared"].map((state) => toolResults.filter((sent) => sent.state === state).length);

describe("the inspector in VS Code", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "prunescope-"));
  const sent = SAMPLE.sent();
  let vscode;

  before(async () => {
    fs.cpSync(path.dirname(SAMPLE.config), path.join(folder, "state"), { recursive: true });
    fs.copyFileSync(recording("2026.9.6/hard-clear").transcript, path.join(folder, "no-config.jsonl"));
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

  after(async () => {
    await vscode?.stop();
    fs.rmSync(folder, { recursive: true });
  });

  it("opens on the last request, and marks what the real release sent at each", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    for (let request = sent.length; request > sent.length - 18; request--) {
      await page.showsRequest(request);
      assert.deepEqual(await page.pruned(), countsOf(sent[request - 1]), `request ${request}`);
      await page.button("Previous request").click();
    }
    await page.button("Previous turn").click();
    await page.shows("the turn before", async () => (await page.request()) < sent.length - 18);
    await page.button("Next round").click();
    await page.showsRequest(18);
    assert.equal(await page.gauge("Idle"), 100);
    assert.ok((await page.gauge("Sent")) < (await page.gauge("Stored")));
    assert.match(
      await page.text(".verdict"),
      new RegExp(`past the ttl of 5m.* ${countsOf(sent[17])[0]} trimmed\\. recorded`),
    );
  });

  it("previews a ttl and a tool rule in the marks and gauges", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    await page.press("End");
    await page.press("ArrowLeft");
    await page.showsRequest(sent.length - 1);
    const asRan = { pruned: await page.pruned(), sent: await page.gauge("Sent"), stored: await page.gauge("Stored") };
    assert.deepEqual(asRan.pruned, [4, 5]);

    await page.type("ttl", "1h");
    await page.showsPruned([0, 0]);
    assert.ok((await page.gauge("Sent")) > asRan.sent);
    assert.equal(await page.gauge("Stored"), asRan.stored);
    assert.match(await page.text(".effect"), /\+\$.*would cost about/s);

    await page.type("ttl", "5m");
    await page.showsPruned(asRan.pruned);
    assert.equal(await page.gauge("Sent"), asRan.sent);
    await page.showsText(".effect", /Nothing would change/);

    await page.type("tools-deny", "RE*");
    await page.showsPruned([1, 0]);
    assert.ok((await page.gauge("Sent")) > asRan.sent);

    await page.type("ttl", "soon");
    await page.showsText('[data-key="ttl"]', /ttl must be a duration such as/);
    await page.button("Back to as it ran").click();
    await page.showsPruned(asRan.pruned);
  });

  it("previews another release and a history strategy", async () => {
    const page = await InspectorPage.open(vscode, SESSION);
    await page.frame.getByText("Another release, route or window").click();
    await page.choose("#set-release", "2026.7.35");
    // There a pruned view lasts one request, and the thresholds are settings.
    await page.showsPruned([0, 0]);
    await page.frame.getByText("Thresholds", { exact: true }).waitFor();

    await page.frame.getByText("Compare: drop old messages").click();
    await page.choose("#set-pruning-preset", "aggressive");
    await page.shows(
      "dropped entries",
      async () => (await page.frame.locator('[data-lane="dropped"]').count()) && (await page.lane("dropped")) > 0,
    );
    await page.frame.getByText(/The history strategy drops/).click();
    await page.showsText(".explanation pre", /^\[PRUNE\] Session/);
  });

  it("works out the past of a session that lies alone, and says where a correction contradicts it", async () => {
    const page = await InspectorPage.open(vscode, "no-config.jsonl");
    await page.showsText(".summary", /Pruning ran once/);
    await page.frame.getByRole("button", { name: /^ttl / }).click();
    await page.frame.locator("#assume-ttl input").fill("1h");
    await page.button("Use what fits").click();
    await page.frame.locator(".notices").waitFor({ state: "detached" });
    assert.doesNotMatch(await page.text(".corrections"), /1h/);
  });

  it("corrects one stretch, remembers that, and takes it back", async () => {
    let page = await InspectorPage.open(vscode, "two-stretches.jsonl");
    const rows = () => page.frame.locator(".stretches tbody tr");
    await page.frame.getByRole("button", { name: /stretches/ }).click();
    await rows().last().getByRole("button").click();
    await page.frame.locator("#assume-ttl input").fill("7s");
    await page.showsText(".stretches tbody tr:last-child", /\b7s\b/);
    assert.doesNotMatch(await rows().first().innerText(), /\b7s\b/);

    page = await InspectorPage.open(vscode, "two-stretches.jsonl");
    await page.frame.getByRole("button", { name: /corrected/ }).click();
    assert.match(await page.text(".corrections li"), /ttl = 7s\s+Requests \d+–\d+/);
    assert.deepEqual(await page.accessibilityViolations(), []);
    await page.frame.getByRole("button", { name: /^Take back ttl/ }).click();
    await page.shows("no correction", async () => !/corrected|7s/.test(await page.text(".chips")));
  });

  it("shows markup as text, and a torn line as a notice", async () => {
    const page = await InspectorPage.open(vscode, "markup.jsonl");
    await page.showsText(".notices", /line/);
    await page.frame.getByRole("option").nth(2).click();
    await page.shows("the result", async () => (await page.text(".pane pre")) === MARKUP);
    assert.equal(await page.frame.locator("#root :is(img, script, a)").count(), 0);
    assert.deepEqual(
      vscode.errors.filter((error) => /Content Security Policy|Error:/.test(error)),
      [],
    );
  });
});
