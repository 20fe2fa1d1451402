import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const SESSION = "agents/main/sessions/mine.jsonl";

function longSession(turns) {
  const lines = Array.from({ length: turns }, (_, turn) => [
    user(`u${turn}`, turn ? `a${turn - 1}` : null),
    assistant(`a${turn}`, `u${turn}`),
  ]);
  return jsonl([header(), ...lines.flat()]);
}

describe("opening a session in VS Code", () => {
  const scratch = scratchFolders();
  let vs;
  before(async () => {
    const files = { [SESSION]: readFileSync(SAMPLE.transcript), "openclaw.json": readFileSync(SAMPLE.config) };
    vs = await startVSCode({ folder: scratch({ ...files, "long.jsonl": longSession(200_000) }) });
  });
  after(() => vs?.stop());

  it("ticks the walkthrough's third step at a preview", async () => {
    await vs.runCommand("Welcome: Open Walkthrough");
    await vs.choose("Get Started with Prunescope");
    const step = vs.page.locator('[data-done-step-id$="#preview"]');
    assert.equal(await step.getAttribute("aria-checked"), "false");
    await vs.runCommand("Prunescope: Open Sample Session");
    const page = await InspectorPage.find(vs);
    await page.button("What if…").click();
    await page.type("ttl", "10m");
    await page.frame.locator(".previewing").waitFor();
    await vs.page.locator(".tab", { hasText: "Welcome" }).click();
    await step.and(vs.page.locator(".complete")).waitFor();
  });

  it("splits into two views, gives commands to the focused one, and keeps one when the other closes", async () => {
    const left = new InspectorPage(vs, await vs.inspect(SESSION));
    await vs.runCommand("Prunescope: First Request");
    await left.showsRequest(1);
    await vs.runCommand("View: Split Editor Right");
    const right = new InspectorPage(vs, await vs.webview('[data-request="33"]'));
    await vs.runCommand("Prunescope: Previous Request");
    await right.showsRequest(32);
    assert.equal(await left.request(), 1);
    await vs.runCommand("View: Focus First Editor Group");
    await vs.runCommand("Prunescope: Next Request");
    await left.showsRequest(2);
    assert.equal(await right.request(), 32);
    await left.button("What if…").click();
    await left.type("ttl", "10m");
    await left.frame.locator(".previewing").waitFor();
    assert.equal(await right.frame.locator(".previewing").count(), 0);
    await vs.page.locator(".tab.active .codicon-close").first().click();
    await vs.runCommand("Prunescope: Previous Request");
    await vs.webview('[data-request="31"]');
  });

  it("shows a long session's last messages at once, and cancels its replay", async () => {
    const page = new InspectorPage(vs, await vs.inspect("long.jsonl", ".glimpse"));
    assert.match(await page.text(".glimpse"), /Prompt u0[^]*claude-sonnet-4-5[^]*Reply a199999/);
    await page.frame.getByText("Replaying long.jsonl").waitFor();
    await page.button("Cancel").click();
    await page.showsText("[role=alert]", /cancelled/);
  });
});
