import fs from "node:fs";
import { createRequire } from "node:module";
import type { Frame } from "playwright-core";
import type { Workbench } from "./workbench";

const MOST_TAB_STOPS = 80;

/** What a user sees and does in the inspector. */
export class InspectorPage {
  constructor(
    readonly vscode: Workbench,
    readonly frame: Frame,
  ) {}

  static async open(vscode, file) {
    await vscode.closeEditors();
    await vscode.openFile(file);
    return InspectorPage.find(vscode);
  }

  static async find(vscode) {
    return new InspectorPage(vscode, await vscode.webview("[data-request]"));
  }

  button(name) {
    return this.frame.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.frame.getByRole("tab", { name });
  }

  text(selector) {
    return this.frame.locator(selector).first().innerText();
  }

  async request() {
    return Number(await this.frame.locator("[data-request]").getAttribute("data-request"));
  }

  async gauge(name) {
    return Number(await this.frame.getByRole("meter", { name, exact: true }).getAttribute("aria-valuenow"));
  }

  async lane(name) {
    return Number(await this.text(`[data-lane="${name}"] .count`));
  }

  /** How many results are soft-trimmed and hard-cleared. */
  async pruned() {
    return [await this.lane("soft-trimmed"), await this.lane("hard-cleared")];
  }

  type(setting, text) {
    return this.frame.locator(`#set-${setting} input`).fill(text);
  }

  async choose(dropdown, value) {
    await this.frame.locator(dropdown).click();
    await this.frame.locator(`${dropdown} vscode-option`, { hasText: value }).click();
  }

  /** Presses a key with the timeline focused. */
  press(key) {
    return this.frame.getByRole("slider").press(key);
  }

  /** Presses Tab until an element has the focus. */
  async tabTo(locator, key = "Tab") {
    await locator.waitFor();
    for (let stop = 0; stop < MOST_TAB_STOPS; stop++) {
      if (await locator.evaluate((element) => element.matches(":focus-within"))) return;
      await this.vscode.page.keyboard.press(key);
    }
    throw new Error(`${locator} cannot be reached with ${key}.`);
  }

  shows(what, probe) {
    return this.vscode.until(what, probe);
  }

  showsRequest(number) {
    return this.shows(`request ${number}`, async () => (await this.request()) === number);
  }

  showsPruned(counts) {
    return this.shows(`${counts} trimmed and cleared`, async () => String(await this.pruned()) === String(counts));
  }

  showsText(selector, pattern) {
    return this.shows(`${pattern} in ${selector}`, async () => pattern.test(await this.text(selector)));
  }

  async accessibilityViolations() {
    await this.frame.evaluate(fs.readFileSync(createRequire(__filename).resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await this.frame.evaluate("axe.run()");
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, any }) => `${id}: ${target} ${any[0]?.message ?? ""}`),
    );
  }

  /** Elements that stick out sideways, and labels that their box cuts short. */
  overflowing() {
    return this.frame
      .evaluate(`[...document.querySelectorAll("html, main, .header, .settings-fields, .sheet, .gauge strong, .caption, .lane-label .term-label")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => (element.className || element.tagName) + ": " + element.textContent.slice(0, 40))`);
  }
}
