interface Shrinking {
  position: number;
  saving: number;
  /** The step and all before it stand for as long as this much saved would not be enough. */
  holdsUntil: number;
}

/**
 * Shrinks results oldest first until enough is saved. OpenClaw starts from the top for every request; this carries on
 * from where the last request stopped and takes steps back as needed, which ends in the same place.
 */
export class OldestFirstPass {
  saved = 0;
  private readonly steps: Shrinking[] = [];
  private next = 0;

  constructor(private readonly undo: (position: number) => void) {}

  /** Undoes the steps from a position on, because what they acted on has changed. */
  retreatTo(position: number): void {
    if (position >= this.next) return;
    this.next = position;
    while (this.steps.length > 0 && this.steps[this.steps.length - 1].position >= position) {
      const step = this.steps.pop()!;
      this.saved -= step.saving;
      this.undo(step.position);
    }
  }

  /**
   * `shrink` returns what it saved, which can be negative, or null for a position that it passes over. Where a step
   * goes only as far as needed, `mostSaved` gives the saving that it aims for at most.
   */
  run(
    from: number,
    to: number,
    isEnough: (saved: number) => boolean,
    shrink: (position: number) => number | null,
    mostSaved?: (position: number) => number,
  ): void {
    const { steps } = this;
    while (steps.length > 0 && isEnough(steps[steps.length - 1].holdsUntil)) {
      this.retreatTo(steps[steps.length - 1].position);
    }
    for (this.next = Math.max(this.next, from); this.next < to && !isEnough(this.saved); this.next++) {
      const justShort = this.saved + (mostSaved?.(this.next) ?? 1) - 1;
      const saving = shrink(this.next);
      if (saving === null) continue;
      // A step that went only part of the way is taken again next time.
      const holdsUntil = isEnough(justShort) ? Infinity : Math.max(justShort, steps[steps.length - 1]?.holdsUntil ?? 0);
      steps.push({ position: this.next, saving, holdsUntil });
      this.saved += saving;
    }
  }

  /** Makes the steps so far permanent. */
  keep(): void {
    this.steps.length = 0;
    this.saved = 0;
  }
}
