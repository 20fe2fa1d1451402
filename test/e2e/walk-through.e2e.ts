// The questions that an operator brings, each answered within its budget of clicks, and again by keyboard alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const DEAREST = 26;
const FIRST_MISS = 8;
/** It lies in the middle of a result that the first round trims. */
const CUT_TEXT = "count refund #7894";

/** Each hand does the same things in its own way. `open` and `type` cost a pointer one click each. */
function pointer(vscode) {
  return {
    async openSession() {
      await vscode.page.locator('.activitybar .action-label[aria-label^="Prunescope"]').click();
      await vscode.page.locator(".pane-body .monaco-list-row", { hasText: "$0.38" }).last().click();
    },
    jump: (page, name) => page.button(name).click(),
    activate: (_, locator) => locator.click(),
    openTab: (page, name) => page.tab(name).click(),
    type: (page, id, text) => page.frame.locator(`#${id} input`).fill(text),
    pickRow: (page, text) => page.frame.getByRole("option").filter({ hasText: text }).first().click(),
  };
}

function keyboard(vscode) {
  const keys = vscode.page.keyboard;
  async function palette(title) {
    await keys.press("F1");
    await keys.type(title);
    await vscode.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title }).waitFor();
    await keys.press("Enter");
  }
  const isAbove = (locator) =>
    locator.evaluate((element) => element.compareDocumentPosition(document.activeElement) === 4);
  const reach = async (page, locator) => page.tabTo(locator, (await isAbove(locator)) ? "Shift+Tab" : "Tab");
  return {
    async openSession() {
      await palette("Focus on Sessions View");
      await vscode.page.locator(".pane-body .monaco-list-row", { hasText: "$0.38" }).last().waitFor();
      // VS Code gives a tree the focus only once it has rows.
      await palette("Focus on Sessions View");
      await vscode.until("the session's row", async () => {
        await keys.press("ArrowDown");
        return vscode.page
          .locator(".pane-body .monaco-list-row.focused:not([aria-expanded])", { hasText: "$0.38" })
          .count();
      });
      await keys.press("Enter");
      await vscode.webview("[data-request]");
      await keys.press("Control+1");
    },
    jump: (_, name) => keys.press({ "Dearest request": "d", "Next miss": "m" }[name]),
    async activate(page, locator) {
      await reach(page, locator);
      await keys.press("Space");
    },
    async openTab(page, name) {
      await reach(page, page.frame.getByRole("tablist"));
      while ((await page.tab(name).getAttribute("aria-selected")) !== "true") await keys.press("ArrowRight");
    },
    async type(page, id, text) {
      await reach(page, page.frame.locator(`#${id}`));
      for (const key of ["End", "Shift+Home"]) await keys.press(key);
      await (text ? keys.type(text) : keys.press("Backspace"));
    },
    async pickRow(page, text) {
      const list = page.frame.getByRole("listbox", { name: "Entries" });
      await reach(page, list);
      await keys.press("Home");
      await page.shows(text, async () => {
        if (await list.locator('[aria-selected="true"]', { hasText: text }).count()) return true;
        await keys.press("ArrowDown");
      });
    },
  };
}

for (const handOf of [pointer, keyboard]) {
  describe(`the walk-through, by ${handOf.name}`, function () {
    this.bail(true);
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "prunescope-"));
    const state = path.join(folder, "state");
    const transcript = path.join(state, "agents/main/sessions/sample.jsonl");
    let vscode, hand, page;

    before(async () => {
      fs.cpSync(path.dirname(SAMPLE.config), state, { recursive: true });
      vscode = await startVSCode({ folder, env: { OPENCLAW_STATE_DIR: state } });
      hand = handOf(vscode);
    });

    after(async () => {
      await vscode?.stop();
      fs.rmSync(folder, { recursive: true });
    });

    it("finds the session by agent and date", async () => {
      await hand.openSession();
      page = await InspectorPage.find(vscode);
      assert.equal(await page.text("h1"), "main");
    });

    it("says at once whether pruning ran, what it cost and what to do", async () => {
      await page.showsText(
        ".summary",
        /Pruning ran twice.*cost \$0\.38.*\$0\.12 \(31%\) went on 4 cache misses.*No setting is worth changing/s,
      );
    });

    it("shows the dearest request, and why it missed", async () => {
      await hand.jump(page, "Dearest request");
      await page.showsRequest(DEAREST);
      assert.match(
        await page.text('[data-note="miss"]'),
        /It came 5m 51s after the request before, and the cache lasts 5m/,
      );
    });

    it("goes to the next miss", async () => {
      await hand.jump(page, "Next miss");
      await page.showsRequest(FIRST_MISS);
      await hand.jump(page, "Dearest request");
      await page.showsRequest(DEAREST);
    });

    it("lists what changed since the request before", async () => {
      await hand.activate(page, page.button("Show what changed"));
      // Five cleared, one trimmed, and the reply and prompt that are new.
      await page.showsText(".entry-count", /^8 entries/);
      assert.equal(await page.frame.getByRole("option").filter({ hasText: "Hard-cleared" }).count(), 5);
    });

    it("says whether a text was still visible, and when and why it went", async () => {
      await hand.type(page, "search", CUT_TEXT);
      await page.showsText(".why", /could not read the match.*Soft-trimmed.*From request 18 soft-trimmed/s);
    });

    it("marks exactly which text was cut", async () => {
      assert.equal(await page.text(".pane del mark"), CUT_TEXT);
      assert.equal((await page.frame.locator(".pane pre del").textContent()).length, 5200);
    });

    it("says why another result was spared", async () => {
      await hand.type(page, "search", "export const");
      await page.showsText(".entry-count", /hold/);
      await hand.pickRow(page, /^read.*Intact/s);
      await page.showsText(".why", /Sent as stored: .*too short to trim/);
    });

    it("shows what fills the window, and what the compaction freed", async () => {
      await hand.openTab(page, "Window");
      await page.showsText('[role="tabpanel"]', /Tool results.*read.*exec/s);
      await hand.openTab(page, "Compactions");
      await page.showsText('[role="tabpanel"]', /Compaction 1 freed 8\.4k tokens/);
    });

    it("ranks what would save most", async () => {
      await hand.openTab(page, "Advice");
      await page.showsText(".advice-options", /Avoid cache misses: Idle.*cost \$0\.094 more/s);
    });

    it("previews another ttl and a denied tool", async () => {
      await hand.type(page, "set-ttl", "4m");
      await page.showsText(".effect", /Nothing would change/);
      await hand.activate(page, page.frame.getByRole("checkbox", { name: "exec" }));
      await page.showsText(".effect", /would cost about \$[\d.]+ more/);
    });

    it("copies the config", async () => {
      await hand.activate(page, page.button("Copy config"));
      await page.shows("the config", async () => /ttl: "4m".*deny: \["exec"\]/s.test(await vscode.clipboard()));
    });

    it("copies a report without message text or paths", async () => {
      await hand.activate(page, page.button("Copy report"));
      const report = await page.shows("the report", async () => /^#.*\$0\.\d\d/s.exec(await vscode.clipboard())?.input);
      assert.doesNotMatch(report, /label-service|printer|\/tmp\/|\/home\//);
    });

    it("keeps the request and the preview through a reload, and changes no byte", async () => {
      await Promise.all([vscode.page.waitForEvent("load"), vscode.runCommand("Developer: Reload Window")]);
      page = await InspectorPage.find(vscode);
      await page.showsRequest(DEAREST);
      assert.equal(await page.frame.locator("#set-ttl input").inputValue(), "4m");
      await page.showsText(".effect", /would cost about/);
      assert.ok(fs.readFileSync(transcript).equals(fs.readFileSync(SAMPLE.transcript)));
    });
  });
}
