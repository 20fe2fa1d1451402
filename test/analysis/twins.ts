import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { readConfig } from "../../src/config/file/read";
import { transcriptOf } from "../engine/support";
import { inspect, usageOf } from "./support";

/** A recording of a real Gateway. `summaryCost` is what the provider billed for calls that the transcript leaves out. */
export async function twin(name) {
  const file = (part) => path.join(__dirname, "../fixtures/twins", name, part);
  const { release, summaryCalls } = JSON.parse(fs.readFileSync(file("case.json"), "utf8"));
  const text = gunzipSync(fs.readFileSync(file("transcript.jsonl.gz"))).toString();
  const lines = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const session = await inspect(await transcriptOf(lines), { release }, await readConfig(file("openclaw.json"), {}));
  return { ...session, summaryCost: summaryCalls.reduce((sum, call) => sum + usageOf(call).cost.total, 0) };
}
