import os from "node:os";
import type { Row, Settings } from "./rows";

/** Markdown, padded so that it also reads well in a terminal. */
export function tableOf(rows: Row[]): string {
  const cells = [
    ["Work", "Measured", "Target", "Result"],
    ...rows.map(({ work, measured, target, verdict }) => [work, measured.replaceAll("|", "/"), target, verdict ?? ""]),
  ];
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  return cells
    .toSpliced(1, 0, rule)
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |\n`)
    .join("");
}

export function describeMachine({ seed }: Settings, loadBefore: number): string {
  const hardware = `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores, ${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const software = `${os.type()} ${os.arch()}, Node ${process.versions.node}`;
  return `${hardware}; ${software}. Load average before the run: ${loadBefore.toFixed(1)}. Seed ${seed}.\n`;
}
