// What a list shows of each session. It holds text, so it is kept in memory only.
import { firstPromptOf, lastTimeOf, nameOf } from "../inspection/glimpse";
import { stampOf } from "../sources/containers/files";
import { withStore, type Store, type StoredSession } from "../sources/containers/sqlite/store";
import { isDatabase } from "../sources/detect";
import type { ListedSession } from "../sources/discovery/list-sessions";
import { endsInStore, endsOfFile, workingFolderOf, type Ends } from "../sources/ends";
import { openTranscript } from "../sources/open";
import { isUsersError } from "../util/errors";

export interface Label {
  /** The title that the transcript itself holds. */
  title: string | null;
  prompt: string | null;
  /** The time of its last entry, or 0. */
  lastAt: number;
  /** The folder in which pi or Claude Code worked. */
  project: string | null;
  /** The session that it is a subagent of, where the transcript says so. */
  parent: string | null;
  /** Another program wrote it, and it holds no message. */
  isBlank: boolean;
  /** Not all of it was read, so it may have a later title. */
  hasGap: boolean;
}

type Address = Pick<ListedSession, "file" | "id">;

const NO_LABEL: Label = {
  title: null,
  prompt: null,
  lastAt: 0,
  project: null,
  parent: null,
  isBlank: false,
  hasGap: true,
};

const isEnough = (ends: Ends): boolean => firstPromptOf(ends)?.isTelling === true && lastTimeOf(ends) > 0;

function labelOf(ends: Ends | null, project: string | null = null): Label {
  if (!ends) return NO_LABEL;
  const { info, entries } = ends.transcript;
  const hasGap = ends.tailFrom !== null;
  return {
    title: info.title,
    prompt: firstPromptOf(ends)?.text ?? null,
    lastAt: lastTimeOf(ends),
    project,
    parent: info.origin?.relation === "subagent" ? info.origin.id : null,
    isBlank: project === null && info.format === "claude-code" && !hasGap && !entries.some(({ facts }) => facts),
    hasGap,
  };
}

/** A file that cannot be read now keeps the label that it had. */
function passOver(error: unknown): void {
  if (!isUsersError(error)) throw error;
}

/** Reads each session's two ends, and again only after it has changed. */
export class Labels {
  private readonly files = new Map<string, { stamp: string; label: Label }>();
  private readonly stores = new Map<string, Map<string, { stamp: string; label: Label }>>();
  /** The name of every session in a file that was read whole, by id. */
  private readonly names = new Map<string, { stamp: string; byId: Map<string, string | null> }>();

  of({ file, id }: Address): Label | undefined {
    return (this.stores.get(file)?.get(id) ?? this.files.get(file))?.label;
  }

  /** Known only after `readWhole`. */
  fullNameOf({ file, id }: Address): string | null {
    return this.names.get(file)?.byId.get(id) ?? null;
  }

  /** Brings the labels of these sessions up to date, in their order. `onStep` can let other work in. */
  async read(sessions: readonly ListedSession[], onStep: () => Promise<void>): Promise<void> {
    const agents = new Map(sessions.map(({ file, agent }) => [file, agent]));
    for (const known of [this.files, this.stores, this.names])
      for (const file of known.keys()) if (!agents.has(file)) known.delete(file);
    for (const [file, agent] of agents) await this.readFile(file, agent, onStep).catch(passOver);
  }

  /** For a title in the middle of a file, and for the sessions inside another's. Returns whether it had to read. */
  async readWhole(file: string): Promise<boolean> {
    const stamp = stampOf([file]);
    if (this.stores.has(file) || this.names.get(file)?.stamp === stamp) return false;
    const opened = await openTranscript(file).catch(passOver);
    if (!opened) return false;
    try {
      const all = [opened.transcript, ...opened.transcript.neighbours()];
      this.names.set(file, { stamp, byId: new Map(all.map((each) => [each.info.id, nameOf(each)])) });
    } catch (error) {
      passOver(error);
    } finally {
      opened.close();
    }
    return true;
  }

  private async readFile(file: string, agent: string | null, onStep: () => Promise<void>): Promise<void> {
    const stamp = stampOf([file]);
    if (this.files.get(file)?.stamp === stamp) return;
    if (isDatabase(file)) return withStore(file, (store) => this.readStore(file, store, onStep));
    const ends = await endsOfFile(file, isEnough);
    const hasProject = agent === null && ends?.transcript.info.writtenByOpenClaw === false;
    this.files.set(file, { stamp, label: labelOf(ends, hasProject ? workingFolderOf(file) : null) });
    await onStep();
  }

  private async readStore(file: string, store: Store, onStep: () => Promise<void>): Promise<void> {
    const known = this.stores.get(file) ?? new Map();
    this.stores.set(file, known);
    // A session's own time can stay the same while rows are added.
    const stampIn = ({ id, updatedAt, archive }: StoredSession): string =>
      `${updatedAt} ${archive?.name ?? store.seqFromEnd(id, 1)}`;
    for (const session of store.sessions()) {
      const stamp = stampIn(session);
      if (known.get(session.id)?.stamp === stamp) continue;
      const ends = await endsInStore(store, session, isEnough).catch(passOver);
      known.set(session.id, { stamp, label: labelOf(ends ?? null) });
      await onStep();
    }
  }
}
