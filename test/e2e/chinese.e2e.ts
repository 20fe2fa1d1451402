import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "mocha";
import chinese from "../../l10n/bundle.l10n.zh-cn.json";
import { SAMPLE } from "../support/recordings";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const ACTIVITY_BAR = 48;

/** A language pack that translates nothing of VS Code itself, but makes its language Chinese. */
async function switchToChinese(vscode) {
  const words = join(vscode.profile, "main.i18n.json");
  writeFileSync(words, JSON.stringify({ contents: {} }));
  const pack = {
    hash: "empty",
    label: "中文",
    extensions: [{ extensionIdentifier: { id: "test.empty" }, version: "1.0.0" }],
    translations: { vscode: words },
  };
  writeFileSync(join(vscode.profile, "data/languagepacks.json"), JSON.stringify({ "zh-cn": pack }));
  writeFileSync(join(vscode.profile, "data/User/argv.json"), JSON.stringify({ locale: "zh-cn" }));
  await vscode.load();
}

describe("VS Code in Simplified Chinese", () => {
  let vscode, page;

  before(async () => {
    const folder = dirname(SAMPLE.config);
    vscode = await startVSCode({ folder });
    cpSync(folder, join(vscode.profile, "home/.openclaw"), { recursive: true });
    await switchToChinese(vscode);
  });
  after(() => vscode?.stop());

  it("has Chinese in the manifest, the host, the worker and the page", async () => {
    await vscode.page.locator(".activitybar").getByRole("tab", { name: "Prunescope" }).click();
    await vscode.page.getByRole("treeitem", { name: /花费了 \$/ }).waitFor();
    await vscode.page.keyboard.press("Control+b");
    await vscode.runCommand("Prunescope: 打开示例会话");
    page = await InspectorPage.find(vscode);
    await page.showsText(".summary", /修剪了吗？.*修剪了 \d+ 次.*没有值得更改的设置/s);
    await page.type("ttl", "soon");
    await page.frame.getByText("必须是时长").first().waitFor();
    await page.type("ttl", "10m");
    await page.type("tools-deny", "exec");
    await page.showsText(".effect", /将多花约/);
    // The request after the longest pause, whose gauges have the most text.
    await page.button("最贵的请求").click();
  });

  for (const width of [1000, 600]) {
    it(`clips nothing at ${width} px`, async () => {
      await vscode.page.setViewportSize({ width: width + ACTIVITY_BAR, height: 900 });
      await page.shows("the new width", async () => {
        // A window that was reloaded can miss its first change of size.
        await vscode.page.evaluate('dispatchEvent(new Event("resize"))');
        return Math.abs((await page.frame.evaluate("innerWidth")) - width) < 5;
      });
      await page.tab(chinese["Try settings"]).waitFor({ state: width < 880 ? "attached" : "detached" });
      for (const tab of await page.frame.getByRole("tab").all()) {
        await tab.click();
        await page.frame.locator('[role="tabpanel"] :is(p, .list-row)').first().waitFor();
        assert.deepEqual(await page.overflowing(), []);
      }
    });
  }
});
