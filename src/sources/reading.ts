import { InputError, UsageError } from "../util/errors";
import { t } from "../util/translate";
import type { Line } from "./containers/lines";
import { listSome, SkippedLines } from "./containers/skipped-lines";
import type { Format, Linked, Linker, SessionChoice, TextAt } from "./formats/format";
import { checkEntryCount } from "./limits";

export const newestFirst = (a: SessionChoice, b: SessionChoice): number => b.updatedAt - a.updatedAt;

export function unknownSession(ids: readonly string[]): UsageError {
  const printable = ids.map((id) => id.slice(0, 100).replace(/[^\w.@:-]/g, "?"));
  const message = t("This file holds no session with that id. It holds: {0}", listSome(printable, ids.length));
  return new UsageError(message, "session");
}

/** Passes lines to a format's linker, and keeps count of those that cannot be read. */
export class Assembly {
  private readonly linker: Linker;
  private readonly skipped = new SkippedLines();
  private records = 0;

  constructor(format: Format, textAt: TextAt, keptBytes = 0) {
    this.linker = format.createLinker(textAt, keptBytes);
  }

  get amendments(): number {
    return this.linker.amendments;
  }

  add(line: Line): void {
    if (line.record) {
      checkEntryCount(this.records++);
      this.linker.add(line.record, line);
    } else {
      this.skipped.add(line.line);
    }
  }

  /** `tornLine` is a last line that cannot be read yet. */
  finish(session: string | undefined, tornLine: number | null): Linked {
    const linked = this.linker.finish(session);
    const cause = this.skipped.likelyCause(this.records);
    if (cause && linked.requests.length === 0) throw new InputError(cause);
    return { ...linked, notices: [...this.skipped.notices(this.records, tornLine), ...linked.notices] };
  }
}
