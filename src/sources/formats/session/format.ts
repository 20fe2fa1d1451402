import { isObject } from "../../../util/json";
import { newestFirst } from "../../reading";
import { severalSessionsNotice, type Format, type Linked, type Linker, type Place, type TextAt } from "../format";
import { StrayLines } from "../stray-lines";
import { SessionLinker } from "./linker";
import { sessionRecordOf, type SessionRecord } from "./record";
import { skimReply, skimResult } from "./skim";

/** The format that OpenClaw and pi share, versions 1 to 4. */
export const sessionFormat: Format<SessionRecord> = {
  recognises: ({ type, id, message }) =>
    (type === "session" && typeof id === "string") || (type === "message" && isObject(message) && "role" in message),
  recordOf: sessionRecordOf,
  skimming: { recordOf: skimReply, skim: skimResult },
  createLinker: (textAt, keptBytes) => new FileLinker(textAt, keptBytes),
};

/** Sorts lines into sessions. A file holds several where transcripts were joined, each after its own header. */
class FileLinker implements Linker<SessionRecord> {
  private readonly first: SessionLinker;
  private readonly byId = new Map<string, SessionLinker>();
  private readonly stray = new StrayLines();
  private current: SessionLinker;
  /** A further header, until the entry after it shows whether it began another session. */
  private header: SessionRecord | null = null;
  private shown: SessionLinker;

  constructor(
    private readonly textAt: TextAt,
    keptBytes: number,
  ) {
    this.first = this.current = this.shown = new SessionLinker(textAt, keptBytes);
  }

  get amendments(): number {
    return this.shown.amendments;
  }

  add(record: SessionRecord, place: Place): void {
    if (record.extra?.isStray) return this.stray.add(place);
    if (record.type === "session") {
      if (this.byId.size > 0) return void (this.header = record);
      this.byId.set(record.id, this.first);
    } else if (this.header) {
      if (!this.current.tree.holds(record.parentId)) this.turnTo(this.header.id);
      this.current.add(this.header, place);
      this.header = null;
    }
    this.current.add(record, place);
  }

  finish(session: string | undefined): Linked {
    const shown = (this.shown = (session !== undefined && this.byId.get(session)) || this.first);
    const linked = shown.linked();
    const rest = [...this.byId].filter(([, other]) => other !== shown);
    const several = rest.length > 0 && session === undefined ? [severalSessionsNotice(rest.length + 1)] : [];
    return {
      ...linked,
      notices: [...several, ...this.stray.notices(), ...linked.notices],
      others: rest
        .map(([id, { tree }]) => ({ id, title: null, updatedAt: tree.entries.at(-1)?.storedAt ?? 0 }))
        .sort(newestFirst),
      neighbours: () => rest.map(([, other]) => other.linked()),
    };
  }

  private turnTo(id: string): void {
    this.current = this.byId.get(id) ?? new SessionLinker(this.textAt);
    this.byId.set(id, this.current);
  }
}
