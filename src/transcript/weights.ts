/** OpenClaw's size estimate counts CJK characters as several. Its releases have used four tables of weights. */
export type WeightSet = "none" | "A" | "A+" | "B" | "C";

/** What each table adds to a text's UTF-16 length. */
export type ExtraWeight = Record<WeightSet, number>;

type Range = [first: number, last: number, weight: number];

const ranges = (weight: number, list: string): Range[] =>
  list.split(" ").map((range) => {
    const [first, last = first] = range.split("-").map((hex) => parseInt(hex, 16));
    return [first, last, weight];
  });

const SET_A = ranges(4, "2E80-9FFF A000-A4FF AC00-D7AF F900-FAFF 20000-2FA1F");
const SET_B = [
  ...ranges(4, "B7 3000-319F 4E00-9FA5 AC00-D7AF FF01-FF60"),
  ...ranges(8, "2C7 2C9-2CB 2D9 2EA-2EB 305 323 FE10-FE4F FF61-FFDC FFE0-FFE6"),
  ...ranges(
    12,
    "1100-11FF 2E80-2FFF 31A0-4DFF 9FA6-9FFF A000-A4FF A700-A707 A960-A97F D7B0-D7FF F900-FAFF 1D360-1D371",
  ),
  ...ranges(16, "16FE0-16FFF 1AFF0-1AFFF 1B000-1B16F 1F200-1F2FF 20000-2FA1F 30000-3347F"),
];
const RANGES: Record<WeightSet, Range[]> = {
  none: [],
  A: SET_A,
  "A+": [...SET_A, ...ranges(4, "FF01-FF60 FFE0-FFE6")],
  B: SET_B,
  C: [...SET_B, ...ranges(16, "17000-18D0F 1B170-1B2FF")],
};
const TABLE_END = 0x33480;

/** Matches every weighted character and every surrogate, and a few others. */
const WIDE = /[\u02c7-\u0323\u1100-\u11ff\u2e80-\uffe6]/;

const tables = new Map<WeightSet, Uint8Array>();

/** Extra weight by code point. */
function tableOf(set: WeightSet): Uint8Array {
  let table = tables.get(set);
  if (!table) {
    table = new Uint8Array(TABLE_END);
    for (const [first, last, weight] of RANGES[set]) table.fill(weight - (first > 0xffff ? 2 : 1), first, last + 1);
    tables.set(set, table);
  }
  return table;
}

/** True when every unit of the text weighs one under every table, and no cut can split a character. */
export const isNarrow = (text: string): boolean => !WIDE.test(text) && !text.includes("\xb7");

/** Weighs one code point. */
export function characterWeigher(set: WeightSet): (codePoint: number) => number {
  const table = tableOf(set);
  return (codePoint) => (codePoint > 0xffff ? 2 : 1) + (codePoint < TABLE_END ? table[codePoint] : 0);
}

/** Adds a text's extra weight to a running total, which stays null for as long as all text is narrow. */
export function addExtraWeight(total: ExtraWeight | null, text: string): ExtraWeight | null {
  if (isNarrow(text)) return total;
  const [tableA, tableAPlus, tableB, tableC] = [tableOf("A"), tableOf("A+"), tableOf("B"), tableOf("C")];
  let a = 0;
  let aPlus = 0;
  let b = 0;
  let c = 0;
  for (let i = 0; i < text.length; i++) {
    let code = text.charCodeAt(i);
    if (code < 0xb7) continue;
    if (code >= 0xd800 && code < 0xdc00) code = text.codePointAt(i)!;
    if (code >= TABLE_END) continue;
    a += tableA[code];
    aPlus += tableAPlus[code];
    b += tableB[code];
    c += tableC[code];
  }
  return addWeights(total, { none: 0, A: a, "A+": aPlus, B: b, C: c });
}

export function addWeights(a: ExtraWeight | null, b: ExtraWeight | null): ExtraWeight | null {
  return a && b ? { none: 0, A: a.A + b.A, "A+": a["A+"] + b["A+"], B: a.B + b.B, C: a.C + b.C } : (a ?? b);
}

export function weigh(text: string, set: WeightSet): number {
  return text.length + (set === "none" ? 0 : (addExtraWeight(null, text)?.[set] ?? 0));
}
