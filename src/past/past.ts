import { premisesOf, type Premises } from "../config/assumptions/resolve";
import type { Fit, Inputs, ResolutionByPeriod } from "../config/assumptions/types";
import type { Replay } from "../engine";
import { search } from "./search";
import { stretchesOf, withRanges } from "./stretches";
import { Subject, type Account } from "./subject";
import type { Stretch } from "./types";

/** How a session ran, as far as that can be told. */
export interface Past {
  fits: readonly Fit[];
  resolution: ResolutionByPeriod;
  replay: Replay;
  /** The requests whose usage shows a round that the replay lacks, or lacks one that it has. */
  misfitAt: readonly number[];
  /** The stretches without their ranges, which take further replays. */
  standings(): readonly Stretch[];
  stretches(): readonly Stretch[];
}

/** Works out a session's past a step at a time. Until it is done, `past` is what the files and the defaults say. */
export class PastJob {
  past: Past;
  private steps: Generator<void, Account> | null;
  private readonly subject: Subject;

  /** `earlier`: what was found before the session last grew, which serves better than the defaults meanwhile. */
  constructor(
    inputs: Omit<Inputs, "set" | "fits">,
    premises: Premises = premisesOf(inputs),
    earlier: readonly Fit[] = [],
  ) {
    const subject = (this.subject = new Subject(inputs, premises));
    // pi and Claude Code follow none of OpenClaw's rules, so no choice among those could explain their usage.
    const needsSearch = inputs.transcript.info.writtenByOpenClaw && subject.first.misfits.length > 0;
    this.steps = needsSearch ? search(subject) : null;
    this.past = this.pastOf(needsSearch && earlier.length > 0 ? subject.account(earlier) : subject.first);
  }

  get isDone(): boolean {
    return this.steps === null;
  }

  advance(): void {
    const step = this.steps?.next();
    if (!step?.done) return;
    this.steps = null;
    this.past = this.pastOf(step.value);
  }

  finish(): Past {
    while (!this.isDone) this.advance();
    return this.past;
  }

  private pastOf(account: Account): Past {
    const { fits, resolution, replay, misfits } = account;
    const isSearching = !this.isDone;
    let standings: Stretch[] | undefined;
    let stretches: Stretch[] | undefined;
    const judged = (): Stretch[] => (standings ??= stretchesOf(account, this.subject, isSearching));
    return {
      fits,
      resolution,
      replay,
      misfitAt: replay.transcript.info.writtenByOpenClaw
        ? misfits.flatMap((each) => (each.isTelling ? each.request : []))
        : [],
      standings: judged,
      stretches: () => (stretches ??= isSearching ? judged() : withRanges(judged(), account, this.subject)),
    };
  }
}
