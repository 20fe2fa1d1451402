// The questions that an operator brings, each answered within its budget of clicks, and again by keyboard alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { Feed } from "./support/feed";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const MOST_EXPENSIVE = 26;
const FIRST_MISS = 8;
/** It lies in the middle of a result that the first round trims. */
const CUT_TEXT = "count refund #7894";

const SHORTCUTS = {
  "Worst miss": "d",
  "Next cache miss": "m",
  "Next request": "ArrowRight",
  Search: "/",
  "What if…": "s",
};

/** Each hand does the same things in its own way. `open` and `type` cost a pointer one click each. */
function pointer(vscode) {
  return {
    async openSession() {
      await vscode.page.locator('.activitybar .action-label[aria-label^="Prunescope"]').click();
      await vscode.page.locator(".pane-body .monaco-list-row", { hasText: "$0.38" }).last().click();
    },
    jump: (page, name) => page.button(name).click(),
    chooseAction: (page, name) => page.chooseAction(name),
    scrollUp: async (page) => {
      await page.frame.getByRole("feed").hover();
      await vscode.page.mouse.wheel(0, -300);
    },
    activate: (_, locator) => locator.click(),
    openTab: (page, name) => page.tab(name).click(),
    type: (page, id, text) => page.frame.locator(`#${id} input`).fill(text),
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
  async function reach(page, locator) {
    const isInRows = await locator.evaluate((element) => element.matches(".feed *"));
    if (!isInRows && (await page.frame.locator(".feed :focus").count())) await keys.press("Escape");
    await page.tabTo(locator, (await isAbove(locator)) ? "Shift+Tab" : "Tab");
  }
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
    jump: (_, name) => keys.press(SHORTCUTS[name]),
    async chooseAction(page, name) {
      await this.activate(page, page.button("More actions"));
      await page.shows(name, async () => {
        await keys.press("ArrowDown");
        return page.frame.locator('[role="menuitem"]:focus', { hasText: name }).count();
      });
      await keys.press("Enter");
    },
    async scrollUp(page) {
      await reach(page, page.frame.getByRole("feed"));
      await keys.press("PageUp");
    },
    async activate(page, locator) {
      await reach(page, locator);
      await keys.press("Space");
      // A control that goes away when it is used must hand the focus on.
      await page.shows(`the focus after ${locator}`, () =>
        page.frame.evaluate("document.activeElement !== document.body"),
      );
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
  };
}

for (const handOf of [pointer, keyboard]) {
  describe(`the walk-through, by ${handOf.name}`, function () {
    this.bail(true);
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "prunescope-"));
    const state = path.join(folder, "state");
    const transcript = path.join(state, "agents/main/sessions/sample.jsonl");
    let vscode, hand, page, feed;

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
      feed = new Feed(page);
      assert.match(await page.text(".identity"), /\bmain\b/);
    });

    it("says at once whether pruning ran, what it cost and what to do", async () => {
      await page.showsText(
        ".summary",
        /Pruning ran twice.*cost \$0\.38.*Cache misses took \$0\.12.*Nothing to change/s,
      );
      assert.equal(await page.frame.locator(".summary").getByTitle("$0.12 (31%) went on 4 cache misses").count(), 1);
    });

    it("shows the most expensive request, and why it missed", async () => {
      await hand.jump(page, "Worst miss");
      await page.showsRequest(MOST_EXPENSIVE);
      await page.showsText('[data-note="miss"]', /It came 5m 51s after the request before, and the cache lasts 5m/);
    });

    it("goes to the next miss", async () => {
      await hand.jump(page, "Next cache miss");
      await page.showsRequest(FIRST_MISS);
      await hand.jump(page, "Worst miss");
      await page.showsRequest(MOST_EXPENSIVE);
    });

    it("gives the parts of the request's cost", async () => {
      await hand.activate(page, page.frame.locator(".request-line .more"));
      await page.showsText(".request-details", /Cache write: 14k tokens, \$0\.05/);
      await hand.activate(page, page.frame.locator(".request-line .more"));
    });

    it("scrolls away from the request, steps, and returns to it", async () => {
      const pointer = page.frame.locator(".line-pointer");
      await page.shows("the line to leave", async () => {
        await hand.scrollUp(page);
        await feed.settle();
        return pointer.count();
      });
      await hand.jump(page, "Next request");
      await page.showsText(".line-pointer", /^\s*Request 27 saw/);
      await hand.activate(page, pointer);
      await feed.showsLine(MOST_EXPENSIVE + 1);
      await hand.jump(page, "Worst miss");
      await feed.showsLine(MOST_EXPENSIVE);
    });

    it("lists what changed since the request before", async () => {
      await hand.activate(page, page.button("Show what changed"));
      await hand.activate(page, page.button("At this request 6"));
      await feed.showsFates({ "hard-cleared": 5, "soft-trimmed": 1 });
      await hand.activate(page, page.frame.getByRole("checkbox", { name: "Only what changed" }));
      await page.frame.locator('[data-role="user"]').first().waitFor();
    });

    it("says whether a text was still visible, and when and why it went", async () => {
      await hand.jump(page, "Search");
      await hand.type(page, "search", CUT_TEXT);
      await page.showsText(".filters", /^1 entry holds/);
      await page.showsText(".feed .row", /Soft-trimmed.*count refund #7894.*could not read this/s);
      await hand.activate(page, page.button("Show in the conversation"));
      await page.showsText(".why", /Soft-trimmed: it was longer.*From request 18 soft-trimmed/s);
    });

    it("marks exactly which text was cut", async () => {
      assert.equal(await page.text(".cut del mark"), CUT_TEXT);
      await feed.shows(page.frame.locator(".cut del mark"));
      await hand.activate(page, page.frame.locator(".cut .skipped button").first());
      await page.shows("all of it", async () => (await page.frame.locator(".cut del").textContent()).length === 5200);
    });

    it("says why another result was spared", async () => {
      await hand.activate(page, page.button("Back to the hits"));
      await hand.type(page, "search", "export const");
      await page.showsText(".match mark", /^export const$/);
      await hand.activate(page, page.frame.locator('[data-fate="intact"] .fold', { hasText: "read" }).first());
      await page.showsText('[data-fate="intact"] .why', /too short to trim/);
      await hand.activate(page, page.button("Close the search"));
    });

    it("shows what fills the window, and what the compaction freed", async () => {
      await hand.openTab(page, "What fills the window");
      await page.showsText('[role="tabpanel"]', /Tool results.*read.*exec/s);
      await hand.openTab(page, "Compactions");
      await page.showsText('[role="tabpanel"]', /Compaction 1.*freed 8\.4k tokens/s);
    });

    it("leads from an identifier that the summary lost to where it stood", async () => {
      await hand.activate(page, page.button("Its summary, and what that lost"));
      await hand.activate(page, page.frame.getByText("What the summary lost"));
      const lost = page.frame.locator(".lost button").first();
      const identifier = await lost.innerText();
      await hand.activate(page, lost);
      const mark = page.frame.locator('[data-fate="summarised"] mark').first();
      assert.equal(await mark.innerText(), identifier);
      await feed.shows(mark);
    });

    it("ranks what would save most", async () => {
      await hand.openTab(page, "Advice");
      await page.showsText(
        ".advice-options",
        /^\$0\.094\s+Avoid cache misses: Cache expired in a pause Preview · Request 26/,
      );
    });

    it("previews another ttl and a denied tool", async () => {
      await hand.jump(page, "What if…");
      await hand.type(page, "set-ttl", "4m");
      await page.showsText(".effect", /Nothing would change/);
      await hand.activate(page, page.frame.getByRole("checkbox", { name: "exec" }));
      await page.showsText(".effect", /would cost about \$[\d.]+ more/);
    });

    it("leads from the effect to the entries that differ", async () => {
      await hand.activate(page, page.button("Show the entries"));
      await feed.showsFates({ intact: 6 });
      assert.match(await page.row("printers.log").innerText(), /as it ran: soft-trimmed\s+Protected/);
    });

    it("copies the config", async () => {
      await hand.activate(page, page.button("Copy config"));
      await page.shows("the config", async () => /ttl: "4m".*deny: \["exec"\]/s.test(await vscode.clipboard()));
    });

    it("copies a report without message text or paths", async () => {
      await hand.chooseAction(page, "Copy report");
      const report = await page.shows("the report", async () => /^#.*\$0\.\d\d/s.exec(await vscode.clipboard())?.input);
      assert.doesNotMatch(report, /label-service|printer|\/tmp\/|\/home\//);
    });

    it("keeps the request and the preview through a reload, and changes no byte", async () => {
      await Promise.all([vscode.page.waitForEvent("load"), vscode.runCommand("Developer: Reload Window")]);
      page = await InspectorPage.find(vscode);
      await page.showsRequest(MOST_EXPENSIVE);
      assert.equal(await page.frame.locator("#set-ttl input").inputValue(), "4m");
      await page.showsText(".effect", /would cost about/);
      assert.ok(fs.readFileSync(transcript).equals(fs.readFileSync(SAMPLE.transcript)));
    });
  });
}
