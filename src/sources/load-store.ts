import { InputError } from "../text/errors";
import { formatCount } from "../text/format";
import { t } from "../text/translate";
import type { ReleaseEvidence } from "../transcript/model";
import { memorySource } from "./byte-source";
import { coldArchiveMessage } from "./detect";
import { isFile } from "./files";
import type { Linked } from "./format";
import { readLines, viewOf, type Change, type Loaded, type View } from "./loaded";
import { unknownSession, type ReadOptions } from "./reading";
import { RowReader } from "./row-reader";
import { agentOf } from "./state-folders";
import { withStore, type Store, type StoredSession } from "./store";

const ATTEMPTS = 3;

/** Reads one session of an agent's SQLite database. */
export function loadStore(path: string, options: ReadOptions): Promise<Loaded> {
  return withStore(path, async (store) => {
    let sessions = store.sessions();
    let session = choose(store, sessions, options.session);
    const { id, archive } = session;
    const { agent, release } = store.owner();
    const content = archive ? await readArchive(store, archive.name, options) : await readRows(store, id, options);
    const evidence: ReleaseEvidence[] = archive ? [] : [{ sign: "sqlite" }];
    if (release) evidence.push({ sign: "named", release, where: "store" });

    function view(): View {
      const linked = content instanceof RowReader ? content.assembly.finish(undefined, null) : content;
      const others = sessions
        .filter((other) => other.id !== id)
        .map(({ id, title, updatedAt }) => ({ id, title, updatedAt }));
      const notices = [...linked.notices];
      if (options.session === undefined && others.length > 0) {
        notices.push(
          t(
            "This database holds {0} sessions. The most recently updated one is shown.",
            formatCount(others.length + 1),
          ),
        );
      }
      const bytes = content instanceof RowReader ? content.bytes : (archive?.bytes ?? 0);
      return viewOf(
        { ...linked, info: { ...linked.info, id }, evidence: [...linked.evidence, ...evidence], notices, others },
        { id, container: "sqlite", agent: agent ?? agentOf(path), bytes, index: session.index },
      );
    }

    async function readAdded(current: Store): Promise<Change | "stale"> {
      sessions = current.sessions();
      const now = sessions.find((other) => other.id === id);
      if (!now || (now.archive && !archive)) return "gone";
      session = now;
      if (!(content instanceof RowReader)) return "unchanged";
      const [bytes, amendments] = [content.bytes, content.assembly.amendments];
      if (!(await content.readOn(current, {}))) return "stale";
      if (content.bytes === bytes) return "unchanged";
      return content.assembly.amendments === amendments ? "appended" : "reloaded";
    }

    return {
      watchPaths: [path, `${path}-wal`],
      view,
      catchUp: async () => (isFile(path) ? withStore(path, readAdded) : "gone"),
      close: () => {},
    };
  });
}

function choose(store: Store, sessions: StoredSession[], id: string | undefined): StoredSession {
  if (!store.holdsTranscripts) {
    throw new InputError(
      t(
        "This SQLite database holds no OpenClaw sessions. Before 2026.8.1 they are .jsonl files in the sessions folder.",
      ),
    );
  }
  const live = sessions.find(({ archive }) => !archive);
  const session = id === undefined ? (live ?? sessions.at(0)) : sessions.find((other) => other.id === id);
  if (session) return session;
  if (store.coldSessions().some((cold) => id === undefined || cold === id)) throw new InputError(coldArchiveMessage());
  if (sessions.length === 0) throw new InputError(t("This database holds no sessions yet."));
  throw unknownSession(sessions.map((other) => other.id));
}

async function readArchive(store: Store, name: string, options: ReadOptions): Promise<Linked> {
  const { reader } = await readLines(memorySource([store.archive(name)]), options);
  return reader.finish(undefined);
}

async function readRows(store: Store, id: string, options: ReadOptions): Promise<RowReader> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reader = new RowReader(id);
    if (await reader.readOn(store, options)) return reader;
  }
  throw new InputError(t("The session is being rewritten. Try again in a moment."));
}
