import { openSync, closeSync } from "node:fs";
import type { BranchedTranscript } from "../transcript/branches";
import { descriptorSource } from "./byte-source";
import type { SessionChoice } from "./format";
import { LineReader } from "./line-reader";
import type { ReadOptions } from "./reading";

export interface OpenTranscript {
  readonly transcript: BranchedTranscript;
  readonly sessions: readonly SessionChoice[];
  close(): void;
}

export async function openTranscript(file: string, options: ReadOptions = {}): Promise<OpenTranscript> {
  const descriptor = openSync(file, "r");
  const source = descriptorSource(() => descriptor);
  const reader = new LineReader(source);
  await reader.readOn(options);
  const { others, info, ...linked } = reader.finish(options.session);
  const unknown = { agent: null, sessionKey: null, window: null, overheadChars: null, harness: null };
  return {
    transcript: { ...linked, info: { ...info, ...unknown, container: "jsonl", bytes: source.size() } },
    sessions: others,
    close: () => closeSync(descriptor),
  };
}
