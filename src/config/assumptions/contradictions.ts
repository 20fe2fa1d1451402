import { clearsOnServer } from "../../engine";
import type { Transcript } from "../../transcript/model";
import type { Config, Contradiction, Resolution } from "../types";
import { evidenceOf } from "./evidence";
import { couldHaveWritten, guessRelease } from "./guess-release";
import { windowThatFits } from "./window";

/** Assumptions about how the session ran that its transcript rules out. */
export function* contradictions(
  { scenario, release }: Resolution,
  transcript: Transcript,
  config: Config | null,
  provenMode: string | null,
): Generator<Contradiction> {
  const { rules, route, settings } = scenario;
  const { largestPrompts, pruned } = evidenceOf(transcript);
  if (!couldHaveWritten(release, transcript)) {
    const likely = guessRelease(transcript, config).value.version;
    yield { kind: "other-release", assumed: release.version, likely, fix: { release: likely } };
  }
  if (provenMode && provenMode !== settings.mode) {
    yield { kind: provenMode === "off" ? "pruning-was-off" : "pruning-was-on", fix: { mode: provenMode } };
  }
  if (pruned && [...largestPrompts.keys()].every((model) => clearsOnServer(model, route, rules, settings))) {
    yield { kind: "pruned-by-client", fix: { route: config?.route === "proxy" ? "proxy" : "oauth" } };
  }
  const [worst] = [...largestPrompts]
    .filter(([model, tokens]) => tokens > scenario.windowOf(model))
    .sort((a, b) => b[1] - a[1]);
  if (worst) {
    const [model, promptTokens] = worst;
    const fix = { window: windowThatFits(promptTokens) };
    yield { kind: "window-too-small", promptTokens, window: scenario.windowOf(model), fix };
  }
}
