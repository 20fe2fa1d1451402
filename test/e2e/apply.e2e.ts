import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import JSON5 from "json5";
import { after, before, describe, it } from "mocha";
import { RECORDINGS } from "../support/recordings";
import { scratchFolders } from "../support/sessions";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const TRANSCRIPT = readFileSync(join(RECORDINGS, "2026.7.35/soft-trim/transcript.jsonl"), "utf8");
const ON = { mode: "cache-ttl", ttl: "10s" };

const configOf = (pruning, release = "2026.7.35") => `{
  // The router's password is hunter2
  meta: { lastTouchedVersion: "${release}" },
  models: {
    providers: {
      anthropic: { baseUrl: 'http://127.0.0.1:8787', models: [{ id: "claude-sonnet-4-5", contextWindow: 48000 }] },
    },
  },
  agents: {
    defaults: {
      heartbeat: { every: "0m" },
      contextPruning: ${JSON.stringify(pruning)},
    },
  },
}
`;

const CONFIGS = {
  twice: configOf(ON),
  corrected: configOf(ON),
  off: configOf({ ...ON, mode: "off" }),
  upgraded: configOf(ON, "2026.9.6"),
  undone: configOf(ON),
  partial: configOf(ON),
  broken: "{ agents: ",
};

describe("applying a preview in VS Code", () => {
  const scratch = scratchFolders();
  let vs, folder, page: InspectorPage;
  const read = (name, file = "openclaw.json") => readFileSync(join(folder, name, file), "utf8");
  const pruningIn = (name) => JSON5.parse(read(name)).agents.defaults.contextPruning;

  async function open(name) {
    await vs.runCommand("Notifications: Clear All Notifications");
    page = new InspectorPage(vs, await vs.inspect(`${name}/agents/main/sessions/${name}.jsonl`));
  }

  async function pressApply() {
    await vs.runCommand("Notifications: Clear All Notifications");
    await page.press("Alt+A");
  }

  async function confirm() {
    await vs.choose("Apply the change");
    await vs.notification("Applied").waitFor();
    page = await InspectorPage.find(vs);
  }

  before(async () => {
    const files = Object.entries(CONFIGS).flatMap(([name, config]) => [
      [`${name}/openclaw.json`, config],
      // Corrections are remembered by the session's id.
      [`${name}/agents/main/sessions/${name}.jsonl`, TRANSCRIPT.replace(/"id":"[^"]+"/, `"id":"${name}"`)],
    ]);
    folder = scratch(Object.fromEntries(files));
    vs = await startVSCode({ folder, env: { XDG_STATE_HOME: folder } });
  });
  after(() => vs?.stop());

  it("changes only its own keys, twice in a row", async () => {
    await open("twice");
    await page.type("ttl", "5m");
    await page.untick("exec");
    await page.button("Apply…").click();
    await confirm();
    const first = { mode: "cache-ttl", ttl: "5m", tools: { deny: ["exec"] } };
    assert.deepEqual(pruningIn("twice"), first);

    await vs.runCommand("Prunescope: Clear the Preview");
    await page.unfold("Trimming and clearing");
    await page.untick("Hard clear");
    await pressApply();
    await confirm();
    const second = { ...first, hardClear: { enabled: false } };
    assert.deepEqual(pruningIn("twice"), second);

    await vs.runCommand("Prunescope: Clear the Preview");
    await page.untick("read");
    await pressApply();
    await confirm();
    assert.deepEqual(pruningIn("twice"), { ...second, tools: { deny: ["exec", "read"] } });
    const outside = (text) => text.replace(/contextPruning: .*/, "");
    assert.equal(outside(read("twice")), outside(CONFIGS.twice));

    const { snapshots } = JSON.parse(read("prunescope", "config-history.json"));
    const ttls = snapshots.map(({ config }) => config.settings.find(({ key }) => key === "ttl").value);
    assert.deepEqual(ttls, ["10s", "5m", "5m", "5m"]);
  });

  it("keeps a correction out of the file and the clipboard", async () => {
    await open("corrected");
    await page.toggleConditions();
    await page.frame.locator("#assume-ttl input").fill("7s");
    await page.showsText("#conditions", /corrected/);
    await page.toggleConditions();
    await page.untick("exec");
    await page.button("Copy config").click();
    await vs.statusMessage("Merge it").waitFor();
    assert.deepEqual(JSON5.parse(await vs.clipboard()).agents.defaults, {
      contextPruning: { tools: { deny: ["exec"] } },
    });
    await pressApply();
    await confirm();
    assert.deepEqual(pruningIn("corrected"), { ...ON, tools: { deny: ["exec"] } });
  });

  it("leaves pruning off, and says that the key waits for the mode", async () => {
    await open("off");
    await page.untick("exec");
    await page.showsText(".effect", /Pruning is off in the config/);
    await page.button("Apply…").click();
    await vs.notification("do nothing until mode is cache-ttl").waitFor();
    await confirm();
    assert.deepEqual(pruningIn("off"), { mode: "off", ttl: "10s", tools: { deny: ["exec"] } });
  });

  it("refuses a key that the installed release rejects", async () => {
    await open("upgraded");
    await page.unfold("Trimming and clearing");
    await page.type("softTrimRatio", "0.2");
    await page.showsText(".effect", /2026\.9\.6 would refuse/);
    assert.ok(await page.button("Apply…").isDisabled());
    await pressApply();
    await vs.notification("2026.9.6 would refuse").waitFor();
    assert.equal(read("upgraded"), CONFIGS.upgraded);
  });

  it("shows a diff without errors or comments, and undoes the edit", async () => {
    await open("undone");
    await page.type("ttl", "5m");
    await page.button("Apply…").click();
    const diff = vs.page.locator(".monaco-diff-editor");
    await diff.locator(".view-lines", { hasText: '"5m"' }).first().waitFor();
    assert.match(await diff.innerText(), /\/\/\s•••/);
    assert.doesNotMatch(await diff.innerText(), /hunter2/);
    // Nothing checks plain text, so no error can be marked in it.
    await vs.page.locator(".statusbar", { hasText: "Plain Text" }).waitFor();
    await confirm();
    await page.button("Back to as it ran").click();
    await page.frame.getByText("Pruning ran once").waitFor();
    assert.match(await page.text("#conditions"), /pruning after 10s(?!.*corrected)/s);

    await vs.notification("Applied").getByRole("button", { name: "Undo" }).click();
    await vs.until("the old config", () => read("undone") === CONFIGS.undone);
  });

  it("says why there is nothing to apply, and what it leaves out", async () => {
    await open("partial");
    await pressApply();
    await vs.notification("nothing to apply yet").waitFor();

    await page.unfold("Compare: drop old messages");
    await page.type("pruning-maxHistoryMessages", "5");
    await pressApply();
    await vs.notification("only for comparison").waitFor();

    await vs.runCommand("Prunescope: Clear the Preview");
    await page.frame.locator(".previewing").waitFor({ state: "detached" });
    await page.type("ttl", "soon");
    await page.showsText('[data-key="ttl"]', /ttl must be a duration/);
    await page.untick("exec");
    await pressApply();
    await vs.notification("ttl is left out").waitFor();
    await confirm();
    assert.deepEqual(pruningIn("partial"), { ...ON, tools: { deny: ["exec"] } });

    await open("broken");
    await page.type("ttl", "5m");
    await pressApply();
    await vs.notification("is not valid JSON5").waitFor();
  });
});
