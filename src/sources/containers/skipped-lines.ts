import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { checkSkippedCount } from "../limits";

const LISTED = 5;

export const listSome = (items: readonly (string | number)[], total: number): string =>
  items.slice(0, LISTED).join(", ") + (total > LISTED ? ", …" : "");

/** Keeps count of the lines that cannot be read. */
export class SkippedLines {
  private readonly first: number[] = [];
  private count = 0;

  add(line: number): void {
    checkSkippedCount(++this.count);
    if (this.first.length < LISTED) this.first.push(line);
  }

  /** Why most of a file cannot be read, or null if most of it can. */
  likelyCause(readable: number): string | null {
    return this.count > Math.max(readable, LISTED)
      ? t(
          "Most of the file's lines are not whole JSON objects. Long lines may have been wrapped when it was copied: use the original file.",
        )
      : null;
  }

  /** `tornLine` is a last line that cannot be read yet. */
  notices(readable: number, tornLine: number | null = null): string[] {
    const lines = tornLine === null ? this.first : [...this.first, tornLine];
    const count = this.count + Number(tornLine !== null);
    if (count === 0) return [];
    if (count === 1) return [t("Skipped 1 unreadable line ({0}).", lines[0])];
    const cause = this.likelyCause(readable);
    const notice = t("Skipped {0} unreadable lines ({1}).", formatCount(count), listSome(lines, count));
    return cause ? [notice, cause] : [notice];
  }
}
