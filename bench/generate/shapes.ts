/** Lengths are means, in characters. Chances are per turn, except for images, which are per result. */
export interface Shape {
  container: "jsonl" | "zstd" | "sqlite";
  /** The release whose way of writing is imitated. */
  release: "2026.1.30" | "2026.9.6";
  /** Real 2026.9.6 sessions have one at every tool step. They fill most of a file, so most shapes leave them out. */
  snapshots: boolean;
  promptLength: number;
  replyLength: number;
  resultLength: number;
  maxResultLength: number;
  maxToolSteps: number;
  cjk: boolean;
  imageChance: number;
  /** Of a pause longer than the ttl. */
  pauseChance: number;
  /** Of going back to an earlier turn. */
  branchChance: number;
  compacts: boolean;
  /** Two branches grow in turns. */
  alternates: boolean;
  /** Of a compaction that keeps the whole history. */
  keepAllChance: number;
}

export const WINDOW = 200_000;
export const TTL_MS = 5 * 60_000;

const typical: Shape = {
  container: "jsonl",
  release: "2026.9.6",
  snapshots: false,
  promptLength: 160,
  replyLength: 300,
  resultLength: 1600,
  maxResultLength: 64_000,
  maxToolSteps: 9,
  cjk: false,
  imageChance: 0,
  pauseChance: 0.12,
  branchChance: 0,
  compacts: true,
  alternates: false,
  keepAllChance: 0,
};

export const SHAPES = {
  typical,
  tiny: { ...typical, promptLength: 12, replyLength: 10, resultLength: 10, maxToolSteps: 2 },
  "huge-results": { ...typical, resultLength: 90_000, maxResultLength: 400_000, maxToolSteps: 3 },
  images: { ...typical, imageChance: 0.15 },
  cjk: { ...typical, cjk: true },
  "round-every-turn": { ...typical, resultLength: 5000, pauseChance: 1 },
  "no-compaction": { ...typical, compacts: false },
  branching: { ...typical, branchChance: 0.3 },
  alternating: { ...typical, compacts: false, alternates: true },
  "keep-all": { ...typical, compacts: false, keepAllChance: 0.1 },
  snapshots: { ...typical, snapshots: true, resultLength: 4000 },
  "old-release": { ...typical, release: "2026.1.30" },
  sqlite: { ...typical, snapshots: true, resultLength: 4000, container: "sqlite" },
  zstd: { ...typical, container: "zstd" },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;
