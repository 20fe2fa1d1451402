import { after, before, describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync, cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeCodeLog, counts } from "../support/claude-code";
import { assistant, entry, header, jsonl, scratchFolders, START, user } from "../support/sessions";
import { startVSCode } from "./support/vscode";

const MILLION = 1_000_000;

const replyOf = (id, parent, minute, input, cacheWrite) => ({
  ...assistant(id, parent, { provider: "mine", model: "own", usage: { input, output: 0, cacheRead: 0, cacheWrite } }),
  timestamp: START + minute * 60_000,
});

const sessionOf = (id, minute, input, cacheWrite) =>
  jsonl([
    header(id),
    entry("custom", "m", null, { customType: "model-snapshot", data: {} }),
    user("u", "m", `Talk about ${id} things`),
    replyOf(id, "u", minute, input, cacheWrite),
  ]);

/** A configuration in which a million tokens cost this many dollars. */
const pricing = (dollars) =>
  JSON.stringify({
    models: { providers: { mine: { models: [{ id: "own", cost: { input: dollars, cacheWrite: dollars } }] } } },
  });

describe("the Sessions view", () => {
  const scratch = scratchFolders();
  let vs, folder, state;
  const row = (text) => vs.page.locator(".sidebar .monaco-list-row", { hasText: text });
  const showsCosts = (...costs) =>
    vs.until(`sessions that cost ${costs}`, async () => {
      const text = await vs.page.locator(".sidebar").innerText();
      return String(text.match(/(?<=\$)\d+/g) ?? []) === String(costs);
    });

  before(async () => {
    const sessions = {
      old: sessionOf("old", 1, 3 * MILLION, 0),
      mid: sessionOf("mid", 2, 0, MILLION),
      new: sessionOf("new", 3, MILLION, MILLION),
    };
    const files = Object.entries(sessions).map(([id, text]) => [`agents/main/sessions/${id}.jsonl`, text]);
    state = scratch({ ...Object.fromEntries(files), "openclaw.json": pricing(1), "dear.json": pricing(100) });
    folder = scratch({ ".vscode/settings.json": "{}" });
    vs = await startVSCode({ folder });
  });
  after(() => vs?.stop());

  it("lists a folder that is added", async () => {
    await vs.runCommand("Prunescope: Focus on Sessions View");
    await vs.page.locator(".sidebar").getByRole("button", { name: "Add Folder" }).click();
    await vs.enterPath(state);
    await showsCosts(2, 1, 3);
    await row("March 2026").waitFor();
    await row("Talk about new things").waitFor();
  });

  it("finds a session by words of its name in any order, and names its tab", async () => {
    await vs.runCommand("Prunescope: Find Session…");
    await vs.page.getByPlaceholder("Find a session").fill("MID talk");
    const found = vs.page.locator(".quick-input-list .monaco-list-row");
    await vs.until("one match", async () => (await found.count()) === 1);
    await vs.page.keyboard.press("Enter");
    await vs.page.locator(".tab", { hasText: "Talk about mid things" }).waitFor();
  });

  it("opens a session once, and keeps the name of a hidden tab through a reload", async () => {
    const tabs = () => vs.page.locator(".tabs-container .tab .label-name").allInnerTexts();
    await vs.runCommand("Prunescope: Inspect Session");
    await vs.enterPath(join(state, "agents/main/sessions/mid.jsonl"));
    await row("old things").click();
    await vs.until("a second tab", async () => (await tabs()).length === 2);
    await vs.webview("[data-request]");
    await vs.runCommand("Developer: Reload Window");
    await vs.page.waitForEvent("load");
    await vs.webview("[data-request]");
    assert.deepEqual(await tabs(), ["Talk about mid things", "Talk about old things"]);
    await vs.closeEditors();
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

  it("keeps up as a session is created, grows and is reset", async () => {
    const file = join(state, "agents/main/sessions/late.jsonl");
    writeFileSync(file, sessionOf("late", 4, 4 * MILLION, 0));
    await row(/late things.*\$400/).waitFor();
    appendFileSync(file, jsonl([replyOf("more", "late", 5, MILLION, 0)]));
    await row(/late things.*\$500/).waitFor();
    renameSync(file, `${file}.reset.2026-03-02T00-00-00.000Z`);
    await row("late things").locator(".codicon-archive").click();
    await vs.webview("[data-request]");
    await vs.closeEditors();
  });

  it("stops listing a folder that is removed", async () => {
    await vs.runCommand("Prunescope: Remove a Folder from the List…");
    await vs.choose(state);
    await vs.page.getByText("were found in their usual folders").waitFor();
  });

  it("finds Claude Code's sessions by itself, and opens a subagent that lies inside its parent's file", async () => {
    const log = (prompt, fields) =>
      new ClaudeCodeLog("main", START, { cwd: "/code/shop", ...fields }).prompt(prompt).reply(prompt, counts(1, 1))
        .lines;
    const lines = [...log("Fix the cart", {}), ...log("Read the tests", { isSidechain: true, agentId: "a" })];
    await vs.runCommand("Prunescope: Sort Sessions…");
    await vs.choose("Date");
    cpSync(scratch({ ".claude/projects/-code-shop/main.jsonl": jsonl(lines) }), join(vs.profile, "home"), {
      recursive: true,
    });
    await row("shop").waitFor();
    await row("Fix the cart").locator(".monaco-tl-twistie.collapsible").click();
    assert.equal(await row("Read the tests").getAttribute("aria-level"), "4");
    await row("Read the tests").click();
    await vs.page.locator(".tab", { hasText: "Read the tests" }).waitFor();
  });

  it("says that an added folder has no sessions", async () => {
    await vs.runCommand("Prunescope: Add a Folder of Sessions…");
    await vs.enterPath(scratch());
    await row("no sessions").waitFor();
  });
});
