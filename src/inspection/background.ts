import { setTimeout } from "node:timers/promises";
import { pause } from "./pause";

const FRAME_MS = 16;
const QUIET_MS = 300;

/** Paces a long job whose steps would hold up the page: after a slow one, it waits until the user is idle. */
export class Background {
  private askedAt = -Infinity;

  noteQuestion(): void {
    this.askedAt = performance.now();
  }

  /** `beforeStep` may throw to give the job up. */
  async run(steps: Iterator<unknown>, beforeStep: () => void): Promise<void> {
    for (let wasSlow = false; ;) {
      await pause();
      while (wasSlow && performance.now() - this.askedAt < QUIET_MS) await setTimeout(QUIET_MS / 4);
      beforeStep();
      const start = performance.now();
      if (steps.next().done) return;
      wasSlow = performance.now() - start > 3 * FRAME_MS;
    }
  }
}
