import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { copyForPeers, peerCommand } from "../support/peers";
import { race, scratch } from "../support/processes";
import { median } from "../support/rows";
import { repeat } from "./editor";

const PAINTED = `new Promise((resolve) => requestAnimationFrame(() => setTimeout(() =>
  resolve([performance.now(), document.querySelector("#messages").children.length]))))`;

/** The time that pi takes to export a session, plus that until its page shows the messages. */
export async function timePi(browser: Browser, file: string): Promise<number> {
  const html = path.join(scratch("pi"), "session.html");
  const [exported] = race(3, peerCommand("pi", ["--export", copyForPeers(file).copy, html]));
  const shown = await repeat(3, 0, async () => {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(html).href);
    const [time, messages] = await page.evaluate<number[]>(PAINTED);
    await page.close();
    if (messages === 0) throw new Error("pi's page shows no messages.");
    return time;
  });
  return exported + median(shown);
}
