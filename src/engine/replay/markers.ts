import type { Clock, Model, Transcript } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import { modelKey } from "../releases/routes";
import type { Rules } from "../releases/rules";
import type { Scenario, Setup } from "../types";
import type { Run } from "./runs";
import { runsOf } from "./shared";
import type { Replay } from "./types";

/** What the transcript's clock markers say of each run, and the markers that a preview's settings would have added. */
export class RunMarkers {
  readonly runs: readonly Run[];
  readonly markedRuns: number;
  /** The transcript's markers are those that this view's release would have left. */
  readonly areUsable: boolean;
  /** The time of the latest marker: of any model, and by model. */
  private latest: number | null = null;
  private readonly byModel = new Map<string, number>();
  private readonly keyOf = perModel((model) => modelKey(model.provider, model.id));
  /** The model of the last stored marker, which nearly every marker shares with the one before. */
  private noted: { provider: string; model: string; key: string } | null = null;
  private readonly unknownFrom: number;

  constructor(
    private readonly transcript: Transcript,
    private readonly scenario: Scenario,
    private readonly past: Replay | null,
  ) {
    const { view, keeps, rules, host } = scenario;
    this.areUsable =
      !host && (view === "as-ran" || (past?.latest.rules.markerAt === rules.markerAt && keeps !== undefined));
    const { runs, openingClocks } = runsOf(transcript, rules.markerAt, this.areUsable);
    this.runs = runs;
    this.markedRuns = runs.reduce((count, run) => count + Number(run.marked), 0);
    this.unknownFrom = Math.min(...transcript.unknowns.map(({ from }) => from));
    if (this.areUsable) this.note(openingClocks);
  }

  /** The clock that a run starts with. From 2026.4.7 each model has its own. */
  clockFor(model: Model, rules: Rules): number | null {
    const isPerModel = rules.clockPerModel && !this.scenario.host;
    return isPerModel ? (this.byModel.get(this.keyOf(model)) ?? null) : this.latest;
  }

  /** Whether a run had pruning on, where the record says so. Null leaves it to the settings. */
  provenMode(index: number, { rules, settings }: Setup): boolean | null {
    const { past, scenario } = this;
    const run = this.runs[index];
    if (scenario.host) return null;
    if (scenario.view === "as-ran")
      return run.marked || (this.mayHideMarker(index) || !wasDue(run, rules) ? null : false);
    if (!past) return null;
    // A marker also proves that the route was eligible, though only for the release that left it.
    const isProvenOn = this.areUsable && run.marked && past.conditionsAt(run.first).rules === rules;
    if (!scenario.keeps?.modes) return isProvenOn && settings.mode === "cache-ttl" ? true : null;
    return isProvenOn || (past.outcomes.verdict[run.first] === "mode-off" ? false : null);
  }

  /** `markerAt` says where the run leaves a marker under this view's settings, if it leaves one. */
  endRun(index: number, markerAt: Rules["markerAt"] | null, rules: Rules): void {
    const run = this.runs[index];
    if (this.areUsable) this.note(run.clocks);
    if (!markerAt || this.showsOwnMarker(index)) return;
    // Most runs that stop at a tool call were aborted and leave a marker. Only a missing one shows that a run died.
    const died = run.unfinished && !run.marked && this.markedRuns > 0 && markerAt === "run-end";
    const isRetriedAfterCompaction = run.compacted && this.runs[index + 1]?.prompted === false;
    if (died || (isRetriedAfterCompaction && !rules.markerAfterCompaction)) return;
    this.latest = markerAt === "run-start" ? this.transcript.requests[run.first].startedAt : run.endedAt;
    this.byModel.set(this.keyOf(run.model), this.latest);
  }

  private note(clocks: readonly Clock[]): void {
    for (const clock of clocks) {
      const { provider, model } = clock;
      if (provider !== this.noted?.provider || model !== this.noted.model)
        this.noted = { provider, model, key: modelKey(provider, model) };
      this.byModel.set(this.noted.key, (this.latest = clock.timestamp));
    }
  }

  /** An entry that is not understood may be the run's marker. */
  private mayHideMarker(index: number): boolean {
    if (this.unknownFrom === Infinity) return false;
    const { requests, entries } = this.transcript;
    const next = this.runs[index + 1] as Run | undefined;
    return this.unknownFrom < (next ? requests[next.first].entry.index : entries.length);
  }

  /** Whether the transcript shows if the run left a marker under this view's settings, so that none is made up. */
  private showsOwnMarker(index: number): boolean {
    const run = this.runs[index];
    if (!this.areUsable || run.marked) return this.areUsable;
    const verdict = this.past?.outcomes.verdict[run.first];
    return !this.mayHideMarker(index) && verdict !== "mode-off" && verdict !== "ineligible-route";
  }
}

/** Whether a run with pruning on would have left a marker. One that died or compacted does not. */
const wasDue = ({ unfinished, compacted }: Run, rules: Rules): boolean =>
  rules.markerAt === "run-start" || !(unfinished || (compacted && !rules.markerAfterCompaction));
