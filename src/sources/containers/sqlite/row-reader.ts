import { firstIndex } from "../../../util/first-index";
import { t } from "../../../util/translate";
import type { Linked, TextAt } from "../../formats/format";
import { sessionFormat } from "../../formats/session/format";
import { withUnknown } from "../../formats/with-unknown";
import { checkHeldSize, checkLineLength } from "../../limits";
import { pause, type ReadOptions } from "../../read-options";
import { Assembly } from "../../reading";
import { parseRecord } from "../lines";
import { withUnknownColdLines } from "./cold-archive";
import { readCold } from "./cold-storage";
import type { Pager, Row, Store } from "./store";
import { unpack } from "./unpack-row";

/** Larger pages outlive collections, which adds 20 MB to the peak. */
const PAGE_ROWS = 32;

/** Takes from `archived` every row that the table lacks or has emptied. */
function withArchived(pageFrom: Pager, archived: Row[]): Pager {
  return (fromSeq, count) => {
    const start = firstIndex(archived.length, (i) => archived[i].seq >= fromSeq);
    const rows = new Map(archived.slice(start, start + count).map((row) => [row.seq, row]));
    for (const row of pageFrom(fromSeq, count)) {
      if (row.stored?.length !== 0 || !rows.has(row.seq)) rows.set(row.seq, row);
    }
    return [...rows.values()].sort((a, b) => a.seq - b.seq).slice(0, count);
  };
}

/**
 * Reads a session's rows, and later those that are added. They are kept as stored, compressed or not, so that
 * the database is not held open and text outlives a rewrite or deletion.
 */
export class RowReader {
  readonly assembly: Assembly;
  /** The size of the rows' JSON. */
  bytes = 0;
  private readonly rows: Buffer[] = [];
  private heldBytes = 0;
  private lastSeq = Number.MIN_SAFE_INTEGER;
  private revision: string | null = null;
  private lastArchivedSeq = -Infinity;
  private unknownColdLines = 0;
  /** The position of the first row that cannot be read, counted from 1 as lines are. */
  private firstUnreadable: number | null = null;

  constructor(
    private readonly path: string,
    private readonly session: string,
    keptBytes?: number,
  ) {
    const textAt: TextAt = ({ line, offset }) => unpack(this.rows[offset], line).toString();
    this.assembly = new Assembly(sessionFormat, textAt, keptBytes);
  }

  get count(): number {
    return this.rows.length;
  }

  /** Returns false if rows that were already read have since been rewritten, gone cold or come back. */
  async readOn(store: Store, options: ReadOptions): Promise<boolean> {
    const inTable = store.pager(this.session);
    const isFirst = this.revision === null;
    const isCurrent = (): boolean => store.revision(this.session) === this.revision;
    this.revision ??= store.revision(this.session);
    if (!isCurrent()) return false;
    const last = this.lastSeq > this.lastArchivedSeq ? this.rows.at(-1) : undefined;
    if (last && !last.equals(inTable(this.lastSeq, 1)[0]?.stored ?? new Uint8Array())) return false;
    try {
      const cold = isFirst ? await readCold(store, this.path, this.session, options) : null;
      if (cold) {
        this.unknownColdLines = cold.unknownLines;
        this.lastArchivedSeq = cold.rows.at(-1)?.seq ?? -Infinity;
      }
      const total = Math.max(this.rows.length + store.countRows(this.session, this.lastSeq), cold?.rows.length ?? 0);
      await this.readPages(cold ? withArchived(inTable, cold.rows) : inTable, total, options);
    } catch (error) {
      // An archive may be deleted when its session comes back.
      if (isCurrent()) throw error;
    }
    return isCurrent();
  }

  finish(): Linked {
    const linked = withUnknownColdLines(this.assembly.finish(undefined, null), this.unknownColdLines);
    const { firstUnreadable } = this;
    if (firstUnreadable === null) return linked;
    const from = firstIndex(linked.entries.length, (i) => linked.entries[i].line > firstUnreadable);
    const notice = t("The unreadable rows are damaged, or stored in a way that Prunescope does not know.");
    return withUnknown(linked, { kind: "row", from }, notice);
  }

  private async readPages(pageFrom: Pager, total: number, options: ReadOptions): Promise<void> {
    for (;;) {
      const page = pageFrom(this.lastSeq + 1, PAGE_ROWS);
      if (page.length === 0) break;
      for (const { seq, stored } of page) {
        checkLineLength(stored?.length ?? Infinity, this.rows.length + 1);
        checkHeldSize((this.heldBytes += stored!.length));
        this.add(stored!, options);
        this.lastSeq = seq;
      }
      await pause(options, this.bytes, Math.round((this.bytes / this.rows.length) * total));
      if (page.length < PAGE_ROWS) break;
    }
  }

  private add(stored: Buffer, { skims }: ReadOptions): void {
    const offset = this.rows.length;
    const line = offset + 1;
    const json = unpack(stored, line);
    const { recordOf, skim } = skims ? sessionFormat.skimming! : sessionFormat;
    const record = skim?.(json) ?? parseRecord(json.toString(), line, recordOf);
    if (!record) this.firstUnreadable ??= line;
    this.rows.push(stored);
    this.bytes += json.length;
    this.assembly.add({ line, offset, bytes: json.length, record });
  }
}
