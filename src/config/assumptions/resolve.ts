import type { Release, Scenario } from "../../engine";
import type { MissCause } from "../../providers";
import type { Transcript } from "../../transcript/model";
import { readCorrectionKey } from "../corrections";
import { FROM_TODAY, isComparison, isContextPruning, WITHOUT_MISSES } from "../keys";
import { formProblems, releaseProblems, whatIfProblems } from "../overrides";
import { NO_RECORDS } from "../records/types";
import type { Assumption, Contradiction, Installation, KeyProblem, Overrides } from "../types";
import { contradictions } from "./contradictions";
import { evidenceOf } from "./evidence";
import { installationOf } from "./installation";
import { provenModeOf, releaseOf, routeOf, type Period, type PreviewInputs } from "./period";
import { namedForProvider } from "./route-name";
import { periodsOf, scenarioOf } from "./scenario";
import { findSpans, namedRelease, type Span } from "./spans";
import type { Inputs, ResolutionByPeriod } from "./types";
import { settingWarnings } from "./warnings";

/** A correction or a previewed setting that was left out. */
export type InputProblem = KeyProblem & { input: "assume" | "set" };

export interface Resolved {
  asRan: ResolutionByPeriod;
  preview: ResolutionByPeriod | null;
  problems: InputProblem[];
}

/** What the files and the user's usable corrections say of a session, before any search. */
export interface Premises {
  spans: readonly Span[];
  corrections: Overrides;
  problems: InputProblem[];
}

/** Problems name the plain key, which is what their sentences are about. */
export function premisesOf({ transcript, config, records = NO_RECORDS, assume }: Omit<Inputs, "set">): Premises {
  const problems: InputProblem[] = [];
  const usable = { ...assume };
  const leaveOut = (
    problemsOf: (correction: Overrides, range: { from: number; until: number }) => KeyProblem[],
  ): void => {
    for (const [key, value] of Object.entries(usable)) {
      const { name, ...range } = readCorrectionKey(key);
      const [problem] = problemsOf({ [name]: value }, range);
      if (!problem) continue;
      problems.push({ ...problem, input: "assume" });
      delete usable[key];
    }
  };
  leaveOut(formProblems);
  leaveOut(whatIfProblems);
  const [spans, wellFormed] = [findSpans(transcript, config, records, usable), Object.keys(usable).length];
  // A correction that spans an upgrade is of use if either release has its key.
  leaveOut((correction, { from, until }) => {
    const covered = spans.filter((span) => span.from < until && (span.until > from || span === spans.at(-1)));
    const found = covered.map(({ release }) => releaseProblems(correction, release.value));
    return found.every((each) => each.length > 0) ? found.flat() : [];
  });
  const isIntact = Object.keys(usable).length === wellFormed;
  return { spans: isIntact ? spans : findSpans(transcript, config, records, usable), corrections: usable, problems };
}

/**
 * Decides every assumption and setting, for each part of the session.
 * There is a preview when `set` is given, or when the config holds comparison settings, which never really ran.
 * A key that cannot be used is left out and listed in `problems`, so a caller must show those or refuse.
 */
export function resolve(inputs: Inputs, premises: Premises = premisesOf(inputs)): Resolved {
  const { spans, problems: inCorrections } = premises;
  const { transcript, config, fits = [] } = inputs;
  const problems = [...inCorrections];
  const last = spans[spans.length - 1];
  const ranOn = releaseOf(last, fits.at(-1)?.values ?? {});
  const installation = installationOf(transcript, config, ranOn.value, routeOf(transcript, last).value);
  let known: ResolutionByPeriod | undefined;
  const resolved: Resolved = {
    // Most callers that preview have this already, so it is only worked out when it is read.
    get asRan(): ResolutionByPeriod {
      if (known) return known;
      const periods = periodsOf(spans, fits, { transcript, installation, preview: null });
      return (known = resolutionOf(periods, scenarioOf(periods, transcript, "as-ran"), transcript, installation));
    },
    preview: null,
    problems,
  };
  if (!inputs.set && !config?.settings.some(({ key }) => isComparison(key))) return resolved;

  const set = { ...inputs.set };
  const leaveOut = (found: KeyProblem[]): void => {
    for (const problem of found) {
      problems.push({ ...problem, input: "set" });
      delete set[problem.key];
    }
  };
  leaveOut(formProblems(set));
  const baseline =
    set[FROM_TODAY] === true ? resolve({ ...inputs, set: {}, fromToday: true }, premises).preview!.scenario : undefined;
  const fromToday = inputs.fromToday || baseline !== undefined;
  const installed: Assumption<Release> | null = fromToday ? { ...ranOn, value: installation.release } : null;
  const release = namedRelease(set, "user", "release-chosen") ?? installed;
  leaveOut(releaseProblems(set, (release ?? ranOn).value));
  const today = fromToday ? installation.config : null;
  // Whoever previews a pruning setting wants to see it work, also on a session that ran without.
  const mode = provenModeOf(transcript, evidenceOf(transcript), ranOn.value.rules, last.config);
  const inheritsMode = mode !== "off" || !Object.keys(set).some(isContextPruning);
  const preview: PreviewInputs = { set, release, today, inheritsMode };
  // Advice holds all the past work against the present conditions.
  const [from, fitted] = fromToday
    ? [
        [{ ...last, from: 0, markers: evidenceOf(transcript) }],
        fits.slice(-1).map((fit) => ({ ...fit, fromRequest: 0 })),
      ]
    : [spans, fits];
  const previewed = periodsOf(from, fitted, { transcript, installation, preview });
  const keeps = { modes: !today && inheritsMode && !("mode" in set), rounds: !today };
  const isHeartbeatSet =
    "heartbeat.every" in set || (today && previewed[0].values["heartbeat.every"]?.source === "config");
  const pastHeartbeat = isHeartbeatSet && resolved.asRan.values["heartbeat.every"]?.source;
  const replacesGuessedHeartbeat =
    Boolean(isHeartbeatSet) && pastHeartbeat !== "user" && pastHeartbeat !== "trajectory";
  const withoutMisses = (set[WITHOUT_MISSES] || undefined) as MissCause | undefined;
  const scenario = {
    ...scenarioOf(previewed, transcript, "preview"),
    keeps,
    replacesGuessedHeartbeat,
    withoutMisses,
    baseline,
  };
  resolved.preview = resolutionOf(previewed, scenario, transcript, installation);
  return resolved;
}

function resolutionOf(
  periods: Period[],
  scenario: Scenario,
  transcript: Transcript,
  installation: Installation,
): ResolutionByPeriod {
  const last = periods[periods.length - 1];
  const release = last.release.value;
  const assumptions = {
    release: { ...last.release, value: release.version },
    route: namedForProvider(last.route, [...evidenceOf(transcript).largestPrompts.keys()]),
    window: last.windowOf(evidenceOf(transcript).lastModel),
  };
  const values = { ...last.values };
  for (const [name, { value, source }] of Object.entries(assumptions)) values[name] = { value, source };
  let contradicted: Contradiction[] | undefined;
  return {
    periods,
    scenario,
    release,
    assumptions,
    values,
    isConfiguredOn: last.isConfiguredOn,
    installation,
    warnings: () => [...last.misread(), ...settingWarnings(last, installation, transcript)],
    contradictions: () =>
      scenario.view === "preview" ? [] : [...(contradicted ??= contradictions(periods, transcript))],
  };
}
