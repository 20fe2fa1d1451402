// All text for people passes through here, which makes it safe to print before it is laid out and styled.
import { styleText } from "node:util";
import stringWidth from "string-width";
import { maskCredentials } from "../util/credentials";
import { printable } from "../util/printable";
import { maskData } from "../util/strings";

export type Style = "bold" | "dim" | "yellow";

const GAP = "  ";
const PROSE_WIDTH = 100;
const NARROWEST_COLUMN = 12;
const UUID_WIDTH = 36;
const UUID = /[\da-f-]{36}/;
const NUMBER = /^[~−]?[$\d–]/;

const terminalWidth = (): number => Number(process.env.COLUMNS) || process.stdout.columns || Infinity;
const safe = (text: string): string => printable(maskData(text));
/** Measuring is slow, and a table can have a million cells of plain digits. */
const widthOf = (text: string): number => (/^[ -~–−]*$/.test(text) ? text.length : stringWidth(text));

const paint = (text: string, style?: Style): string =>
  style && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;

/** Breaks at spaces, and anywhere within a word that is wider than a line, as a Chinese sentence is. */
function wrap(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const lines = [""];
  let used = 0;
  for (const word of text.split(/(?<= )/)) {
    for (const piece of widthOf(word.trimEnd()) > width ? word : [word]) {
      if (used > 0 && used + widthOf(piece.trimEnd()) > width) {
        lines.push("");
        used = 0;
      }
      lines[lines.length - 1] += piece;
      used += widthOf(piece);
    }
  }
  return lines.map((line) => line.trimEnd());
}

/** `lead` opens the first line, and the others are indented to match. */
export function paragraph(text: string, lead = "", style?: Style): string {
  const width = Math.min(terminalWidth(), PROSE_WIDTH) - lead.length;
  const lines = wrap(safe(text), width).map((line) => paint(line, style));
  return `${lead}${lines.join(`\n${" ".repeat(lead.length)}`)}\n`;
}

export const heading = (text: string, style: Style = "bold"): string => `\n${paragraph(text, "", style)}`;

export const bullets = (items: readonly string[]): string => items.map((item) => paragraph(item, "  - ")).join("");

export const section = (title: string, body: string): string => (body ? heading(title) + body : "");

/** Text whose lines and indentation matter. It is wrapped only to fit a terminal. */
export function verbatim(text: string, margin = GAP): string {
  const width = terminalWidth() - margin.length;
  return maskCredentials(text)
    .split(/\r?\n/)
    .flatMap((line) => wrap(printable(line.replaceAll("\t", "    ")), width))
    .map((line) => `${margin}${line}\n`)
    .join("");
}

const quoteForUnix = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** The Command Prompt knows only double quotes. Inside those PowerShell would expand `$`, so such a word gets its single ones. */
function quoteForWindows(word: string): string {
  if (/^[\w+=:./-]+$/.test(word)) return word;
  if (/[$`“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  return `"${word.replace(/\\+(?="|$)|"/g, "$&$&")}"`;
}

/** A command to copy, which a line break would spoil. */
export function commandLine(words: readonly string[]): string {
  const quoted = words.map(process.platform === "win32" ? quoteForWindows : quoteForUnix);
  return `${GAP}${GAP}${safe(quoted.join(" "))}\n`;
}

/** Labels beside their values. */
export const pairs = (rows: readonly string[][]): string =>
  layOut(rows, [], Math.min(terminalWidth(), PROSE_WIDTH)).join("");

/** The first row is the head. A column of figures is aligned to the right. Empty without other rows. */
export function table(rows: readonly string[][], figures = figureColumns(rows)): string {
  if (rows.length < 2) return "";
  const [head, ...body] = layOut(rows, figures, terminalWidth());
  return `${paint(head.trimEnd(), "dim")}\n${body.join("")}`;
}

const figureColumns = (rows: readonly string[][]): boolean[] =>
  rows[0].map((_, column) => rows.every((row, index) => index === 0 || NUMBER.test(row[column])));

function layOut(given: readonly string[][], figures: readonly boolean[], width: number): string[] {
  const rows = given.map((row) => row.map(safe));
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  let excess = widths.reduce((sum, columnWidth) => sum + GAP.length + columnWidth, 0) - width;
  // An id is there to be copied, so it is broken only when no other column can give way.
  const leastForIds = (column: number): number =>
    rows.some((row) => UUID.test(row[column])) ? UUID_WIDTH : NARROWEST_COLUMN;
  for (const leastOf of [leastForIds, () => NARROWEST_COLUMN]) {
    for (const column of [...widths.keys()].sort((a, b) => widths[b] - widths[a])) {
      if (excess <= 0 || widths[column] <= NARROWEST_COLUMN) continue;
      const cut = Math.max(0, Math.min(excess, widths[column] - leastOf(column)));
      widths[column] -= cut;
      excess -= cut;
    }
  }
  const pad = (text: string, column: number): string => {
    const spaces = " ".repeat(Math.max(0, widths[column] - widthOf(text)));
    return GAP + (figures[column] ? spaces + text : text + spaces);
  };
  return rows.map((row) => {
    const cells = row.map((cell, column) => wrap(cell, widths[column]));
    let lines = "";
    for (let line = 0; cells.some((cell) => line < cell.length); line++) {
      lines += `${cells
        .map((cell, column) => pad(cell[line] ?? "", column))
        .join("")
        .trimEnd()}\n`;
    }
    return lines;
  });
}
