// The overview's page in real VS Code, on the 1,000 sessions that the editor's state folder has.
import type { Frame } from "playwright-core";
import { atMost, figure, median, ms, type Part, type Row } from "../support/rows";
import { Editor, repeat, settle } from "../view/editor";

const PATIENCE_MS = 300_000;

/** From the click on the command until the costs show, and until the advice does. */
async function open({ vscode }: Editor): Promise<{ frame: Frame; costs: number; whole: number }> {
  await vscode.closeEditors();
  await settle();
  await vscode.page.evaluate(`bench.onInput("pointerup")`);
  await vscode.runCommand("Prunescope: Open Overview");
  const inputAt = await vscode.page.evaluate<number>("bench.inputAt");
  const frame = await vscode.webview(".overview");
  const shownAt = async (selector: string): Promise<number> => {
    const at = await frame.evaluate<number>(`new Promise((resolve, reject) => {
      const look = () => (document.querySelector("${selector}") ? resolve(Date.now()) : requestAnimationFrame(look));
      setTimeout(() => reject(new Error("The page never showed ${selector}.")), ${PATIENCE_MS});
      look();
    })`);
    return at - inputAt;
  };
  return { frame, costs: await shownAt(".answers"), whole: await shownAt("#advice") };
}

/** From a click on an element to the end of the frame in which the chart has changed. */
const timeClick = (frame: Frame, selector: string): Promise<number> =>
  frame.evaluate(`new Promise((resolve) => {
    const started = performance.now();
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    });
    observer.observe(document.querySelector(".cost-chart"), { subtree: true, childList: true, attributes: true });
    [...document.querySelectorAll('${selector}')].at(-1).click();
  })`);

async function* measure(editor: Editor): AsyncGenerator<Row> {
  const work = "Overview page, 1,000 sessions";
  const first = await open(editor);
  yield figure(`${work}: first, costs`, ms(first.costs));
  yield figure(`${work}: first, with causes and advice`, ms(first.whole));
  const later = await repeat(3, 0, () => open(editor));
  yield figure(`${work}: from the cache`, ms(median(later.map(({ whole }) => whole))));
  const { frame } = later.at(-1)!;
  const groupings = await repeat(9, 200, () => timeClick(frame, '[role="tab"][aria-selected="false"]'));
  yield atMost(`${work}: another grouping`, median(groupings), 33, "ms");
  const periods = await repeat(9, 500, async (round) => {
    await frame.locator("#period").click();
    if (round % 2 === 1) return timeClick(frame, '.menu [role="group"]:first-child button');
    await frame.getByRole("menuitemradio", { name: "Choose dates" }).click();
    await frame.getByLabel("First day").fill("2026-09-01");
    return timeClick(frame, ".choices vscode-button");
  });
  yield atMost(`${work}: another period`, median(periods), 33, "ms");
  yield atMost(`${work}: the host's longest stall`, Math.max(...editor.host("stall")), 50, "ms");
}

export const OVERVIEW_PAGE_PART: Part = {
  name: "view/overview",
  async *measure({ seed }) {
    const editor = await Editor.start(seed, {});
    try {
      yield* measure(editor);
    } finally {
      await editor.vscode.stop();
    }
  },
};
