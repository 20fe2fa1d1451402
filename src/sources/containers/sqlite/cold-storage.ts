// Fetches a cold session's archives, from the database or from the agent's cold folder, and checks that they are whole.
import { hash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../../util/errors";
import { formatCount } from "../../../util/format";
import { t } from "../../../util/translate";
import { checkEntryCount, checkHeldSize } from "../../limits";
import type { ReadOptions } from "../../read-options";
import { memorySource, readHead } from "../byte-source";
import { realFileOf, statOf, withFile } from "../files";
import { decompress } from "../zstd";
import { unwrapCold, type ColdRows } from "./cold-archive";
import type { ColdPart, Store } from "./store";

/** No other name is looked for, so none can lead out of the cold folder. */
const ARCHIVE_NAME = /^[0-9a-f]{64}\.jsonl\.zst$/;

/** Reads a session's rows from cold storage. Null for a session that is not cold. `path` is the database's. */
export async function readCold(
  store: Store,
  path: string,
  session: string,
  { signal }: ReadOptions,
): Promise<ColdRows | null> {
  const cold = store.cold(session);
  if (!cold) return null;
  if (cold.storage !== "file" && cold.storage !== "sqlite") {
    throw new InputError(t("The session is in a kind of cold storage that Prunescope does not know."));
  }
  const parts: ColdRows[] = [];
  let [unpackedBytes, events] = [0, 0];
  for (const part of cold.parts) {
    const file = cold.storage === "file" ? fileOf(path, part) : null;
    const bytes = file ? readWhole(file) : store.coldBlob(session, part);
    if (part.sha256 && hash("sha256", bytes) !== part.sha256) throw damaged(file);
    const unpacked = await decompress(memorySource([bytes]), { signal }, () => damaged(file));
    checkHeldSize((unpackedBytes += unpacked.size()));
    const unwrapped = await unwrapCold(unpacked, { signal });
    if (!unwrapped) throw new InputError(t("The session's cold archive has a format that Prunescope does not know."));
    checkEntryCount((events += unwrapped.rows.length));
    parts.push(unwrapped);
  }
  const unknownLines = parts.reduce((sum, part) => sum + part.unknownLines, 0);
  if (events < cold.events && unknownLines === 0) {
    throw new InputError(
      t(
        "The session's cold archive is incomplete: it holds {0} of {1} entries.",
        formatCount(events),
        formatCount(cold.events),
      ),
    );
  }
  return { rows: parts.flatMap(({ rows }) => rows).sort((a, b) => a.seq - b.seq), unknownLines };
}

/** Where an archive may lie. */
export const coldPaths = (database: string, name: string): string[] =>
  [resolve(database), realFileOf(database)].map((path) => join(dirname(path), "../sessions/cold", name));

function fileOf(database: string, { name }: ColdPart): string {
  if (!ARCHIVE_NAME.test(name)) {
    throw new InputError(t("The database gives the session's cold archive a name that OpenClaw does not use."));
  }
  const files = coldPaths(database, name);
  const file = files.find(statOf);
  if (!file) throw new InputError(t("The session is in cold storage, and its archive {0} is missing.", files[0]));
  return file;
}

function readWhole(file: string): Buffer {
  return withFile(file, ({ source }) => {
    checkHeldSize(source.size());
    return readHead(source, source.size());
  });
}

const damaged = (file: string | null): InputError =>
  new InputError(
    file
      ? t("The session's cold archive {0} is damaged or incomplete.", file)
      : t("The session's cold archive in the database is damaged or incomplete."),
  );
