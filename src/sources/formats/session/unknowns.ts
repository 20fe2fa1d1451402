import type { Entry, Unknown } from "../../../transcript/model";
import { formatCount } from "../../../util/format";
import { t } from "../../../util/translate";

const MOST_NAMED = 5;
/** Names come from the file, so only those that look like a program's are repeated. */
const PLAIN_NAME = /^[\w.:-]{1,60}$/;

/** The markers and entries of a transcript that no known release writes. */
export class UnknownLog {
  private readonly markers = { first: null as Entry | null, count: 0 };
  private readonly entries = { first: null as Entry | null, count: 0 };
  private readonly names = new Set<string>();

  addMarker(entry: Entry): void {
    this.markers.first ??= entry;
    this.markers.count++;
  }

  addEntry(entry: Entry, name: string): void {
    this.entries.first ??= entry;
    this.entries.count++;
    if (this.names.size < MOST_NAMED) this.names.add(PLAIN_NAME.test(name) ? name : "…");
  }

  list(): Unknown[] {
    const { markers, entries } = this;
    return [
      ...(markers.first ? [{ kind: "marker" as const, from: markers.first.index }] : []),
      ...(entries.first ? [{ kind: "entry" as const, from: entries.first.index }] : []),
    ];
  }

  notices(): string[] {
    const { markers, entries } = this;
    const notices: string[] = [];
    if (markers.first) {
      notices.push(
        t(
          "Pruning markers that were not understood: {0}, the first at line {1}. They are damaged, masked by an export, or from a newer OpenClaw. What they hide is replayed from the assumed settings, and may be wrong.",
          formatCount(markers.count),
          markers.first.line,
        ),
      );
    }
    if (entries.first) {
      notices.push(
        t(
          "Entries of a kind that is not known ({0}) were left out: {1}, the first at line {2}. From there on, the model may have been sent something else than is shown.",
          [...this.names].join(", "),
          formatCount(entries.count),
          entries.first.line,
        ),
      );
    }
    return notices;
  }
}
