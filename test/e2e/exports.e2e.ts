import { after, before, describe, it } from "mocha";
import { bundle, page } from "../support/exports";
import { scratchFolders } from "../support/sessions";
import { startVSCode } from "./support/vscode";

describe("OpenClaw's exports, in VS Code", () => {
  const scratch = scratchFolders();
  const files = { "openclaw-session-1.html": page(), "bug/events.jsonl": bundle() };
  let vs;

  before(async () => (vs = await startVSCode({ folder: scratch(files) })));
  after(() => vs?.stop());

  for (const file of Object.keys(files)) {
    it(`shows the pruning in ${file}`, async () => {
      const frame = await vs.inspect(file);
      await frame.getByText("Pruning ran once").waitFor();
    });
  }
});
