import { clearsOnServer } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { correctionKey } from "../corrections";
import type { Contradiction } from "../types";
import { includes } from "./eras";
import { evidenceOf } from "./evidence";
import { guessRelease } from "./guess-release";
import type { Period } from "./period";
import { windowThatFits } from "./window";

/** Assumptions about how the session ran that its transcript rules out. */
export function contradictions(periods: readonly Period[], transcript: Transcript): Contradiction[] {
  // Each kind is told once, with the fixes of all the periods that show it.
  const byKind = new Map<string, Contradiction>();
  for (const each of periods.flatMap((period) => [...contradictionsIn(period, transcript)])) {
    const first = byKind.get(each.kind) ?? each;
    byKind.set(each.kind, { ...first, fix: { ...first.fix, ...each.fix } });
  }
  const found = [...byKind.values()];
  const [worst] = periods
    .flatMap((period, place) => overflowsIn(period, periods[place + 1]?.fromRequest, transcript))
    .sort((a, b) => b.promptTokens - a.promptTokens);
  if (worst) found.push({ kind: "window-too-small", ...worst, fix: { window: windowThatFits(worst.promptTokens) } });
  return found;
}

function* contradictionsIn(
  { span, release, setup, provenMode }: Period,
  transcript: Transcript,
): Generator<Contradiction> {
  const { rules, route, settings } = setup;
  const { era, config, markers } = span;
  const isWhole = (range: { from: number; until: number }): boolean =>
    range.from === 0 && range.until === transcript.requests.length;
  if (release.source === "user" && !includes(era.possible, release.value)) {
    const likely = guessRelease(era, { config: config?.lastRelease }).value.version;
    const key = isWhole(era) ? "release" : correctionKey({ name: "release", ...era });
    yield { kind: "other-release", assumed: release.value.version, likely, fix: { [key]: likely } };
  }
  if (provenMode && "mode" in span.corrections && provenMode !== settings.mode) {
    const key = isWhole(span) ? "mode" : correctionKey({ name: "mode", ...span });
    yield { kind: provenMode === "off" ? "pruning-was-off" : "pruning-was-on", fix: { [key]: provenMode } };
  }
  const models = [...evidenceOf(transcript).largestPrompts.keys()];
  if (markers.pruned && models.every((model) => clearsOnServer(model, route, rules, settings))) {
    yield { kind: "pruned-by-client", fix: { route: config?.route === "proxy" ? "proxy" : "oauth" } };
  }
}

/** The largest prompt that exceeds its window. A fitted window is what OpenClaw counted, whatever the model took. */
function overflowsIn(
  period: Period,
  until: number | undefined,
  { requests }: Transcript,
): { promptTokens: number; window: number }[] {
  let worst: { promptTokens: number; window: number } | null = null;
  for (const { model, usage } of requests.slice(period.fromRequest, until)) {
    const [promptTokens, window] = [usage?.promptTokens ?? 0, period.setup.windowOf(model)];
    if (promptTokens > Math.max(window, worst?.promptTokens ?? 0) && period.windowOf(model).source !== "fit")
      worst = { promptTokens, window };
  }
  return worst ? [worst] : [];
}
