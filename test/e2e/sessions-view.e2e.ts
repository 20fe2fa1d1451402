import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { assistant, entry, header, jsonl, scratchFolders, user } from "../support/sessions";
import { startVSCode } from "./support/vscode";

const MILLION = 1_000_000;

const sessionOf = (id, input, cacheWrite) =>
  jsonl([
    header(id),
    entry("custom", "m", null, { customType: "model-snapshot", data: {} }),
    user("u", "m"),
    assistant("a", "u", { provider: "mine", model: "own", usage: { input, output: 0, cacheRead: 0, cacheWrite } }),
  ]);

/** A configuration in which a million tokens cost this many dollars. */
const pricing = (dollars) =>
  JSON.stringify({
    models: { providers: { mine: { models: [{ id: "own", cost: { input: dollars, cacheWrite: dollars } }] } } },
  });

describe("the Sessions view", () => {
  const scratch = scratchFolders();
  let vs, folder, state;
  const showsCosts = (...costs) =>
    vs.until(`sessions that cost ${costs}`, async () => {
      const text = await vs.page.locator(".sidebar").innerText();
      return String(text.match(/(?<=\$)\d+/g) ?? []) === String(costs);
    });

  before(async () => {
    const sessions = {
      old: sessionOf("old", 3 * MILLION, 0),
      mid: sessionOf("mid", 0, MILLION),
      new: sessionOf("new", MILLION, MILLION),
    };
    const files = Object.entries(sessions).map(([id, text]) => [`agents/main/sessions/${id}.jsonl`, text]);
    state = scratch({ ...Object.fromEntries(files), "openclaw.json": pricing(1), "dear.json": pricing(100) });
    files.forEach(([file], place) => utimesSync(join(state, file), 1.7e9 + place, 1.7e9 + place));
    folder = scratch({ ".vscode/settings.json": "{}" });
    vs = await startVSCode({ folder });
  });
  after(() => vs?.stop());

  it("lists a folder that is added", async () => {
    await vs.runCommand("Prunescope: Focus on Sessions View");
    await vs.page.locator(".sidebar").getByRole("button", { name: "Add Folder" }).click();
    await vs.enterPath(state);
    await showsCosts(2, 1, 3);
  });

  it("sorts by cost and by cache writes", async () => {
    await vs.runCommand("Prunescope: Sort Sessions…");
    await vs.choose(/^Cost/);
    await showsCosts(3, 2, 1);
    await vs.runCommand("Prunescope: Sort Sessions…");
    await vs.choose("cache writes");
    await showsCosts(1, 2, 3);
  });

  it("notices new prices, and takes them from the config that the settings name", async () => {
    writeFileSync(join(state, "openclaw.json"), pricing(10));
    await vs.runCommand("Prunescope: Refresh Sessions");
    await showsCosts(10, 20, 30);
    const settings = { "prunescope.configPath": join(state, "dear.json") };
    writeFileSync(join(folder, ".vscode/settings.json"), JSON.stringify(settings));
    await showsCosts(100, 200, 300);
  });

  it("takes the keyboard's focus, even if asked before it has loaded", async () => {
    await vs.runCommand("View: Show Explorer");
    await vs.load();
    // Until the extension has started, VS Code hides the tree, and no extension can tell where the focus was.
    await vs.runCommand("Prunescope: Sort Sessions…");
    await vs.choose("cache writes");
    await vs.runCommand("Prunescope: Focus on Sessions View");
    await vs.page.locator(".sidebar [role=tree]:focus", { hasText: "$" }).waitFor();
  });

  it("stops listing a folder that is removed", async () => {
    await vs.runCommand("Prunescope: Remove a Folder from the List…");
    await vs.choose(state);
    await vs.page.getByText("No OpenClaw sessions were found").waitFor();
  });
});
