import type { XXHashAPI } from "xxhash-wasm";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import { checkHeldSize, checkWindowSize } from "../limits";
import { pause, type ReadOptions } from "../read-options";
import { memorySource, type ByteSource } from "./byte-source";
import { framesOf } from "./zstd-frames";

const STEP_BYTES = 256 * 1024;

const damagedArchive = (): InputError => new InputError(t("The Zstandard archive is damaged or incomplete."));

/** Node's own decoder is missing before version 22. */
export async function decompress(
  source: ByteSource,
  options: ReadOptions,
  damaged = damagedArchive,
): Promise<ByteSource> {
  const { Decompress } = await import("fzstd");
  const pieces: Uint8Array[] = [];
  let unpacked = 0;
  const onPiece = (piece: Uint8Array): void => {
    checkHeldSize((unpacked += piece.length));
    pieces.push(piece);
  };
  try {
    for (const { start, end, windowBytes, checksum } of framesOf(source)) {
      checkWindowSize(windowBytes);
      const firstPiece = pieces.length;
      const stream = new Decompress(onPiece);
      for (let position = start; position < end; position += STEP_BYTES) {
        const step = Buffer.allocUnsafe(Math.min(STEP_BYTES, end - position));
        stream.push(source.read(step, position), position + STEP_BYTES >= end);
        await pause(options, position, source.size());
      }
      if (checksum !== null && checksum !== (await checksumOf(pieces.slice(firstPiece)))) throw damaged();
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error instanceof InputError ? error : damaged();
  }
  return memorySource(pieces);
}

let hashes: Promise<XXHashAPI> | undefined;

/** The decoder does not check a frame's checksum. */
async function checksumOf(pieces: Uint8Array[]): Promise<number> {
  hashes ??= import("xxhash-wasm").then((library) => library.default());
  const hash = (await hashes).create64();
  for (const piece of pieces) hash.update(piece);
  return Number(BigInt.asUintN(32, hash.digest()));
}
