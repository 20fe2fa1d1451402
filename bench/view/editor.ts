// Real VS Code with the packaged extension, and the means to time what it shows.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "playwright-core";
import { startVSCode } from "../../test/e2e/support/vscode";
import type { Workbench } from "../../test/e2e/support/workbench";
import { generateStateFolder } from "../generate";
import { scratch } from "../support/processes";

/** From the input to the end of the frame that shows its result. `idle` of that was spent waiting for the frame. */
export interface Latency {
  time: number;
  idle: number;
}

type HostLine = Partial<Record<"activation" | "stall" | "megabytes", number>>;

const IN_PAGE = fs.readFileSync(path.join(__dirname, "in-page.js"), "utf8");
const SETTLE_MS = 1500;
const PATIENCE_MS = 30_000;

export const settle = (): Promise<void> => sleep(SETTLE_MS);

export class Editor {
  private constructor(
    readonly vscode: Workbench,
    private readonly dist: string,
  ) {}

  /** Starts it with copies of some files in its workspace. */
  static async start(seed: number, files: Record<string, string>): Promise<Editor> {
    fs.rmSync(scratch("workspace"), { recursive: true });
    const folder = scratch("workspace");
    for (const [name, source] of Object.entries(files)) fs.copyFileSync(source, path.join(folder, name));
    const vscode = await startVSCode({
      folder,
      associations: { "*.jsonl": "prunescope.inspector" },
      env: { OPENCLAW_STATE_DIR: await generateStateFolder(1000, seed) },
    });
    const extensions = path.join(vscode.profile, "extensions");
    const dist = path.join(
      extensions,
      fs.readdirSync(extensions).find((name) => name.includes("prunescope"))!,
      "dist",
    );
    fs.renameSync(path.join(dist, "extension.js"), path.join(dist, "product.js"));
    fs.copyFileSync(path.join(__dirname, "host-probe.cjs"), path.join(dist, "extension.js"));
    await vscode.page.addInitScript(IN_PAGE);
    await vscode.page.evaluate(IN_PAGE);
    await settle();
    return new Editor(vscode, dist);
  }

  /** Clicks a file in the Explorer, and times that until the timeline, a request and its entries are painted. */
  async open(name: string): Promise<{ frame: Frame; time: number; firstPaint: number }> {
    const { page } = this.vscode;
    await this.vscode.closeEditors();
    await settle();
    await page.evaluate(`bench.onInput("pointerup")`);
    await page.locator(".explorer-folders-view .monaco-list-row", { hasText: name }).click();
    // Looking for the frame takes processor time from it.
    await settle();
    const frame = await this.vscode.webview("[data-request]");
    const usableAt = await this.vscode.until("a usable view", () => frame.evaluate("bench.usableAt"));
    await settle();
    const inputAt = await page.evaluate<number>("bench.inputAt");
    const glimpsedAt = await frame.evaluate<number>("bench.glimpsedAt");
    return { frame, time: usableAt - inputAt, firstPaint: (glimpsedAt || usableAt) - inputAt };
  }

  /** What host-probe.cjs has logged of one figure. */
  host(figure: keyof HostLine): number[] {
    const lines = fs.readFileSync(path.join(this.dist, "probe.jsonl"), "utf8").split("\n").slice(0, -1);
    return lines.map((line): HostLine => JSON.parse(line)).flatMap((line) => line[figure] ?? []);
  }
}

/** `reading` names a result in in-page.js. The time runs from the last of `count` events of a type, or from `act`. */
export async function timeTo(
  frame: Frame,
  reading: string,
  type: string | null,
  act: () => unknown,
  count = 1,
): Promise<Latency> {
  await frame.evaluate(`bench.expect(...${JSON.stringify([reading, type, count])})`);
  const actedAt = Date.now();
  await act();
  const result = await Promise.race([
    frame.evaluate<{ at: number; idle: number; inputAt: number }>(`bench.results.${reading}`),
    sleep(PATIENCE_MS, null, { ref: false }),
  ]);
  if (!result) throw new Error(`The page showed no result for "${reading}".`);
  return { time: result.at - (type ? result.inputAt : actedAt), idle: result.idle };
}

export async function repeat<Result>(
  times: number,
  pauseMs: number,
  once: (round: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < times) {
    results.push(await once(results.length));
    await sleep(pauseMs);
  }
  return results;
}
