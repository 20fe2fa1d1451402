export interface Random {
  next(): number;
  int(low: number, high: number): number;
  chance(probability: number): boolean;
  pick<T>(list: readonly T[]): T;
  /** Mostly below the mean, with a long tail, as the sizes of real messages are. */
  skewed(mean: number): number;
  hex(digits: number): string;
}

export function seededRandom(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    int,
    chance: (probability) => next() < probability,
    pick: (list) => list[int(0, list.length - 1)],
    skewed: (mean) => Math.ceil(mean * (0.05 + (0.95 * Math.log(next()) ** 2) / 2)),
    hex(digits) {
      let text = "";
      while (text.length < digits) text += (0x1000000 + int(0, 0xffffff)).toString(16).slice(1);
      return text.slice(0, digits);
    },
  };
}

export type TextKind = "prose" | "code" | "log" | "cjk" | "base64";

const NOUNS = "order invoice parcel route depot cart shelf batch ledger supplier refund label pallet driver".split(" ");
const VERBS = "load merge scan queue price split check ship count sort match store".split(" ");
const CJK = "订单 仓库 发货 库存 路线 司机 包裹 退款 标签 注文 はいそう ざいこ 주문 창고 ， 📦".split(" ");
const CORPUS_LENGTH = 1 << 21;

export const filePath = (random: Random): string =>
  `src/${random.pick(NOUNS)}/${random.pick(VERBS)}-${random.int(1, 40)}.ts`;

const LINES: Record<TextKind, (random: Random) => string> = {
  prose: ({ pick, int, chance }) =>
    `We should ${pick(VERBS)} each ${pick(NOUNS)} before the ${pick(NOUNS)} team can ${pick(VERBS)} ` +
    `${int(2, 90)} of them${chance(0.1) ? " — or ask" : ""}.${chance(0.3) ? "\n\n" : " "}`,
  code: ({ pick, int }) =>
    `\tconst ${pick(NOUNS)}${int(1, 99)} = await ${pick(VERBS)}(${pick(NOUNS)}s, "${pick(NOUNS)}", ${int(1, 500)});\n`,
  log: (random) =>
    `${random.pick(["INFO", "INFO", "WARN"])} ${random.pick(VERBS)} ${filePath(random)} ` +
    `${random.chance(0.1) ? random.hex(12) : random.pick(NOUNS)} took ${random.int(2, 900)} ms\n`,
  cjk: ({ pick, int }) => `${Array.from({ length: int(8, 20) }, () => pick(CJK)).join("")}。\n`,
  base64: ({ hex }) => Buffer.from(hex(96), "hex").toString("base64"),
};

const corpora = new Map<TextKind, string>();

/** Texts are slices of one long text of each kind, which is what makes generating fast. */
export function textOf(random: Random, kind: TextKind, length: number): string {
  let corpus = corpora.get(kind);
  if (!corpus) {
    const source = seededRandom(kind.length);
    for (corpus = ""; corpus.length < CORPUS_LENGTH;) corpus += LINES[kind](source);
    corpora.set(kind, corpus);
  }
  const start = random.int(0, CORPUS_LENGTH - length);
  return corpus.slice(start, start + length).toWellFormed();
}
