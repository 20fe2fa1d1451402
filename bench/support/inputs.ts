import path from "node:path";
import { generateMonth, generateTranscript, SHAPES, type ShapeName } from "../generate";
import { run } from "./processes";

export interface Input {
  file: string;
  /** The same session as plain JSON Lines, for the floor. */
  plain: string;
  /** A Node that can read it. */
  node: string;
}

const PLAIN_TWIN: Partial<Record<ShapeName, ShapeName>> = { sqlite: "snapshots", zstd: "typical" };

function nodeWithSqlite(): string {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  if (process.env.CODE_SERVER_BIN) return path.join(path.dirname(process.env.CODE_SERVER_BIN), "node");
  throw new Error("It needs Node 22.15 or later, or CODE_SERVER_BIN for the one beside code-server.");
}

export async function inputOf(shape: ShapeName, megabytes: number, seed: number): Promise<Input> {
  const plain = await generateTranscript(PLAIN_TWIN[shape] ?? shape, { megabytes }, seed);
  if (SHAPES[shape].container === "jsonl") return { file: plain, plain, node: process.execPath };
  const node = nodeWithSqlite();
  return { file: generateOn(node, "generateTranscript", [shape, { megabytes }, seed]), plain, node };
}

/** Here `file` and `plain` are state folders. */
export async function monthOf(sessions: number, container: "jsonl" | "sqlite", seed: number): Promise<Input> {
  const plain = await generateMonth(sessions, "jsonl", seed);
  if (container === "jsonl") return { file: plain, plain, node: process.execPath };
  const node = nodeWithSqlite();
  return { file: generateOn(node, "generateMonth", [sessions, container, seed]), plain, node };
}

function generateOn(node: string, name: string, args: unknown[]): string {
  const call = `require("./bench/generate").${name}(...${JSON.stringify(args)})`;
  return run([node, "--require", "tsx/cjs", "-e", `${call}.then(console.log)`]).stdout.trim();
}

export const typical = (megabytes: number, seed: number): Promise<string> =>
  generateTranscript("typical", { megabytes }, seed);
