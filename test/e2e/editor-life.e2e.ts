import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, before, describe, it } from "mocha";
import { RECORDINGS, SAMPLE } from "../support/recordings";
import { assistant, header, scratchFolders, user, zstdFrame, jsonl } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const CONFIG = readFileSync(SAMPLE.config, "utf8");
const SESSION = "agents/main/sessions/mine.jsonl";
const ARCHIVE = "old.jsonl.deleted.2026-03-01T00-00-00.000Z.zst";
const SHORT = [header("short"), user("u", null), assistant("a", "u")];

async function installProbe(vs) {
  const extensions = join(vs.profile, "extensions");
  cpSync(join(__dirname, "support/probe"), join(extensions, "probe"), { recursive: true });
  const location = { scheme: "file", path: join(extensions, "probe") };
  const probe = { identifier: { id: "test.probe" }, version: "1.0.0", location, relativeLocation: "probe" };
  const list = join(extensions, "extensions.json");
  writeFileSync(list, JSON.stringify([...JSON.parse(readFileSync(list, "utf8")), probe]));
  await vs.load();
}

function addSession(store) {
  const rows = SHORT.map((line, seq) => `('short', ${seq}, '${JSON.stringify(line)}', 1)`);
  const sql = `INSERT INTO session_windows (session_id, session_key, created_at, updated_at) VALUES ('short', 'agent:main:main', 1, 1);
    INSERT INTO transcript_events (session_id, seq, event_json, created_at) VALUES ${rows};`;
  const program = 'new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(process.argv[2])';
  // The Node beside code-server has SQLite, which Node 20 lacks.
  const PATH = [dirname(process.env.CODE_SERVER_BIN ?? process.execPath), process.env.PATH].join(delimiter);
  execFileSync("node", ["--no-warnings", "-e", program, store, sql], { env: { PATH } });
}

describe("an editor's life in VS Code", () => {
  const scratch = scratchFolders();
  let vs, folder, page, ownWorkers;
  const inspect = async (file) => (page = new InspectorPage(vs, await vs.inspect(file)));
  const press = (key) => vs.page.keyboard.press(key);
  const config = () => readFileSync(join(folder, "openclaw.json"), "utf8");

  async function workers() {
    await vs.runCommand("Probe: Count Workers");
    const [, count] = await vs.until("a count", async () =>
      /Workers: (\d+)/.exec(await vs.page.locator(".statusbar").innerText()),
    );
    return Number(count);
  }
  const showsWorkers = (count) => vs.until(`${count} workers`, async () => (await workers()) === ownWorkers + count);

  before(async () => {
    const transcript = readFileSync(SAMPLE.transcript);
    folder = scratch({
      [SESSION]: transcript,
      "whole.jsonl": transcript,
      "openclaw.json": CONFIG,
      [ARCHIVE]: zstdFrame(jsonl(SHORT)),
      "store.sqlite": readFileSync(
        join(RECORDINGS, "2026.9.6/soft-trim/state/agents/main/agent/openclaw-agent.sqlite"),
      ),
    });
    vs = await startVSCode({ folder });
    await installProbe(vs);
    // VS Code has one of its own, to load modules.
    ownWorkers = await workers();
  });
  after(() => vs?.stop());

  it("cancels a read and tries again, and follows a file on a virtual file system", async () => {
    await vs.runCommand("Probe: Open Virtual File");
    page = new InspectorPage(vs, await vs.webview("progress"));
    await page.button("Cancel").click();
    await page.showsText("[role=alert]", /Reading was cancelled/);
    await page.button("Try again").click();
    assert.ok((await page.request()) < 33);
    await vs.runCommand("Probe: Grow Virtual File");
    await page.showsRequest(33);
  });

  it("ends its worker when it closes", async () => {
    await inspect(SESSION);
    await showsWorkers(1);
    await vs.closeEditors();
    await showsWorkers(0);
  });

  it("obeys the default keybindings from the page", async () => {
    await inspect(SESSION);
    await page.frame.getByRole("slider").focus();
    const moves = {
      "Alt+Home": 1,
      "Alt+ArrowDown": 2,
      "Alt+PageDown": 4,
      F7: 18,
      F8: 26,
      "Alt+End": 33,
      "Alt+ArrowUp": 32,
      "Alt+PageUp": 31,
      "Shift+F8": 26,
    };
    for (const [key, request] of Object.entries(moves)) {
      await press(key);
      await page.showsRequest(request);
    }
    await press("Alt+=");
    await page.frame.locator('[aria-label="Show the whole session"][aria-disabled=false]').first().waitFor();
    await press("Alt+0");
    await page.frame.locator('[aria-label="Show the whole session"][aria-disabled=true]').first().waitFor();
    await press("Control+f");
    await page.frame.locator("#search:focus-within").waitFor();
    await press("Alt+p");
    await page.frame.locator("#set-ttl:focus-within").waitFor();
    await page.type("ttl", "10m");
    await page.frame.locator(".previewing").waitFor();
    await press("Alt+c");
    await vs.statusMessage("Merge it").waitFor();
    await press("Alt+u");
    await page.frame.locator(".previewing").waitFor({ state: "detached" });
    await press("Alt+m");
    await vs.statusMessage("Copied the report").waitFor();
    await press("Alt+o");
    await vs.page.locator(".monaco-diff-editor").waitFor();
    await vs.runCommand("Notifications: Clear All Notifications");
  });

  it("follows openclaw.json as it is edited, broken and mended", async () => {
    await inspect(SESSION);
    writeFileSync(join(folder, "openclaw.json"), "{ agents: ");
    await page.frame.getByText("The configuration was not used").waitFor();
    writeFileSync(join(folder, "openclaw.json"), CONFIG.replace('"5m"', '"7m"'));
    await page.frame.getByText("The configuration was not used").waitFor({ state: "detached" });
    // The session ran before the edit.
    await page.button("ttl 5m").waitFor();
    writeFileSync(join(folder, "openclaw.json"), CONFIG);
  });

  it("lets Ctrl+Z in openclaw.json undo Apply", async () => {
    await inspect(SESSION);
    await page.type("ttl", "10m");
    await page.button("Apply…").click();
    await vs.choose("Apply the change");
    await vs.notification("Applied").getByRole("button", { name: "Open File" }).click();
    await vs.page.locator(".monaco-editor.focused").waitFor();
    assert.notEqual(config(), CONFIG);
    await press("Control+z");
    await vs.page.locator(".tab.dirty").waitFor();
    await press("Control+s");
    await vs.until("the old config", () => config() === CONFIG);
  });

  it("opens a compressed archive", async () => {
    await inspect(ARCHIVE);
    await page.frame.getByText("Prompt u").first().waitFor();
  });

  it("opens a store's other session in an editor of its own", async () => {
    addSession(join(folder, "store.sqlite"));
    await inspect("store.sqlite");
    assert.ok((await page.request()) > 1);
    const others = page.frame.getByRole("combobox", { name: "Other sessions in this file" });
    await others.click();
    await others.locator("vscode-option").last().click();
    await vs.webview('[data-request="1"]');
    assert.deepEqual(await vs.page.locator(".tabs-container .tab .label-name").allInnerTexts(), [
      "store.sqlite",
      "Session short",
    ]);
  });
});
