import { createRequire } from "node:module";
import path from "node:path";

/** The library as it is published. */
export const loadLibrary = (): typeof import("../../src") => createRequire(__filename)(path.resolve("dist/index.js"));

export async function timed<Result>(work: () => Result): Promise<[time: number, result: Awaited<Result>]> {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

export function job(measure: (file: string) => Promise<Record<string, number>>): void {
  void measure(process.argv[2]).then((figures) => console.log(JSON.stringify(figures)));
}
