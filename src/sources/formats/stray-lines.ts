import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import type { Place } from "./format";

/** The lines of another program's transcript, as when two files were joined into one. */
export class StrayLines {
  private count = 0;
  private first = 0;

  add({ line }: Place): void {
    this.count++;
    this.first ||= line;
  }

  notices(): string[] {
    if (this.count === 0) return [];
    return [
      t(
        "Lines from another program's transcript were left out: {0}, the first at line {1}. Save them as a file of their own.",
        formatCount(this.count),
        this.first,
      ),
    ];
  }
}
