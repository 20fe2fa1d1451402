import { dirname, join } from "node:path";
import { nameOf } from "../../inspection/glimpse";
import type { Inspection } from "../../inspection/inspection";
import type { Following } from "../../inspection/protocol";
import { isFile } from "../../sources/containers/files";
import { BusyDatabaseError } from "../../sources/containers/sqlite/database";
import { successorOf, type SessionAddress } from "../../sources/discovery/successor";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";

/** Keeps an inspection up with its file, and knows what has become of that. */
export class FollowedSession {
  name: string | null;
  successor: SessionAddress | null = null;
  /** Nothing may be written when a lock ends, so the next attempt cannot wait for a change. */
  isLockedOut = false;
  private gone = false;
  private problem: string | null = null;
  /** The index forgets a session's key when it moves on. */
  private key: string | null = null;

  constructor(
    private readonly inspection: Inspection,
    private readonly file: string | null,
  ) {
    this.name = nameOf(inspection.transcript);
    this.key = inspection.transcript.info.sessionKey;
  }

  get following(): Following {
    return { gone: this.gone, notice: this.notice(), hasSuccessor: this.successor !== null };
  }

  /** The files whose changes can show that the key has moved. */
  get keyPaths(): string[] {
    const { file, inspection } = this;
    if (!file) return [];
    const isStore = inspection.transcript.info.container === "sqlite";
    return isStore ? inspection.watchPaths.transcript : [dirname(file), join(dirname(file), "sessions.json")];
  }

  /** Returns whether there is anything new to show. */
  async readOn(): Promise<boolean> {
    const { inspection } = this;
    const before = this.notice();
    try {
      const change = await inspection.refresh();
      [this.gone, this.problem, this.isLockedOut] = [change === "gone", null, false];
      this.key = inspection.transcript.info.sessionKey ?? this.key;
      if (change === "appended" || change === "reloaded") this.name = nameOf(inspection.transcript);
      return change !== "unchanged" || before !== null;
    } catch (error) {
      // A store's rows are held in memory, so what was read stays whole whatever happens to the file.
      if (!(error instanceof InputError) || inspection.transcript.info.container !== "sqlite") throw error;
      [this.problem, this.isLockedOut] = [error.message, error instanceof BusyDatabaseError];
      return this.notice() !== before;
    }
  }

  /** Returns whether the answer has changed. */
  async lookForSuccessor(): Promise<boolean> {
    const { file, key, successor: before } = this;
    if (!file || !key) return false;
    try {
      this.successor = await successorOf(file, this.inspection.transcript.info, key);
    } catch (error) {
      // Reading on meets the same hindrance, and reports it.
      if (!(error instanceof InputError)) throw error;
    }
    return JSON.stringify(this.successor) !== JSON.stringify(before);
  }

  private notice(): string | null {
    if (this.isLockedOut) return t("The database is busy. New turns will appear as soon as it can be read again.");
    if (this.problem) return `${this.problem} ${t("This is the session as it was last read.")}`;
    if (!this.gone) return null;
    return this.file && isFile(this.file)
      ? t("The file was cut short or no longer holds this session. This is the session as it was last read.")
      : t("The file has been moved or deleted. This is the session as it was last read.");
  }
}
