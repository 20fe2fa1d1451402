import { characterWeigher, isNarrow, type WeightSet } from "../transcript/weights";

/** Measures text, and takes as much of either end as fits a size. */
export interface TextMeasure {
  size(text: string): number;
  prefix(text: string, size: number): string;
  suffix(text: string, size: number): string;
}

const splitsPair = (text: string, at: number): boolean => at > 0 && text.codePointAt(at - 1)! > 0xffff;

/** Counts UTF-16 units. Old releases cut through a surrogate pair; later ones leave the pair out. */
export function lengthMeasure(keepsPairs: boolean): TextMeasure {
  return {
    size: (text) => text.length,
    prefix: (text, size) => text.slice(0, Math.max(0, keepsPairs && splitsPair(text, size) ? size - 1 : size)),
    suffix(text, size) {
      const start = Math.max(0, text.length - size);
      return text.slice(keepsPairs && splitsPair(text, start) ? start + 1 : start);
    },
  };
}

/** Counts OpenClaw's weights, by which a CJK character is several, with every UTF-16 unit weighing at least `unitWeight`. */
export function weightMeasure(set: WeightSet, unitWeight = 1): TextMeasure {
  /** Walks in from one end until the size is used up. */
  function walk(text: string, size: number, fromEnd: boolean): { units: number; used: number } {
    if (isNarrow(text)) {
      const units = Math.max(0, Math.min(text.length, Math.floor(size / unitWeight)));
      return { units, used: units * unitWeight };
    }
    const weigh = characterWeigher(set);
    let units = 0;
    let used = 0;
    while (units < text.length) {
      const last = text.length - units - 1;
      const code = text.codePointAt(fromEnd ? (splitsPair(text, last) ? last - 1 : last) : units)!;
      const width = code > 0xffff ? 2 : 1;
      const weight = Math.max(weigh(code), width * unitWeight);
      if (used + weight > size) break;
      used += weight;
      units += width;
    }
    return { units, used };
  }
  return {
    size: (text) => walk(text, Infinity, false).used,
    prefix: (text, size) => text.slice(0, walk(text, size, false).units),
    suffix: (text, size) => text.slice(text.length - walk(text, size, true).units),
  };
}
