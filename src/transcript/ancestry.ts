import type { Entry } from "./model";

/** Answers "is this entry on the path to that one?" in logarithmic time, for a list of entries that may grow. */
export class Ancestry {
  private readonly depths: number[] = [];
  /** Skew-binary jump pointers, each to the parent or to a farther ancestor. */
  private readonly jumps: number[] = [];

  constructor(private readonly entries: readonly Entry[]) {}

  /** An entry counts as lying on its own path. */
  leadsTo(ancestor: number, index: number): boolean {
    if (ancestor < 0 || ancestor >= index) return ancestor >= 0 && ancestor === index;
    this.extendTo(index);
    let at = index;
    while (at > ancestor) {
      const jump = this.jumps[at];
      at = jump >= ancestor && jump < at ? jump : this.entries[at].parent;
    }
    return at === ancestor;
  }

  /** Discards the jump pointers, which is necessary once an entry's parent has changed. */
  forget(): void {
    this.depths.length = 0;
    this.jumps.length = 0;
  }

  private extendTo(last: number): void {
    const { depths, jumps } = this;
    for (let index = depths.length; index <= last; index++) {
      const { parent } = this.entries[index];
      if (parent < 0) {
        depths.push(0);
        jumps.push(index);
      } else {
        const jump = jumps[parent];
        const evenSteps = depths[parent] - depths[jump] === depths[jump] - depths[jumps[jump]];
        depths.push(depths[parent] + 1);
        jumps.push(evenSteps ? jumps[jump] : parent);
      }
    }
  }
}
