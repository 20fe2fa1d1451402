import { after, before, describe, it } from "mocha";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { RECORDINGS, SAMPLE } from "../support/recordings";
import { assistant, header, jsonl, scratchFolders, user, zstdFrame } from "../support/sessions";
import { addRow, addSession } from "../support/stores";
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

/** Another process runs the SQL, and keeps the database open for a while. */
function run(store, sql, heldMs = 0) {
  const program = `const database = new (require("node:sqlite").DatabaseSync)(process.argv[1]);
    database.exec("PRAGMA busy_timeout = 5000;" + process.argv[2]);
    setTimeout(() => database.close(), ${heldMs});`;
  // The Node beside code-server has SQLite, which Node 20 lacks.
  const PATH = [dirname(process.env.CODE_SERVER_BIN ?? process.execPath), process.env.PATH].join(delimiter);
  return promisify(execFile)("node", ["--no-warnings", "-e", program, store, sql], { env: { PATH } });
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
      "empty.jsonl": "",
      "foreign.jsonl": jsonl([{ level: "info" }]),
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
    await page.frame.locator('[role=feed] .fold[aria-expanded="false"]').last().click();
    await press("Alt+o");
    await vs.page.locator(".editor-instance .monaco-editor").first().waitFor();
  });

  it("follows openclaw.json as it is edited, broken and mended", async () => {
    await inspect(SESSION);
    writeFileSync(join(folder, "openclaw.json"), "{ agents: ");
    await page.frame.getByText("The configuration was not used").waitFor();
    writeFileSync(join(folder, "openclaw.json"), CONFIG.replace('"5m"', '"7m"'));
    await page.frame.getByText("The configuration was not used").waitFor({ state: "detached" });
    // The session ran before the edit.
    await page.showsText(".conditions", /5m/);
    writeFileSync(join(folder, "openclaw.json"), CONFIG);
  });

  it("lets Ctrl+Z in openclaw.json undo Apply", async () => {
    await inspect(SESSION);
    await page.button("What if…").click();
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
    const old = addSession("short").replace("4e12", "1") + addRow("short", 2, assistant("a", "u"));
    await run(join(folder, "store.sqlite"), old);
    await inspect("store.sqlite");
    assert.ok((await page.request()) > 1);
    assert.equal(await vs.page.locator(".editor-actions .codicon-go-to-file").count(), 0);
    await page.button("More actions").click();
    await page.frame.getByRole("menuitem", { name: "short" }).click();
    await vs.webview('[data-request="1"]');
    assert.deepEqual(await vs.page.locator(".tabs-container .tab .label-name").allInnerTexts(), [
      "Here are the notes from the pla…",
      "Prompt u",
    ]);
  });

  it("stays through a lock on a store, and links to the session that its chat moves to", async () => {
    const store = join(folder, "store.sqlite");
    const moveKeyTo = (id) => `UPDATE session_nodes SET current_session_id = '${id}';`;
    await run(store, `${addSession("live")} ${moveKeyTo("live")} ${addRow("live", 2, assistant("a", "u"))}`);
    await inspect("store.sqlite");
    const turn = [user("v", "a"), assistant("b", "v")].map((line, place) => addRow("live", 3 + place, line));
    const locked = run(store, `PRAGMA locking_mode = EXCLUSIVE; ${turn.join(" ")}`, 6000);
    await page.frame.getByText("The database is busy").waitFor();
    await locked;
    await page.showsRequest(2);
    await run(store, `${addSession("next")} ${moveKeyTo("next")} ${addRow("next", 2, assistant("c", "u"))}`);
    await page.frame.getByText("Open the current session").click();
    await vs.webview('[data-request="1"]');
  });

  it("offers a foreign file as text, opens an empty one when it grows, and says when it is cut short", async () => {
    page = new InspectorPage(vs, await vs.inspect("foreign.jsonl", "[role=alert]"));
    await page.button("Open as text").waitFor();
    await page.button("Open another file…").waitFor();
    page = new InspectorPage(vs, await vs.inspect("empty.jsonl", "[role=alert]"));
    writeFileSync(join(folder, "empty.jsonl"), jsonl(SHORT));
    await page.showsRequest(1);
    writeFileSync(join(folder, "empty.jsonl"), "{");
    await page.frame.getByText("The file was cut short").waitFor();
  });

  it("uses the config of an added folder that has moved its sessions", async () => {
    const moved = scratch({ "mine.jsonl": readFileSync(SAMPLE.transcript) });
    const config = CONFIG.replace("{", `{ "session": { "store": ${JSON.stringify(join(moved, "sessions.json"))} },`);
    const state = scratch({ "openclaw.json": config });
    await vs.runCommand("Prunescope: Add a Folder of Sessions…");
    await vs.enterPath(state);
    await vs.closeEditors();
    await vs.page.locator(".sidebar .monaco-list-row", { hasText: "$" }).click();
    page = await InspectorPage.find(vs);
    writeFileSync(join(state, "openclaw.json"), "{ agents: ");
    await page.frame.getByText("The configuration was not used").waitFor();
  });
});
