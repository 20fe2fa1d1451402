// A row can change while its size, its number and the session's time stay the same, so only its bytes can tell.
import { createHash, randomUUID } from "node:crypto";
import { pause } from "../../read-options";
import { withStore } from "./store";

/** Changes whenever what is read of a session does. It holds no text. */
export interface StoreDigests {
  /** By session id. `coldFiles` are the names of its archives outside the database. */
  sessions: Record<string, { digest: string; coldFiles: string[] }>;
  /** Of the recorded runs, by session id and all together. */
  runs: Record<string, string>;
  allRuns: string;
}

/** What cannot be read gets a digest that no other has, and is left for the session's own reading to report. */
function digestOf(parts: Iterable<Uint8Array | string>): string {
  const digest = createHash("sha1");
  try {
    for (const part of parts) digest.update(part);
  } catch {
    digest.update(randomUUID());
  }
  return digest.digest("base64url").slice(0, 16);
}

export function storeDigests(path: string, signal?: AbortSignal): Promise<StoreDigests> {
  return withStore(path, async (store) => {
    const head = [store.schema, store.owner()];
    const sessions: [string, StoreDigests["sessions"][string]][] = [];
    for (const session of store.sessions()) {
      const { id, archive } = session;
      const cold = archive ? null : store.cold(id);
      const parts = function* (): Generator<Uint8Array | string> {
        yield JSON.stringify([head, store.indexOf(session), cold, store.revision(id)]);
        if (archive) return yield store.archive(archive.name);
        for (const part of cold?.storage === "sqlite" ? cold.parts : []) yield store.coldBlob(id, part);
        yield* store.bytesOf("transcript", id);
      };
      const coldFiles = cold?.storage === "file" ? cold.parts.map(({ name }) => name) : [];
      sessions.push([id, { digest: digestOf(parts()), coldFiles }]);
      await pause({ signal }, 0, 0);
    }
    const runs = store.sessionsWithRuns().map((id) => [id, digestOf(store.bytesOf("runs", id))]);
    return { sessions: Object.fromEntries(sessions), runs: Object.fromEntries(runs), allRuns: digestOf(runs.flat()) };
  });
}
