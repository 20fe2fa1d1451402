import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import { checkHeldSize } from "../limits";
import { pause, type ReadOptions } from "../reading";
import { memorySource, type ByteSource } from "./byte-source";

const STEP_BYTES = 256 * 1024;

const damagedArchive = (): InputError => new InputError(t("The Zstandard archive is damaged or incomplete."));

/** Node's own decoder is missing before version 22, and returns a truncated archive's start without an error. */
export async function decompress(
  source: ByteSource,
  options: ReadOptions,
  damaged = damagedArchive,
): Promise<ByteSource> {
  const { Decompress } = await import("fzstd");
  const pieces: Uint8Array[] = [];
  let unpacked = 0;
  const stream = new Decompress((piece) => {
    checkHeldSize((unpacked += piece.length));
    pieces.push(piece);
  });
  const size = source.size();
  for (let position = 0; position < size; position += STEP_BYTES) {
    try {
      stream.push(source.read(Buffer.allocUnsafe(STEP_BYTES), position), position + STEP_BYTES >= size);
    } catch (error) {
      throw error instanceof InputError ? error : damaged();
    }
    await pause(options, position, size);
  }
  return memorySource(pieces);
}
