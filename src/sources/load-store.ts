import type { ReleaseEvidence } from "../transcript/model";
import { InputError } from "../util/errors";
import { formatCount } from "../util/format";
import { t } from "../util/translate";
import { memorySource } from "./containers/byte-source";
import { isFile, realFileOf } from "./containers/files";
import { BusyDatabaseError } from "./containers/sqlite/database";
import { RowReader } from "./containers/sqlite/row-reader";
import { newerSchemaNotice, NEWEST_SCHEMA, withStore, type Store, type StoredSession } from "./containers/sqlite/store";
import { usesLog } from "./containers/sqlite/wal";
import type { IndexEntry } from "./discovery/session-index";
import { agentOf } from "./discovery/state-folders";
import type { Linked } from "./formats/format";
import { withUnknown } from "./formats/with-unknown";
import { resultOf, type Loaded, type ReadResult, type RefreshResult } from "./loaded";
import { readLines } from "./read-lines";
import type { ReadOptions } from "./read-options";
import { unknownSession } from "./reading";

const ATTEMPTS = 3;

/** What one visit to the database found. */
interface Visit {
  sessions: StoredSession[];
  session: StoredSession;
  index: IndexEntry;
  agent: string | null;
  release: string | null;
  schema: number;
  content: RowReader | Linked;
}

/** Reads one session of an agent's SQLite database. */
export async function loadStore(path: string, options: ReadOptions): Promise<Loaded> {
  let last = await withStore(path, async (store) => {
    const byId = options.pass?.once(path, () => new Map(store.sessions().map((each) => [each.id, each])));
    const known = options.session === undefined ? undefined : byId?.get(options.session);
    const sessions = known ? [known] : store.sessions();
    const session = chooseSession(store, sessions, options.session);
    const { id, archive } = session;
    const content = await (archive ? readArchive(store, archive.name, options) : readRows(store, path, id, options));
    return visitOf(store, sessions, session, content);
  });
  /** False from the moment that the reader takes in rows until their visit has proved sound. */
  let canReadOn = true;

  async function revisit(store: Store): Promise<{ refreshed: RefreshResult; visit: Visit }> {
    const sessions = store.sessions();
    const session = sessions.find(({ id }) => id === last.session.id);
    if (!session || (session.archive && !last.session.archive)) return { refreshed: "gone", visit: last };
    const { content, refreshed } = await readAdded(store);
    const visit = visitOf(store, sessions, session, content);
    const isUpgraded = visit.schema !== last.schema || visit.release !== last.release;
    return { refreshed: isUpgraded ? "reloaded" : refreshed, visit };
  }

  async function readAdded(store: Store): Promise<{ refreshed: RefreshResult; content: Visit["content"] }> {
    const { content, session } = last;
    if (!(content instanceof RowReader)) return { refreshed: "unchanged", content };
    const [rows, amendments] = [content.count, content.assembly.amendments];
    if (canReadOn) {
      canReadOn = false;
      if (await content.readOn(store, {})) {
        if (content.count === rows) return { refreshed: "unchanged", content };
        return { refreshed: content.assembly.amendments === amendments ? "appended" : "reloaded", content };
      }
    }
    return { refreshed: "reloaded", content: await readRows(store, path, session.id, {}) };
  }

  async function catchUp(): Promise<RefreshResult> {
    if (!isFile(path)) return "gone";
    const { refreshed, visit } = await withStore(path, revisit);
    last = visit;
    canReadOn ||= refreshed !== "gone";
    return refreshed;
  }

  return {
    watchPaths: [path, `${realFileOf(path)}-wal`],
    result: () => resultOfVisit(last, path, options.session !== undefined),
    catchUp,
    close: () => {},
  };
}

function visitOf(store: Store, sessions: StoredSession[], session: StoredSession, content: Visit["content"]): Visit {
  return { sessions, session, index: store.indexOf(session), ...store.owner(), schema: store.schema, content };
}

function resultOfVisit(visit: Visit, path: string, wasChosen: boolean): ReadResult {
  const { sessions, session, index, agent, release, schema, content } = visit;
  const { id, archive } = session;
  let linked = content instanceof RowReader ? content.finish() : content;
  if (schema > NEWEST_SCHEMA) linked = withUnknown(linked, { kind: "schema", from: 0 }, newerSchemaNotice(schema));

  const evidence: ReleaseEvidence[] = [...linked.evidence];
  evidence.push({ sign: "schema", version: schema, at: null });
  if (release) evidence.push({ sign: "named", release, where: "store", at: null });

  const others = sessions
    .filter((other) => other.id !== id)
    .map(({ id, title, updatedAt }) => ({ id, title, updatedAt }));
  const notices = [...linked.notices];
  if (!wasChosen && others.length > 0) {
    notices.push(
      t("This database holds {0} sessions. The most recently updated one is shown.", formatCount(others.length + 1)),
    );
  }
  if (mayLackLog(path)) {
    notices.push(
      t(
        "No -wal file lies beside this database. If it was copied while OpenClaw ran, its newest turns may be missing.",
      ),
    );
  }
  const bytes = content instanceof RowReader ? content.bytes : (archive?.bytes ?? 0);
  return resultOf(
    { ...linked, info: { ...linked.info, id }, evidence, notices, others },
    { id, container: "sqlite", agent: agent ?? agentOf(path), bytes, index },
  );
}

/** A database that was closed has no log either, so only one that shows signs of being a copy is doubted. */
function mayLackLog(path: string): boolean {
  if (!isFile(path)) return false;
  const file = realFileOf(path);
  if (isFile(`${file}-wal`)) return false;
  return isFile(`${file}-shm`) || (agentOf(file) === null && usesLog(file));
}

export function chooseSession(store: Store, sessions: StoredSession[], id: string | undefined): StoredSession {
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
  if (sessions.length === 0) throw new InputError(t("This database holds no sessions yet."));
  throw unknownSession(sessions.map((other) => other.id));
}

async function readArchive(store: Store, name: string, options: ReadOptions): Promise<Linked> {
  const { finish } = await readLines(memorySource([store.archive(name)]), options);
  return finish(undefined);
}

async function readRows(store: Store, path: string, id: string, options: ReadOptions): Promise<RowReader> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reader = new RowReader(path, id, options.keptBytes);
    if (await reader.readOn(store, options)) return reader;
  }
  throw new BusyDatabaseError(t("The session is being rewritten. Try again in a moment."));
}
