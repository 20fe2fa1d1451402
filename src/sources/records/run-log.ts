import type { Request } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import type { RunEvent } from "./events";
import { emptyRun, withEvent, type RecordedRun } from "./run";

/** A run that is retried, or moves to another model, starts again under the same id. */
interface Attempt {
  run: RecordedRun;
  endedAt: number | null;
}

/** Gathers events into runs, and finds the run of a request. */
export class RunLog {
  /** Grows with each event. */
  version = 0;
  private readonly attempts = new Map<string, Attempt[]>();

  has(runId: string): boolean {
    return this.attempts.has(runId);
  }

  /** The events of one run must come in order. Its first ones may have been deleted for their age. */
  add(event: RunEvent): void {
    const { type, at, runId } = event;
    const attempts = this.attempts.get(runId) ?? [];
    this.attempts.set(runId, attempts);
    let attempt = attempts.findLast(({ run }) => run.startedAt <= at);
    if (!attempt || (type === "session.started" && attempt.run.startedAt < at)) {
      attempts.push((attempt = { run: emptyRun(at), endedAt: null }));
    }
    attempt.run = withEvent(attempt.run, event);
    if (type === "session.ended") attempt.endedAt = at;
    this.version++;
  }

  /** By request index, the run of each request that has one. */
  join(requests: readonly Request[]): Map<number, RecordedRun> {
    const runs = new Map<number, RecordedRun>();
    if (this.attempts.size === 0) return runs;
    const byTime = [...this.attempts.values()].flat().sort((a, b) => a.run.startedAt - b.run.startedAt);
    const firstTurns = new Map<Attempt, number>();

    function byId(attempts: Attempt[] = [], { startedAt }: Request): Attempt | undefined {
      return attempts.findLast(({ run }) => run.startedAt <= startedAt) ?? attempts[0];
    }

    /** A trajectory can stop while the session goes on, so a run without an end covers one turn only. */
    function around({ startedAt, turn }: Request): Attempt | undefined {
      const attempt = byTime[firstIndex(byTime.length, (index) => byTime[index].run.startedAt > startedAt) - 1];
      if (!attempt) return undefined;
      if (attempt.endedAt !== null) return startedAt <= attempt.endedAt ? attempt : undefined;
      if (!firstTurns.has(attempt)) firstTurns.set(attempt, turn);
      return firstTurns.get(attempt) === turn ? attempt : undefined;
    }

    for (const request of requests) {
      const attempt = request.runId ? byId(this.attempts.get(request.runId), request) : around(request);
      if (attempt) runs.set(request.index, attempt.run);
    }
    return runs;
  }
}
