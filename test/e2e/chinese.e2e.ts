import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "mocha";
import chinese from "../../l10n/bundle.l10n.zh-cn.json";
import { SAMPLE } from "../support/recordings";
import { inEveryView } from "./support/every-view";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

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
    await page.showsText(".summary", /修剪了.*花费了 \$/s);
    await page.frame.locator(".summary").getByText(chinese["Nothing to change."]).waitFor();
    await page.type("ttl", "soon");
    await page.frame.getByText("必须是时长").first().waitFor();
    await page.type("ttl", "4m");
    await page.untick("exec");
    await page.showsText(".effect", /将多花约/);
    // The request after the longest pause, whose gauges have the most text.
    await page.chooseAction(chinese["Go to the most expensive request"]);
  });

  for (const width of [1100, 600]) {
    it(`clips nothing at ${width} px`, async () => {
      await page.resize(width);
      assert.deepEqual(await inEveryView(page, () => page.overflowing()), []);
    });
  }
});
