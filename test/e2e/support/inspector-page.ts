import fs from "node:fs";
import { createRequire } from "node:module";
import type { Frame } from "playwright-core";
import type { Workbench } from "./workbench";

export const THEME_NAMES = ["Dark Modern", "Light Modern", "Dark High Contrast", "Light High Contrast"];
const MOST_TAB_STOPS = 200;
const ACTIVITY_BAR = 48;
const MUST_FIT = [
  "html, main, .header, .popover, .summary, .lane-label .term-label, .stepper, .gauge-head, .tab-bar, .sheet",
  ".effect, .settings-fields, .filters, .feed, .said, .subject, .request-line, .entry-detail, .line-pointer",
];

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

  /** The timeline has a lane only for a state that occurs. */
  async lane(name) {
    const { count } = await this.frame
      .locator(".timeline:has(.chart)")
      .evaluate(
        (timeline, name) => ({ count: timeline.querySelector(`[data-lane="${name}"] .count`)?.textContent ?? 0 }),
        name,
      );
    return Number(count);
  }

  /** How many results are soft-trimmed and hard-cleared. */
  async pruned() {
    return [await this.lane("soft-trimmed"), await this.lane("hard-cleared")];
  }

  async openSettings() {
    if (!(await this.frame.locator("#settings").count())) await this.frame.locator("#what-if").click();
  }

  /** Opens a folded group of the settings. */
  async unfold(title) {
    await this.openSettings();
    await this.frame.locator("#settings summary", { hasText: title }).click();
  }

  async type(setting, text) {
    await this.openSettings();
    const input = this.frame.locator(`#set-${setting} input`);
    // The toolkit puts a new field's value into it a frame late.
    await this.shows(`${setting}'s value`, () => input.evaluate((it) => it.value === it.getRootNode().host.value));
    await input.fill(text);
  }

  async untick(name) {
    await this.openSettings();
    await this.frame.locator("#settings").getByRole("checkbox", { name, exact: true }).click();
  }

  /** Opens or closes the panel that corrects what ran. */
  toggleConditions() {
    return this.frame.locator("#conditions").click();
  }

  async chooseAction(name) {
    await this.frame.locator("#more-actions").click();
    await this.frame.getByRole("menuitem", { name }).click();
  }

  async search(text) {
    if (!(await this.frame.locator("#search").count())) await this.frame.locator("#find").click();
    await this.frame.locator("#search input").fill(text);
  }

  /** The conversation's first drawn row that holds a text. */
  row(text) {
    return this.frame.locator(".feed .row", { hasText: text }).first();
  }

  async useTheme(theme) {
    await this.vscode.runCommand("Preferences: Color Theme");
    await this.vscode.page.getByPlaceholder(/Select Color Theme/).fill(theme);
    await this.vscode.choose(theme);
    await this.frame.locator(`[data-vscode-theme-name="${theme}"]`).waitFor();
  }

  /** Gives the page a width, with the side bar hidden. */
  async resize(width) {
    await this.vscode.page.setViewportSize({ width: width + ACTIVITY_BAR, height: 900 });
    await this.shows("the new width", async () => {
      // A window that was reloaded can miss its first change of size.
      await this.vscode.page.evaluate('dispatchEvent(new Event("resize"))');
      return Math.abs((await this.frame.evaluate("innerWidth")) - width) < 5;
    });
    // The overview has no timeline.
    await this.shows("the timeline to take it", () =>
      this.frame
        .locator(".timeline")
        .evaluateAll((all) => all.every((it) => (it.querySelector("canvas")?.clientWidth ?? 0) === it.clientWidth)),
    );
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
    if (!(await this.frame.evaluate('"axe" in window')))
      await this.frame.evaluate(fs.readFileSync(createRequire(__filename).resolve("axe-core/axe.min.js"), "utf8"));
    const violations = await this.frame.evaluate(
      'axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations)',
    );
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, any }) => `${id}: ${target} ${any[0]?.message ?? ""}`),
    );
  }

  /** Elements that stick out sideways, and labels that their box cuts short. */
  overflowing() {
    return this.frame.evaluate(`[...document.querySelectorAll("${MUST_FIT}")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => (element.className || element.tagName) + ": " + element.textContent.slice(0, 40))`);
  }
}
