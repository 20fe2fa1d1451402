import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { readLines, RECORDINGS, SAMPLE } from "../support/recordings";
import { assistant, jsonl, scratchFolders, user } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const SECRET = "correct horse battery";
const CONFIG = readFileSync(SAMPLE.config, "utf8").replace('"baseUrl"', `"apiKey": "${SECRET}", // Mine\n"baseUrl"`);
const SESSION = "agents/main/sessions/mine.jsonl";
const LAST_REQUEST = '[data-request="33"]';

describe("the extension in VS Code", () => {
  const scratch = scratchFolders();
  let vs, page, folder, frame;
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const button = (name, within = frame) => within.getByRole("button", { name }).first();
  const row = (name) => page.locator(".sidebar").getByRole("treeitem", { name }).first();
  const inspector = () => new InspectorPage(vs, frame);
  const editorShows = (text) => page.locator(".view-lines", { hasText: text }).first().waitFor();

  before(async () => {
    const transcript = readFileSync(SAMPLE.transcript);
    folder = scratch({
      [SESSION]: transcript,
      "openclaw.json": CONFIG,
      "other.jsonl": jsonl([{ city: "Oslo" }]),
      "old.jsonl.reset.2026-03-01T00-00-00.000Z": transcript,
    });
    vs = await startVSCode({ folder });
    ({ page } = vs);
  });
  after(() => vs?.stop());

  it("leaves a .jsonl to the text editor, and offers the inspector in its title", async () => {
    await vs.openFile(SESSION);
    await editorShows('"type":"session"');
    await button(/Inspect Session/, page.locator(".editor-actions")).click();
    await vs.webview(LAST_REQUEST);
  });

  it("opens from Open With", async () => {
    await vs.closeEditors();
    await row(/^mine\.jsonl/).click();
    await editorShows('"type":"session"');
    await vs.runCommand("View: Reopen Editor With...");
    await vs.choose("Prunescope Inspector");
    await vs.webview(LAST_REQUEST);
  });

  it("opens an archive from the Explorer's menu", async () => {
    await vs.closeEditors();
    await row(/^old\.jsonl/).click({ button: "right" });
    await page.getByRole("menuitem", { name: "Inspect Session" }).click({ delay: 300 });
    await vs.webview(LAST_REQUEST);
  });

  it("says that a file is no transcript, and leads back to the text", async () => {
    frame = await vs.inspect("other.jsonl", "[role=alert]");
    assert.match(await frame.getByRole("alert").innerText(), /other\.jsonl cannot be inspected/);
    await button("Open as text").click();
    await editorShows("Oslo");
  });

  it("steps by a bound key, and copies the report", async () => {
    frame = await vs.inspect(SESSION);
    await inspector().chooseAction("Copy report");
    await vs.statusMessage("Copied the report").waitFor();
    assert.match(await vs.clipboard(), /^#.*\$\d/s);
    await page.keyboard.press("Alt+ArrowUp");
    await vs.webview('[data-request="32"]');
  });

  it("exports CSV, but not over the transcript", async () => {
    await inspector().chooseAction("Export CSV");
    await vs.enterPath(join(folder, "table.csv"));
    await vs.notification("Exported").waitFor();
    assert.equal(read("table.csv").trim().split("\n").length, 34);

    symlinkSync(join(folder, SESSION), join(folder, "link.csv"));
    await inspector().chooseAction("Export CSV");
    await vs.enterPath(join(folder, "link.csv"));
    await page.getByText("already exists").waitFor();
    await page.keyboard.press("Enter");
    await vs.notification("never writes to one").waitFor();
    assert.equal(read(SESSION), readFileSync(SAMPLE.transcript, "utf8"));
  });

  it("opens stored against sent in the diff editor, and an entry's line in the text editor", async () => {
    await vs.runCommand("Notifications: Clear All Notifications");
    frame = await vs.inspect(SESSION);
    await inspector().row("Truncated").getByRole("button", { expanded: false }).click();
    await button("Open diff").click();
    await page.locator(".monaco-diff-editor .line-delete").first().waitFor({ state: "attached" });
    await vs.runCommand("View: Close Editor");
    frame = await vs.webview(LAST_REQUEST);
    const [line] = /\d+/.exec(await button(/Go to line/).innerText());
    await button(/Go to line/).click();
    await page.locator(".statusbar", { hasText: `Ln ${line},` }).waitFor();
  });

  it("applies a preview only once it is confirmed, and undoes it", async () => {
    frame = await vs.inspect(SESSION);
    await inspector().type("ttl", "10m");
    await button("Copy config").click();
    await vs.statusMessage("Merge it").waitFor();
    assert.match(await vs.clipboard(), /ttl"?: "10m"/);

    await vs.runCommand("Notifications: Clear All Notifications");
    await button("Apply…").click();
    await editorShows('"10m"');
    assert.ok(!(await page.locator(".monaco-diff-editor").innerText()).includes("horse"));
    assert.equal(read("openclaw.json"), CONFIG);
    await vs.choose("Apply the change");
    await vs.notification("Applied").waitFor();
    assert.equal(read("openclaw.json"), CONFIG.replace('"5m"', '"10m"'));
    // The session still ran with the old value.
    frame = await vs.webview(LAST_REQUEST);
    await inspector().showsText("#conditions", /pruning after 5m/);
    await inspector().toggleConditions();
    assert.equal(await frame.locator(".field:not(.changed) #assume-ttl input").inputValue(), "5m");

    await button("Undo", vs.notification("Applied")).click();
    await vs.until("the old config", () => read("openclaw.json") === CONFIG);
  });

  it("shows a turn that is appended", async () => {
    await vs.inspect(SESSION);
    const { id } = readLines(SAMPLE.transcript).at(-1);
    appendFileSync(join(folder, SESSION), jsonl([user("more", id), assistant("reply", "more")]));
    await vs.webview('[data-request="34"]');
  });

  it("offers the sample where there are no sessions, and never edits its config", async () => {
    await vs.closeEditors();
    await page.locator(".activitybar").getByRole("tab", { name: "Prunescope" }).click();
    await button("Open Sample Session", page.locator(".sidebar")).click();
    frame = await vs.webview(LAST_REQUEST);
    await inspector().type("ttl", "10m");
    await button("Apply…").click();
    await vs.notification("never edited").waitFor();
  });

  it("lists a database's session with its cost, opens it in a click, and advises on it", async () => {
    await vs.closeEditors();
    const recorded = join(RECORDINGS, "2026.9.6/soft-trim");
    cpSync(join(recorded, "state"), join(vs.profile, "home/.openclaw"), { recursive: true });
    await vs.runCommand("Prunescope: Refresh Sessions");
    await row(/It cost \$/).click();
    await vs.webview(`[data-request="${readLines(join(recorded, "sent.jsonl")).length}"]`);
    await vs.runCommand("Prunescope: Advise on an Agent's Sessions");
    await vs.webview(".overview #advice");
  });
});
