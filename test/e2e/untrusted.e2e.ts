import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { scratchFolders } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

describe("an untrusted workspace", () => {
  const scratch = scratchFolders();
  let vs;

  before(async () => {
    const paths = { "prunescope.stateFolders": [dirname(SAMPLE.config)], "prunescope.configPath": "own.json" };
    const folder = scratch({
      ".vscode/settings.json": JSON.stringify(paths),
      "own.json": '{ agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl: "4m" } } } }',
      "mine.jsonl": readFileSync(SAMPLE.transcript),
    });
    const settings = { "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" };
    vs = await startVSCode({ folder, settings });
  });
  after(() => vs?.stop());

  it("opens sessions, and uses the workspace's paths only once it is trusted", async () => {
    await vs.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
    await vs.runCommand("Prunescope: Focus on Sessions View");
    await vs.page.getByText(/No sessions .* were found/).waitFor();
    const page = new InspectorPage(vs, await vs.inspect("mine.jsonl"));
    assert.doesNotMatch(await page.text("#conditions"), /4m/);

    await vs.runCommand("Workspaces: Manage Workspace Trust");
    await vs.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await vs.page.getByRole("treeitem", { name: /It cost/ }).waitFor();
    await vs.page
      .locator(".monaco-modal-editor-block")
      .getByRole("button", { name: /^Close/ })
      .first()
      .click();
    await (await InspectorPage.find(vs)).showsText("#conditions", /pruning after 4m/);
  });
});
