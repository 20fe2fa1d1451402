import { premisesOf, type Premises } from "../config/assumptions/resolve";
import type { Fit, Inputs } from "../config/assumptions/types";
import type { Overrides } from "../config/types";
import { PastJob, type Past } from "../past/past";
import { pause } from "./pause";

/** All that a past depends on, apart from the user's corrections. */
export type Evidence = Pick<Inputs, "transcript" | "config" | "records" | "isConfigChosen">;

const MOST_PREMISES = 4;

/** Keeps the past of an open session, for the latest corrections. */
export class PastKeeper {
  /** Once this is set, a search goes on between other work, and this is called when it has ended. */
  onSearchEnded: (() => void) | null = null;
  private readonly premises = new Map<string, Premises>();
  private current: { key: string; job: PastJob } | null = null;
  private lastFound: { key: string; fits: readonly Fit[] } | null = null;

  constructor(private readonly evidence: () => Evidence) {}

  premisesFor(assume: Overrides): Premises {
    const key = JSON.stringify(assume);
    if (this.premises.size > MOST_PREMISES) this.premises.clear();
    if (!this.premises.has(key)) this.premises.set(key, premisesOf({ ...this.evidence(), assume }));
    return this.premises.get(key)!;
  }

  pastFor(assume: Overrides): Past {
    const premises = this.premisesFor(assume);
    const key = JSON.stringify(premises.corrections);
    if (this.current?.key !== key) {
      const earlier = this.onSearchEnded && this.lastFound?.key === key ? this.lastFound.fits : [];
      const job = new PastJob({ ...this.evidence(), assume: premises.corrections }, premises, earlier);
      this.current = { key, job };
      if (!this.onSearchEnded) job.finish();
      else if (!job.isDone) void this.searchOn(key, job);
    }
    return this.current.job.past;
  }

  get isSearching(): boolean {
    return this.current?.job.isDone === false;
  }

  /** Waits for the search, if one is under way. */
  async settle(): Promise<void> {
    while (this.isSearching) await pause();
  }

  /** `keepsFits`: the session has only grown, so what was found can stand in while the search runs again. */
  forget(keepsFits: boolean): void {
    this.premises.clear();
    this.current = null;
    if (!keepsFits) this.lastFound = null;
  }

  private async searchOn(key: string, job: PastJob): Promise<void> {
    while (!job.isDone) {
      await pause();
      if (this.current?.job !== job) return;
      job.advance();
    }
    this.lastFound = { key, fits: job.past.fits };
    this.onSearchEnded?.();
  }
}
