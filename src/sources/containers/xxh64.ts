// XXH64 with a seed of zero, the checksum of a Zstandard frame. Neither Node 20 nor the decoder has it.
import type { ByteSource } from "./byte-source";

const P1 = 0x9e3779b185ebca87n;
const P2 = 0xc2b2ae3d27d4eb4fn;
const P3 = 0x165667b19e3779f9n;
const P4 = 0x85ebca77c2b2ae63n;
const P5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;
const STEP_BYTES = 2048 * STRIPE_BYTES;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap(value << bits) | (value >> (64n - bits));

function round(lane: bigint, word: bigint): bigint {
  const sum = BigInt.asUintN(64, lane + word * P2);
  return BigInt.asUintN(64, (BigInt.asUintN(64, sum << 31n) | BigInt.asUintN(64, sum >> 33n)) * P1);
}

export function xxh64(source: ByteSource): bigint {
  const size = source.size();
  const striped = size - (size % STRIPE_BYTES);
  const buffer = Buffer.alloc(Math.min(STEP_BYTES, size + 8));
  const view = new DataView(buffer.buffer, buffer.byteOffset);
  const lanes = BigUint64Array.of(P1 + P2, P2, 0n, -P1);
  for (let position = 0; position < striped; position += STEP_BYTES) {
    const words = Math.min(source.read(buffer, position).length, striped - position) / 8;
    for (let word = 0; word < words; word++)
      lanes[word & 3] = round(lanes[word & 3], view.getBigUint64(word * 8, true));
  }

  let hash = P5;
  if (striped > 0) {
    hash = wrap([1n, 7n, 12n, 18n].reduce((sum, bits, lane) => sum + rotate(lanes[lane], bits), 0n));
    for (const lane of lanes) hash = wrap((hash ^ round(0n, lane)) * P1 + P4);
  }
  hash = wrap(hash + BigInt(size));
  let rest = source.read(buffer, striped);
  for (; rest.length >= 8; rest = rest.subarray(8))
    hash = wrap(rotate(hash ^ round(0n, rest.readBigUInt64LE()), 27n) * P1 + P4);
  for (; rest.length >= 4; rest = rest.subarray(4))
    hash = wrap(rotate(hash ^ wrap(BigInt(rest.readUInt32LE()) * P1), 23n) * P2 + P3);
  for (const byte of rest) hash = wrap(rotate(hash ^ wrap(BigInt(byte) * P5), 11n) * P1);
  hash = wrap((hash ^ (hash >> 33n)) * P2);
  hash = wrap((hash ^ (hash >> 29n)) * P3);
  return hash ^ (hash >> 32n);
}
