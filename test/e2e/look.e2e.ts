import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode, THEMES } from "./support/vscode";

const ACTIVITY_BAR = 48;

for (const theme of Object.keys(THEMES)) {
  describe(`the page in the ${theme} theme`, () => {
    let vscode, page;

    before(async () => {
      vscode = await startVSCode({
        folder: path.dirname(SAMPLE.config),
        theme,
        associations: { "*.jsonl": "prunescope.inspector" },
      });
      await vscode.page.keyboard.press("Control+b");
      page = await InspectorPage.open(vscode, SAMPLE.transcript);
      await page.showsText(".summary", /No setting is worth changing/);
    });

    after(() => vscode?.stop());

    async function inEveryView(check) {
      const found = [];
      for (const name of await page.frame.getByRole("tab").allInnerTexts()) {
        await page.tab(name.replace(/\s*\d+$/, "")).click();
        await page.frame.locator('[role="tabpanel"] :is(p, .list-row)').first().waitFor();
        found.push(...(await check()));
      }
      await page.button("Release 2026.9.6").click();
      found.push(...(await check()));
      await page.button("Close").click();
      return [...new Set(found)];
    }

    it("has no accessibility violation, as it ran or in a preview", async () => {
      assert.deepEqual(await inEveryView(() => page.accessibilityViolations()), []);
      await page.type("tools-deny", "exec");
      await page.type("ttl", "soon");
      await page.showsText(".effect", /would cost/);
      assert.deepEqual(await page.accessibilityViolations(), []);
    });

    for (const width of [600, 1000, 1600]) {
      it(`clips nothing at ${width} px`, async () => {
        await vscode.page.setViewportSize({ width: width + ACTIVITY_BAR, height: 900 });
        await page.shows("the new width", async () => Math.abs((await page.frame.evaluate("innerWidth")) - width) < 5);
        await page.tab("Try settings").waitFor({ state: width < 880 ? "attached" : "detached" });
        assert.deepEqual(await inEveryView(() => page.overflowing()), []);
      });
    }
  });
}
