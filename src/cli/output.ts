import { once } from "node:events";
import { maskCredentials } from "../util/credentials";
import { printable } from "../util/printable";
import { maskData } from "../util/strings";

const BATCH_CHARS = 1 << 16;

/** Asks for the next part only when the reader has kept up, so that memory stays flat. */
export async function write(parts: Iterable<string>): Promise<void> {
  let batch = "";
  for (const part of parts) {
    batch += part;
    if (batch.length < BATCH_CHARS) continue;
    await send(batch);
    batch = "";
  }
  await send(batch);
}

async function send(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function warn(message: string): void {
  process.stderr.write(`prunescope: ${printable(maskCredentials(message))}\n`);
}

/** One line of JSON in which no control character stands unescaped. */
export const exactJson = (value: unknown): string => printable(JSON.stringify(value));

/** The same with credentials masked, as everything is but the messages of `context --json`. */
export const json = (value: unknown): string => exactJson(maskData(value));

/** An object, in parts, whose last member is a list that may be too long for one string. */
export function* jsonWithList(head: object, name: string, items: Iterable<unknown>, encode = json): Generator<string> {
  yield encode({ ...head, [name]: [] }).slice(0, -"]}".length);
  let separator = "";
  for (const item of items) {
    yield separator + encode(item);
    separator = ",";
  }
  yield "]}\n";
}

/** Shows a line of progress on a terminal for as long as the work takes. */
export async function withProgress<Result>(work: (show: (text: string) => void) => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  const show = (text: string): void => {
    if (stderr.isTTY && process.env.TERM !== "dumb") stderr.write(`\r\x1b[K${text}`);
  };
  try {
    return await work(show);
  } finally {
    show("");
  }
}
