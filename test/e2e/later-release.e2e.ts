import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "mocha";
import { withDeltas } from "../support/deltas";
import { readLines, recording } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

describe("a session whose markers hold deltas, in VS Code", () => {
  const scratch = scratchFolders();
  const { transcript, config } = recording("2026.9.6/hard-clear");
  let vs;

  before(async () => {
    const lines = jsonl(withDeltas(readLines(transcript)));
    const folder = scratch({ "openclaw.json": readFileSync(config), "agents/main/sessions/s.jsonl": lines });
    vs = await startVSCode({ folder });
  });
  after(() => vs?.stop());

  it("shows its trimmed and cleared results", async () => {
    const page = new InspectorPage(vs, await vs.inspect("agents/main/sessions/s.jsonl"));
    await page.frame.getByText("Pruning ran once").waitFor();
    assert.deepEqual(await page.pruned(), [2, 3]);
  });
});
