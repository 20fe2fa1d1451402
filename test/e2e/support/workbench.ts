import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";

const START_MS = 120_000;

/** What a user does in VS Code's window. */
export class Workbench {
  page: Page;
  folder: string;
  /** Holds the installed extension and the logs until `stop()`. */
  profile: string;
  timeout: number;
  stop: () => Promise<void>;
  /** From the workbench and every webview, CSP violations included. */
  errors: string[] = [];

  constructor(parts) {
    Object.assign(this, parts);
    this.page.on("pageerror", (error) => this.errors.push(error.message));
    this.page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /** Without an address, reloads the window. */
  async load(address = this.page.url()) {
    await this.page.goto(address, { timeout: START_MS });
    // A file that is opened before custom editors are registered shows as text.
    const ready = () => performance.getEntriesByName("code/didLoadExtensions").length > 0;
    await this.page.waitForFunction(ready, null, { timeout: START_MS });
  }

  /** Returns the probe's first truthy value. */
  async until(what, probe) {
    for (const deadline = Date.now() + this.timeout; Date.now() < deadline; await sleep(25)) {
      const value = await probe();
      if (value) return value;
    }
    throw new Error(`Timed out waiting for ${what}.`);
  }

  /** Clicks a row of the quick pick that is open. */
  choose(label, timeout = this.timeout) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click({ timeout });
  }

  /** Answers an open or save dialog. */
  async enterPath(file) {
    const widget = this.page.locator(".quick-input-widget");
    await widget.locator(".monaco-list-row", { hasText: ".." }).first().waitFor();
    await this.until("the dialog to take the path", async () => {
      await widget.locator("input[type=text]").fill(file);
      // The dialog rewrites its field while it lists a folder.
      await sleep(500);
      return (await widget.locator("input[type=text]").inputValue()).replace(/\/$/, "") === file;
    });
    // It also ignores Enter until then.
    await this.until("the dialog to accept the path", async () => {
      await this.page.keyboard.press("Enter");
      await sleep(500);
      return !(await widget.isVisible()) || widget.getByText("already exists").first().isVisible();
    });
  }

  /** Opens a file, absolute or relative to the folder, in the editor that is associated with it. */
  openFile(file) {
    return this.quickOpen(path.resolve(this.folder, file), path.basename(file));
  }

  runCommand(title) {
    return this.quickOpen(`>${title}`, title);
  }

  /** Opens a file in the inspector through the palette's file picker, after closing all editors. */
  async inspect(file, selector = "[data-request]") {
    await this.closeEditors();
    await this.runCommand("Prunescope: Inspect Session");
    await this.enterPath(path.resolve(this.folder, file));
    return this.webview(selector);
  }

  async closeEditors() {
    await this.runCommand("View: Close All Editors");
    await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
  }

  notification(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  statusMessage(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  async clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The frame of the first visible webview that holds `selector`. */
  webview(selector = "#root > *") {
    return this.until(`a webview with "${selector}"`, async () => {
      for (const frame of this.page.frames()) {
        const outer = frame.parentFrame();
        if (outer?.parentFrame() !== this.page.mainFrame()) continue;
        try {
          if ((await (await frame.frameElement()).getAttribute("id")) !== "active-frame") continue;
          if ((await (await outer.frameElement()).isVisible()) && (await frame.locator(selector).count())) return frame;
        } catch (error) {
          // VS Code swaps frames while a webview loads.
          if (!frame.isDetached() && !/context was destroyed|detached/.test(error.message)) throw error;
        }
      }
    });
  }

  /** Types again until the row is offered, since commands and files are indexed in the background. */
  private quickOpen(query, label) {
    return this.until(`"${label}" in Quick Open`, async () => {
      try {
        await this.page.locator(".command-center-center").click({ timeout: 3000 });
        await this.page.locator(".quick-input-widget input[type=text]").fill(query, { timeout: 3000 });
        await this.choose(label, 3000);
        return true;
      } catch {
        await this.page.keyboard.press("Escape");
        return false;
      }
    });
  }
}
