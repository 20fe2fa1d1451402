// The events.jsonl of a trajectory bundle: the active branch as events, mixed with those of the runs.
import { InputError } from "../../util/errors";
import { amountOf, objectOf, stringOf, type JsonObject } from "../../util/json";
import { t } from "../../util/translate";
import type { ByteSource } from "../containers/byte-source";
import { objectLines } from "../containers/lines";
import { SkippedLines } from "../containers/skipped-lines";
import { checkEntryCount, checkHeldSize, checkNesting } from "../limits";
import type { ReadOptions } from "../read-options";
import { isTrajectoryEvent, linesOfEntries, type Exported } from "./export";
import { restoreKeys } from "./masked-keys";

/** The oldest format that has everything which a bundle can hold. */
const VERSION = 3;

export async function readBundle(source: ByteSource, options: ReadOptions): Promise<Exported> {
  const events: JsonObject[] = [];
  const skipped = new SkippedLines();
  let release = "";
  let held = 0;
  for await (const { record: event, line, bytes } of objectLines(source, options)) {
    if (!event || !isTrajectoryEvent(event)) {
      skipped.add(line);
    } else if (event.source !== "transcript") {
      if (event.type === "trace.metadata")
        release = stringOf(objectOf(objectOf(event.data).harness).version) || release;
    } else if (event.type !== "tool.call") {
      // A call's own event only repeats a block of its reply.
      checkNesting(event, line);
      checkHeldSize((held += bytes));
      checkEntryCount(events.push(event));
    }
  }
  if (events.length === 0) {
    throw new InputError(
      t("This is an OpenClaw trajectory, a diagnostic log. Open the session's own transcript or database."),
    );
  }
  // The file is sorted by time, which can run backwards.
  events.sort((a, b) => (amountOf(a.sourceSeq) ?? 0) - (amountOf(b.sourceSeq) ?? 0));
  const entries = events.map(entryOf);
  restoreKeys(entries);
  const [{ sessionId, sessionKey }] = events;
  return {
    container: "bundle",
    lines: linesOfEntries([{ type: "session", version: VERSION, id: stringOf(sessionId) }, ...entries]),
    index: { sessionKey: stringOf(sessionKey) },
    release: release || null,
    notices: [
      t(
        "A trajectory bundle holds the active branch only, with secrets, paths and images masked. Abandoned requests are missing from the cost, and sizes can differ from what was sent.",
      ),
      ...skipped.notices(events.length),
    ],
  };
}

function entryOf({ type, entryId, parentEntryId, ts, data }: JsonObject): JsonObject {
  const fields = objectOf(data);
  const name = type === "session.info" ? "session_info" : stringOf(type).replace(/^session\./, "");
  return { ...fields, type: fields.message ? "message" : name, id: entryId, parentId: parentEntryId, timestamp: ts };
}
