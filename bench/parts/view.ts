// The inspector and the Sessions view in real VS Code. Each part starts its own.
import fs from "node:fs";
import path from "node:path";
import { generateTranscript } from "../generate";
import { typical } from "../support/inputs";
import { labelOf } from "../support/peers";
import { floor, race } from "../support/processes";
import { atMost, figure, median, ms, number, within, type Part, type Row } from "../support/rows";
import { Editor, repeat, settle, timeTo } from "../view/editor";
import { pointing, previews, search, steps } from "../view/interactions";
import { timePi } from "../view/pi-page";

const NAME = "session.jsonl";
const APPENDED_TURNS = 5;

function inEditor(
  name: string,
  input: (seed: number) => Promise<string>,
  rows: (editor: Editor, file: string) => AsyncGenerator<Row>,
): Part {
  return {
    name: `view/${name}`,
    async *measure({ seed }) {
      const editor = await Editor.start(seed, { [NAME]: await input(seed) });
      try {
        yield* rows(editor, path.join(editor.vscode.folder, NAME));
      } finally {
        await editor.vscode.stop();
      }
    },
  };
}

async function* small(editor: Editor, file: string): AsyncGenerator<Row> {
  const [first, ...later] = await repeat(6, 0, () => editor.open(NAME));
  const time = median(later.map(({ time }) => time));
  const { frame } = later.at(-1)!;
  yield atMost("Extension host: activation", editor.host("activation")[0], 50, "ms");
  yield atMost("View: open, 1 MB, first in a window", first.time, 1000, "ms");
  yield atMost("View: open, 1 MB", time, 1000, "ms");
  yield steps(frame, "1 MB");
  yield* previews(frame, "1 MB", 50);
  const pi = await timePi(editor.vscode.page.context().browser()!, file);
  yield within(`View: open, 1 MB, beside the export and page of ${labelOf("pi")}`, time, 1 / 5, "peer", pi);
}

async function* manyEntries(editor: Editor): AsyncGenerator<Row> {
  const { frame } = await editor.open(NAME);
  yield steps(frame, "100,000 entries");
  yield* previews(frame, "100,000 entries", 100);
  yield* pointing(frame, "100,000 entries");
}

async function* large(editor: Editor, file: string): AsyncGenerator<Row> {
  const [least] = race(5, floor(file));
  const turns = cutLastTurns(file);
  const opened = await repeat(3, 0, () => editor.open(NAME));
  const { frame } = opened.at(-1)!;
  yield atMost("View: open, 100 MB", median(opened.map(({ time }) => time)), least + 1000, "ms", `floor ${ms(least)}`);
  const firstPaint = median(opened.map(({ firstPaint }) => firstPaint));
  yield atMost("View: open, 100 MB: its last messages", firstPaint, 300, "ms");
  const { first, all } = await search(frame);
  yield within("View: search, 100 MB", all, 1.5, "floor", least);
  yield figure("View: search, 100 MB: first hit", ms(first));
  const appended = await repeat(turns.length, 1500, (turn) =>
    timeTo(frame, "growth", null, () => fs.appendFileSync(file, turns[turn])),
  );
  yield atMost("View: a turn appended to 100 MB", median(appended.map(({ time }) => time)), 500, "ms");
  yield atMost("Extension host: longest stall in all that", Math.max(...editor.host("stall")), 50, "ms");
}

async function* memory(editor: Editor): AsyncGenerator<Row> {
  await editor.open(NAME);
  await editor.vscode.closeEditors();
  await repeat(2, 0, settle);
  const samples = editor.host("megabytes");
  const peak = Math.max(...samples) - samples[0];
  const kept = samples.at(-1)! - samples[0];
  yield atMost("Extension host: memory added by opening 100 MB", peak, 200, "MB");
  yield atMost("Extension host: memory kept after closing it", (100 * kept) / peak, 20, "%", `${number(kept)} MB`);
}

async function* sessions(editor: Editor): AsyncGenerator<Row> {
  const { page } = editor.vscode;
  const icon = page.locator('.activitybar .action-label[aria-label^="Prunescope"]');
  const { time } = await timeTo(page.mainFrame(), "sessions", "pointerup", () => icon.click());
  yield atMost("View: list 1,000 sessions, with activation", time, 1000, "ms");
  await page.locator(".sidebar .monaco-list-row", { hasText: "$" }).first().waitFor({ timeout: 120_000 });
  await editor.vscode.runCommand("Prunescope: Sort Sessions…");
  await editor.vscode.choose(/^Cost/);
  await editor.vscode.runCommand("Prunescope: Find Session…");
  await page.getByPlaceholder("Find a session").pressSequentially("no such title");
  await settle();
  yield atMost("Extension host: longest stall in listing and finding", Math.max(...editor.host("stall")), 50, "ms");
}

/** Takes some whole turns, and the unfinished one after them, off the end of a file. */
function cutLastTurns(file: string): Buffer[] {
  const bytes = fs.readFileSync(file);
  const starts = [bytes.length];
  while (starts.length < APPENDED_TURNS + 2) {
    starts.unshift(bytes.lastIndexOf("\n", bytes.lastIndexOf('"role":"user"', starts[0])) + 1);
  }
  fs.truncateSync(file, starts[0]);
  return starts.slice(0, APPENDED_TURNS).map((start, turn) => bytes.subarray(start, starts[turn + 1]));
}

export const VIEW_PARTS = [
  inEditor("1mb", (seed) => typical(1, seed), small),
  inEditor("entries", (seed) => generateTranscript("typical", { entries: 100_000 }, seed), manyEntries),
  inEditor("100mb", (seed) => typical(100, seed), large),
  inEditor("memory", (seed) => typical(100, seed), memory),
  inEditor("sessions", (seed) => typical(1, seed), sessions),
];
