// Seeded filler: every byte of tool output and prose in a recording comes from here.
import { createHash } from "node:crypto";

/** mulberry32, seeded from any string. */
export function random(seed) {
  let state = createHash("sha256").update(String(seed)).digest().readUInt32LE(0);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (low, high) => low + Math.floor(next() * (high - low + 1));
  return { int, pick: (list) => list[int(0, list.length - 1)] };
}

const NOUNS =
  "order invoice parcel route depot cart shelf batch ledger supplier refund label pallet driver window forecast".split(
    " ",
  );
const VERBS = "load merge scan queue price split check ship count sort match store".split(" ");
const STATES = "queued picked packed shipped held returned".split(" ");
const two = (n) => String(n).padStart(2, "0");

const LINE = {
  log: (r, n) =>
    `09:${two(Math.floor(n / 60) % 60)}:${two(n % 60)} ${r.pick(["INFO", "INFO", "INFO", "WARN", "DEBUG"])} ${r.pick(NOUNS)}-service ` +
    `${r.pick(VERBS)} ${r.pick(NOUNS)} #${r.int(1000, 9999)} ${r.pick(STATES)} in ${r.int(2, 900)} ms`,
  prose: (r) =>
    `The ${r.pick(NOUNS)} team should ${r.pick(VERBS)} each ${r.pick(STATES)} ${r.pick(NOUNS)} before they ${r.pick(VERBS)} the ${r.pick(NOUNS)}, ` +
    `since ${r.int(2, 90)} of them were ${r.pick(STATES)} last week.`,
};

/** Text of exactly `chars` characters. */
export function text(seed, { kind, chars }) {
  const r = random(seed);
  let out = "";
  for (let n = 0; out.length < chars; n++) out += `${LINE[kind](r, n)}\n`;
  return `${out.slice(0, chars - 1)}.`;
}
