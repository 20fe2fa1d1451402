// The preamble is what a request sends ahead of its history: the tool definitions and the system prompt.

/** A workspace file, a skill or a tool. A file's name is without its folder. */
export interface Part {
  name: string;
  /** As sent. */
  chars: number | null;
  hash: string | null;
  /** The size of the whole file, if it was cut. */
  uncutChars?: number;
}

export interface PartList {
  parts: readonly Part[];
  /** False where the record may have left some out. */
  isWhole: boolean;
}

export const PART_KINDS = ["files", "skills", "tools"] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** What one record says of a preamble, without any of its text. Null is unknown. */
export interface Preamble extends Record<PartKind, PartList> {
  /**
   * Each record measures in its own way, so only two of the same kind can be compared. "pin" is in the transcript,
   * "trace" and "trace-text" are in the cache trace, and "report" and "compiled" are in a run's trajectory.
   */
  measure: "pin" | "trace" | "trace-text" | "report" | "compiled";
  systemHash: string | null;
  systemChars: number | null;
  /** Of the system prompt's end, which describes the run, where that is hashed apart. */
  suffixHash: string | null;
  toolsHash: string | null;
  toolCount: number | null;
}

export const NO_PARTS: PartList = { parts: [], isWhole: false };

export const preambleOf = (measure: Preamble["measure"], known: Partial<Preamble>): Preamble => ({
  measure,
  systemHash: null,
  systemChars: null,
  suffixHash: null,
  toolsHash: null,
  toolCount: null,
  files: NO_PARTS,
  skills: NO_PARTS,
  tools: NO_PARTS,
  ...known,
});
