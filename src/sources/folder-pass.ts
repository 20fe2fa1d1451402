import type { Store, StoredSession } from "./containers/sqlite/store";
import { readIndex, type SessionIndex } from "./discovery/session-index";

/** What the sessions of a folder share, read once while they are opened one after another and not followed. */
export class FolderPass {
  private readonly indexes = new Map<string, SessionIndex>();
  private readonly stores = new Map<string, Map<string, StoredSession>>();

  indexIn(folder: string): SessionIndex {
    if (!this.indexes.has(folder)) this.indexes.set(folder, readIndex(folder));
    return this.indexes.get(folder)!;
  }

  sessionIn(store: Store, path: string, id: string): StoredSession | undefined {
    if (!this.stores.has(path)) this.stores.set(path, new Map(store.sessions().map((each) => [each.id, each])));
    return this.stores.get(path)!.get(id);
  }
}
