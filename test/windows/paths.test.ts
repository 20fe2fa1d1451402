import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SAMPLE } from "../support/recordings";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";
import { HOME, windowsWith } from "./simulated";

const start = windowsWith([
  "index",
  "catalog/cache/cache-file",
  "catalog/list-folder",
  "cli/terminal",
  "config/file/locate",
  "config/file/read",
  "config/records/remembered",
  "extension/worker/places",
  "inspection/inspection",
  "inspection/question-handler",
  "sources/discovery/program-folders",
  "sources/discovery/state-folders",
]);

const STATE = `${HOME}\\.openclaw`;
const CONFIG = `${STATE}\\openclaw.json`;
const SESSIONS = `${STATE}\\agents\\main\\sessions`;
const SESSION = jsonl([header(), user("u", null), assistant("a", "u")]).replaceAll("\n", "\r\n");
const pruningAfter = (ttl) => ({ agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl } } } });
/** VS Code writes a drive's letter in lower case, and Windows in upper case. */
const fromEditor = (path) => path[0].toLowerCase() + path.slice(1);

describe("on Windows", () => {
  const scratch = scratchFolders();
  const windows = (files?, env?) => start(scratch(), files, env);

  it("finds state folders on any drive, each once", () => {
    const files = { [CONFIG]: "{}", [`${HOME}\\.openclaw-work\\openclaw.json`]: "{}", "D:\\claw\\openclaw.json": "{}" };
    const found = (OPENCLAW_STATE_DIR) => {
      const { findStateFolders, environment } = windows(files, { OPENCLAW_STATE_DIR });
      return findStateFolders(environment).map(({ path }) => path);
    };
    assert.deepEqual(found("D:/claw/"), ["D:\\claw", STATE, `${STATE}-work`]);
    assert.deepEqual(found("~\\.openclaw-work"), [`${STATE}-work`, STATE]);
    assert.deepEqual(found(fromEditor(STATE)), [fromEditor(STATE), `${STATE}-work`]);
  });

  it("lists a folder once when the user adds one that is known", () => {
    const { placesOf } = windows({ [CONFIG]: "{}" });
    const places = placesOf({ extra: [fromEditor(STATE)], listsOtherPrograms: false });
    assert.deepEqual(places, [{ path: STATE, program: null, isAdded: false }]);
  });

  it("finds the agent of a transcript on a drive or a share, and none at a root", () => {
    const { locateTranscript } = windows();
    for (const stateFolder of [STATE, "D:\\", "\\\\server\\share\\claw"]) {
      const located = locateTranscript(`${stateFolder}\\agents\\main\\sessions\\s1.jsonl`);
      assert.deepEqual(located, { stateFolder, agent: "main", configFile: null });
    }
    for (const file of ["C:\\s1.jsonl", "\\\\server\\share\\s1.jsonl"]) assert.equal(locateTranscript(file), null);
  });

  it("takes a moved config for a transcript that the editor names", () => {
    const env = { OPENCLAW_CONFIG_PATH: "D:\\claw.json" };
    const { locateTranscript, environment } = windows({ [CONFIG]: "{}", "D:\\claw.json": "{}" }, env);
    assert.equal(locateTranscript(fromEditor(`${SESSIONS}\\s1.jsonl`), environment).configFile, "D:\\claw.json");
  });

  it("follows session.store, however the drive is written", async () => {
    for (const [store, file] of [
      ["D:\\chats\\{agentId}\\sessions.json", "D:\\chats\\main\\s1.jsonl"],
      ["~/chats/{agentId}/sessions.json", `${HOME}\\chats\\main\\s1.jsonl`],
      [`${STATE}\\sessions\\sessions.json`, `${STATE}\\sessions\\s1.jsonl`],
    ]) {
      const machine = windows({ [CONFIG]: JSON.stringify({ session: { store } }), [file]: SESSION });
      assert.equal((await machine.findOwner(fromEditor(file), machine.environment))?.agent, "main", store);
      const { sessions } = await machine.listFolder(fromEditor(STATE));
      assert.deepEqual(
        sessions.map(({ id, agent }) => [id, agent]),
        [["s1", "main"]],
        store,
      );
    }
  });

  it("reads an index whose entries name files with backslashes", async () => {
    const entry = { sessionId: "s1", sessionFile: "E:\\old\\sessions\\s1.jsonl", label: "Invoices" };
    const { listFolder } = windows({
      [`${SESSIONS}\\s1.jsonl`]: SESSION,
      [`${SESSIONS}\\sessions.json`]: `\uFEFF${JSON.stringify({ "agent:main:main": entry })}`,
    });
    const [{ file, agent, title }] = (await listFolder(STATE)).sessions;
    assert.deepEqual([file, agent, title], [`${SESSIONS}\\s1.jsonl`, "main", "Invoices"]);
  });

  it("reports on a transcript with the config that its includes make up", async () => {
    const files = { [`${SESSIONS}\\s1.jsonl`]: SESSION };
    for (const [include, file] of [
      [".\\parts\\pruning.json", `${STATE}\\parts\\pruning.json`],
      [fromEditor(`${STATE}\\pruning.json`), `${STATE}\\pruning.json`],
      ["D:/shared/pruning.json", "D:\\shared\\pruning.json"],
    ]) {
      const configs = { [CONFIG]: JSON.stringify({ $include: include }), [file]: JSON.stringify(pruningAfter("7m")) };
      const { openSession } = windows({ ...files, ...configs }, { OPENCLAW_INCLUDE_ROOTS: "E:\\none;D:\\shared" });
      const session = await openSession(".openclaw/agents/main/sessions/s1.jsonl", { config: CONFIG });
      const { conditions } = await session.report().finally(session.close);
      assert.equal(conditions[0].settings.ttl, "7m", include);
    }
  });

  it("refuses an include from a neighbouring folder or another drive", async () => {
    for (const file of [`${STATE}-work\\pruning.json`, "D:\\pruning.json"]) {
      const { readConfig } = windows({ [CONFIG]: JSON.stringify({ $include: file }), [file]: "{}" });
      await assert.rejects(readConfig(CONFIG, {}), /outside the config's folder/);
    }
  });

  it("finds the project folders of pi and Claude Code", async () => {
    const [pi, claude] = [`${HOME}\\.pi\\agent\\sessions`, "D:\\claude\\projects"];
    const machine = windows(
      { [`${pi}\\--c--work-shop--\\s1.jsonl`]: SESSION, [`${claude}\\c--work-shop\\s1.jsonl`]: SESSION },
      { CLAUDE_CONFIG_DIR: "D:\\claude\\" },
    );
    assert.deepEqual(
      machine.findProgramFolders(machine.environment).map(({ path }) => path),
      [pi, claude],
    );
    for (const folder of [pi, claude]) assert.equal((await machine.listFolder(folder)).sessions.length, 1);
  });

  it("keeps its own files in the local application data", () => {
    const usual = `${HOME}\\AppData\\Local`;
    for (const [LOCALAPPDATA, folder] of [
      ["D:\\Local", "D:\\Local"],
      [undefined, usual],
      ["", usual],
    ]) {
      const { cacheFolder, memoryFile } = windows({}, { LOCALAPPDATA });
      assert.equal(cacheFolder(), `${folder}\\prunescope\\summaries`);
      assert.equal(memoryFile(), `${folder}\\prunescope\\config-history.json`);
    }
  });

  it("keeps the old cache, and leaves no draft, while another program holds it open", () => {
    const { CacheFile, cacheFolder, disk } = windows();
    const cache = new CacheFile(STATE);
    cache.write("old");
    const refuse = () => assert.fail("EPERM");
    const { renameSync } = disk;
    disk.renameSync = refuse;
    cache.write("new");
    assert.deepEqual([cache.read(), disk.readdirSync(cacheFolder()).length], ["old", 1]);
    disk.renameSync = renameSync;
    cache.write("new");
    assert.equal(cache.read(), "new");
  });

  it("knows on the command line a config that the editor remembered", async () => {
    const { rememberConfig, rememberedSnapshots } = windows({ [CONFIG]: JSON.stringify(pruningAfter("7m")) });
    await rememberConfig(fromEditor(CONFIG));
    assert.equal((await rememberedSnapshots(CONFIG)).length, 1);
  });

  it("applies a setting to the unsaved text of a config", async () => {
    const file = `${SESSIONS}\\s1.jsonl`;
    const [saved, typed] = ["7m", "8m"].map((ttl) => JSON.stringify(pruningAfter(ttl)));
    const { Inspection, QuestionHandler } = windows({ [CONFIG]: saved, [file]: readFileSync(SAMPLE.transcript) });
    const handler = new QuestionHandler(await Inspection.open(file));
    const view = { assume: {}, set: { ttl: "20m" }, branch: null };
    const { edits } = await handler
      .answer("edit", view, { unsaved: { [fromEditor(CONFIG)]: typed } })
      .finally(() => handler.close());
    assert.equal(edits[0].before, typed);
  });

  it("names an agent's record without the characters that Windows forbids", async () => {
    const { withPruning, disk } = windows();
    await withPruning(() => {}, { window: 9000, record: "D:\\records" })([{ role: "user", content: "Hello?" }]);
    assert.match(disk.readdirSync("D:\\records").join(), /^[\w-]+\.jsonl$/);
  });

  it("quotes a command to copy as its shells do", () => {
    const { commandLine } = windows();
    for (const [word, quoted] of [
      ["ttl=10m", "ttl=10m"],
      ["C:\\claw\\s1.jsonl", '"C:\\claw\\s1.jsonl"'],
      ["C:\\Ann O'Lee & Co", '"C:\\Ann O\'Lee & Co"'],
      ["C:\\my claw\\", '"C:\\my claw\\\\"'],
      ["tools.deny=read,exec", '"tools.deny=read,exec"'],
      ['tools.deny=["read"]', '"tools.deny=[""read""]"'],
      ["\\\\server\\c$\\Ann's", "'\\\\server\\c$\\Ann''s'"],
    ]) {
      assert.equal(commandLine(["prunescope", word]).trim(), `prunescope ${quoted}`);
    }
  });
});
