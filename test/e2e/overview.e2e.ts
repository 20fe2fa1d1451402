import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import { writeBusyFolder } from "../support/busy-folder";
import { anthropicKey, leaks } from "../support/credentials";
import { assistant, header, jsonl, RECORDINGS, scratchFolders, user } from "../support/sessions";
import { InspectorPage, THEME_NAMES } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const MUST_FIT = "html, main, .header, .sections, .answers > *, .plot, .series .name, .items > li, td, .popover";

describe("the overview", () => {
  const scratch = scratchFolders();
  const key = anthropicKey();
  let vs, page, sessions;

  /** The two pages have the same frame and controls. */
  const find = async (selector = '.overview[aria-busy="false"] .answers') =>
    (page = new InspectorPage(vs, await vs.webview(selector)));
  const reveal = async () => {
    await vs.runCommand("Prunescope: Open Overview");
    await find();
  };
  const pick = async (menu, name) => {
    await page.frame.locator(menu).click();
    await page.frame.getByRole("menuitemradio", { name }).click();
  };
  const showOnly = async (name) => {
    await page.frame.locator("#folders").click();
    await page.frame.getByTitle(`Show only ${name}`, { exact: true }).click();
    await vs.page.keyboard.press("Escape");
  };

  before(async () => {
    const folder = scratch({
      ".vscode/settings.json": JSON.stringify({ "prunescope.stateFolders": ["stored", "notes"] }),
      "notes/odd.jsonl": jsonl([header(), user("u", null, `<img src=x> ${key}`), assistant("a", "u")]),
    });
    sessions = writeBusyFolder(join(folder, "busy"), 2);
    cpSync(join(RECORDINGS, "2026.9.6/soft-trim/state"), join(folder, "stored"), { recursive: true });
    vs = await startVSCode({
      folder,
      env: { OPENCLAW_STATE_DIR: join(folder, "busy") },
      timeout: 60_000,
    });
    await vs.page.keyboard.press("Control+b");
    await reveal();
  });

  after(() => vs?.stop());

  it("leads from a rise to the request that explains it, also in an editor that is open", async () => {
    const moved = sessions.filter(({ agent, isLate }) => agent === "research" && isLate);
    const most = Math.max(...moved.flatMap(({ costs }) => costs));
    const { title, costs } = moved.find(({ costs }) => costs.includes(most));
    await page.frame.getByRole("button", { name: /for research: work moved .* to \S+opus/ }).click();
    await page.button("Show the request that explains most").click();
    const inspector = await InspectorPage.find(vs);
    await inspector.showsRequest(costs.indexOf(most) + 1);
    assert.equal(await inspector.text("h1"), title);

    await inspector.press("Home");
    await inspector.showsRequest(1);
    await reveal();
    await page.frame.locator(".behind li button", { has: page.frame.getByText(title, { exact: true }) }).click();
    await (await InspectorPage.find(vs)).showsRequest(costs.indexOf(most) + 1);
    assert.equal(await vs.page.locator(".tabs-container .tab").count(), 2);
    await reveal();
    await page.button("Close").click();
  });

  it("copies an option's config, and previews it", async () => {
    const option = page.frame.locator(".items > li", { hasText: "cacheRetention=long" }).first();
    await option.getByRole("button", { name: "Copy config" }).click();
    await vs.until("the config", async () => /cacheRetention"?: "long"/.test(await vs.clipboard()));
    await option.getByRole("button", { name: "Preview" }).click();
    await (await InspectorPage.find(vs)).showsText(".header.previewing", /cacheRetention = long/);
    await reveal();
  });

  it("exports Markdown and CSV", async () => {
    await page.chooseAction("Copy as Markdown");
    await vs.until("the Markdown", async () => (await vs.clipboard()).startsWith("# Prunescope overview"));
    await page.chooseAction("Export CSV");
    const file = join(vs.folder, "costs.csv");
    await vs.enterPath(file);
    await vs.notification("Exported the costs").waitFor();
    assert.match(readFileSync(file, "utf8"), /agent,cost,.*\r?\nresearch,/);
    await vs.runCommand("Notifications: Clear All Notifications");
  });

  it("works by keyboard, down to a part of a bar", async () => {
    const { keyboard } = vs.page;
    await page.button("Refresh").focus();
    await page.tabTo(page.tab("Agent"));
    await keyboard.press("ArrowRight");
    await page.showsText(".series", /claude-opus-4-5/);
    for (const name of ["Tab", "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter"]) await keyboard.press(name);
    await page.showsText(".behind h2", /^Nov 28, 2026 · anthropic/);
    await page.frame.locator(".behind li").first().waitFor();
    await keyboard.press("Escape");
    assert.match(await page.frame.locator(":focus").getAttribute("aria-label"), /^Nov 28, 2026/);
  });

  for (const theme of THEME_NAMES) {
    it(`has no accessibility violation in ${theme}`, async () => {
      await page.useTheme(theme);
      assert.deepEqual(await page.accessibilityViolations(), []);
      await page.frame.locator(".amount").first().click();
      await page.frame.locator(".behind li").first().waitFor();
      assert.deepEqual(await page.accessibilityViolations(), []);
      await page.button("Close").click();
    });
  }

  for (const width of [600, 1600, 1100]) {
    it(`clips nothing at ${width} px`, async () => {
      const clipped = () =>
        page.frame
          .locator(MUST_FIT)
          .evaluateAll((elements) =>
            elements
              .filter(
                (element) => element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().left < 0,
              )
              .map((element) => `${element.className}: ${element.textContent.slice(0, 40)}`),
          );
      await page.resize(width);
      const controls = await page.frame.locator('[role="tab"], #folders, #period').all();
      assert.equal(controls.length, 7);
      for (const control of controls) {
        await control.click();
        assert.deepEqual(await clipped(), []);
        await vs.page.keyboard.press("Escape");
      }
    });
  }

  it("takes an agent and dates, and keeps them through a reload", async () => {
    await pick("#agent", "ops");
    await pick("#period", "Choose dates");
    await page.frame.getByLabel("First day").fill("2026-11-21");
    await page.button("Show").click();
    const chosen = /in 5 sessions/;
    await page.showsText(".headline", chosen);
    // VS Code saves a page's state every five seconds.
    await vs.page.waitForTimeout(7000);
    await vs.load();
    await find();
    await page.showsText(".headline", chosen);
    await pick("#period", "Choose dates");
    await page.frame.getByLabel("Last day").fill("2020-01-02");
    await page.frame.getByLabel("First day").fill("2020-01-01");
    await page.button("Show").click();
    await page.button("Show the latest activity").click();
    await page.showsText(".headline", /in 15 sessions/);
  });

  it("shows a prompt as text, without its credential", async () => {
    await showOnly("notes");
    await page.showsText("table.sessions", /<img src=x>/);
    assert.equal(leaks(await page.frame.content(), key), false);
  });

  it("opens a session inside a store at its request", async () => {
    await showOnly("stored");
    await page.showsText("#folders", /stored/);
    await page.frame.getByText("<img src=x>").waitFor({ state: "detached" });
    await page.frame.locator(".amount").first().click();
    const row = page.frame.locator(".behind li button").first();
    const [, request] = /Request (\d+)/.exec(await row.innerText());
    await row.click();
    await (await InspectorPage.find(vs)).showsRequest(Number(request));
  });

  it("opens on an agent from its row in the side bar, and from the command for advice", async () => {
    await vs.closeEditors();
    await vs.runCommand("View: Show Prunescope");
    const row = vs.page.locator(".sidebar .monaco-list-row", { hasText: "main" }).first();
    await row.hover();
    await row.getByRole("button", { name: "Open Overview" }).click();
    await find();
    await page.showsText("#agent", /main/);
    await vs.runCommand("Prunescope: Advise on an Agent's Sessions");
    await vs.choose("research");
    await page.showsText("#agent", /research/);
  });
});
