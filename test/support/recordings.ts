import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export const RECORDINGS = path.join(__dirname, "../fixtures/recordings");

export const readLines = (file) =>
  readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const ROUTES = { proxy: "proxy", "direct-api-key": "api-key" };

export function recording(name, folder = path.join(RECORDINGS, name), sessionFolder = folder) {
  const about = JSON.parse(readFileSync(path.join(folder, "case.json"), "utf8"));
  const transcript = ["transcript.jsonl", "agents/main/sessions/sample.jsonl"]
    .map((file) => path.join(sessionFolder, file))
    .find(existsSync);
  return {
    ...about,
    name,
    // A route is Anthropic's, so a recording of another provider has the default one.
    route: about.api && about.api !== "anthropic-messages" ? "oauth" : ROUTES[about.route],
    transcript,
    config: path.join(sessionFolder, "openclaw.json"),
    sent: () => readLines(path.join(folder, "sent.jsonl")),
  };
}

export const allRecordings = () =>
  readdirSync(RECORDINGS).flatMap((release) =>
    readdirSync(path.join(RECORDINGS, release)).map((name) => recording(`${release}/${name}`)),
  );

export const SAMPLE = recording("sample", path.join(RECORDINGS, "../sample"), path.join(__dirname, "../../sample"));
