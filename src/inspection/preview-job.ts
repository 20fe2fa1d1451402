import { analysePreview } from "../analysis/preview";
import { againstToday } from "../analysis/previews/against-today";
import type { ResolutionByPeriod } from "../config/assumptions/types";
import type { Overrides } from "../config/types";
import type { Replay } from "../engine";
import { replayInSteps } from "../engine";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import type { View } from "./view";

export class Superseded extends UsageError {
  constructor() {
    super(t("The settings changed before this preview was ready."));
  }
}

/** A preview that is worked out a step at a time, by whoever is waiting for it. */
export class PreviewJob {
  view: View | null = null;
  /** The replay of the latest preview that was finished, which the next can copy from. */
  latestReplay: Replay | null;
  private readonly steps: Generator<void, Replay>;

  constructor(
    readonly base: View,
    private readonly set: Overrides,
    private readonly resolution: ResolutionByPeriod,
    earlier?: PreviewJob,
  ) {
    this.latestReplay = earlier?.latestReplay ?? null;
    const past = base.asRan.analysis.replay;
    this.steps = replayInSteps(past.transcript, resolution.scenario, past, this.latestReplay);
  }

  /** Returns the view once it is ready. */
  advance(): View | null {
    const step = this.view ? null : this.steps.next();
    if (step?.done) {
      const { base, set, resolution } = this;
      this.latestReplay = step.value;
      const preview = analysePreview(step.value, base.asRan.analysis);
      const { baseline } = resolution.scenario;
      this.view = {
        ...base,
        set,
        shown: { resolution, analysis: baseline ? againstToday(preview, baseline) : preview },
      };
    }
    return this.view;
  }

  finish(): View {
    for (;;) if (this.advance()) return this.view!;
  }
}
