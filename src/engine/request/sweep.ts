interface Step {
  position: number;
  saving: number;
  /** The most that was saved at any point before it. A step can lose ground, as when a short result is cleared. */
  bestBefore: number;
}

/**
 * Shrinks results oldest first until enough is saved. OpenClaw starts from the top for every request; this carries on
 * from where the last request stopped and takes steps back as needed, which ends in the same place.
 */
export class Sweep {
  saved = 0;
  private readonly steps: Step[] = [];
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

  /** `shrink` returns what it saved, or null for a position that it passes over. */
  run(
    from: number,
    to: number,
    isEnough: (saved: number) => boolean,
    shrink: (position: number) => number | null,
  ): void {
    const { steps } = this;
    while (steps.length > 0 && isEnough(steps[steps.length - 1].bestBefore))
      this.retreatTo(steps[steps.length - 1].position);
    // How far the last step goes can depend on what is left to save.
    if (steps.length > 0) this.retreatTo(steps[steps.length - 1].position);
    for (this.next = Math.max(this.next, from); this.next < to && !isEnough(this.saved); this.next++) {
      const saving = shrink(this.next);
      if (saving === null) continue;
      const bestBefore = Math.max(this.saved, steps[steps.length - 1]?.bestBefore ?? 0);
      steps.push({ position: this.next, saving, bestBefore });
      this.saved += saving;
    }
  }

  /** Makes the steps so far permanent. */
  keep(): void {
    this.steps.length = 0;
    this.saved = 0;
  }
}
