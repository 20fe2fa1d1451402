import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { SAMPLE } from "../support/recordings";
import { inEveryView } from "./support/every-view";
import { InspectorPage, THEME_NAMES } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const WIDTHS = [600, 1100, 1600];

describe("the page's look", () => {
  let vscode, page: InspectorPage;

  before(async () => {
    vscode = await startVSCode({
      folder: path.dirname(SAMPLE.config),
      associations: { "*.jsonl": "prunescope.inspector" },
    });
    await vscode.page.keyboard.press("Control+b");
    page = await InspectorPage.open(vscode, SAMPLE.transcript);
    await page.showsText(".summary", /Nothing to change/);
  });
  after(() => vscode?.stop());

  async function clippedAtAnyWidth(last) {
    const found = [];
    for (const width of [...WIDTHS.filter((other) => other !== last), last]) {
      await page.resize(width);
      found.push(...(await page.overflowing()).map((element) => `${width} px: ${element}`));
    }
    return found;
  }

  it("keeps the gauges and the tabs to one row each at 600 px", async () => {
    await page.resize(600);
    await page.tab(/Findings \d/).waitFor();
    for (const row of [".gauges", ".tab-bar"])
      assert.ok((await page.frame.locator(row).boundingBox()).height < 35, row);
  });

  // axe-core is slow, so each theme has it at one width, and each width in some theme.
  for (const [i, theme] of THEME_NAMES.entries()) {
    it(`clips nothing and has no accessibility violation in ${theme}`, async () => {
      const width = WIDTHS[i % WIDTHS.length];
      await page.useTheme(theme);
      await page.resize(width);
      assert.deepEqual(await page.accessibilityViolations(), []);
      await page.untick("exec");
      await page.type("ttl", "soon");
      await page.showsText(".effect", /would cost/);
      const check = async () => [...(await page.accessibilityViolations()), ...(await clippedAtAnyWidth(width))];
      assert.deepEqual(await inEveryView(page, check), []);
      await page.button("Back to as it ran").click();
      await page.button("Close the settings").click();
    });
  }
});
