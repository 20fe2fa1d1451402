import type { Transcript } from "../../transcript/model";
import { fileToOpen } from "../discovery/file-names";
import { agentFolderOf, storeIn } from "../discovery/state-folders";
import { RunLog } from "./run-log";
import { RecordDatabase, RecordFile } from "./stores";
import { eventOfLine, trajectoryFiles } from "./trajectory-files";
import { readTrajectoryRows } from "./trajectory-rows";

/** The recorded runs of one session, from every place that holds some. */
export class Trajectory {
  readonly runs = new RunLog();
  private readonly session: string;
  private readonly database: RecordDatabase | null;
  private readonly files: RecordFile[];
  /** The runs that were looked for in other sessions. */
  private readonly sought = new Set<string>();
  private lastSeq = -1;
  private hasDamagedRows = false;

  constructor(transcriptFile: string, { info }: Transcript) {
    const agentFolder = agentFolderOf(transcriptFile);
    const beside = agentFolder && storeIn(agentFolder);
    const database = info.container === "sqlite" ? transcriptFile : beside;
    this.session = info.id;
    this.database = database ? new RecordDatabase(database) : null;
    // A bundle holds its runs' events among those of the transcript.
    const own =
      info.container === "bundle" ? [fileToOpen(transcriptFile)].filter((file) => file.endsWith(".jsonl")) : null;
    this.files = (own ?? trajectoryFiles(transcriptFile, info.id, agentFolder)).map((file) => new RecordFile(file));
  }

  get damagedFiles(): string[] {
    const { database, files, hasDamagedRows } = this;
    const stores = [...files, ...(database ? [database] : [])];
    return stores.filter((store) => store.isDamaged || (store === database && hasDamagedRows)).map(({ file }) => file);
  }

  /** Reads what was added. */
  async readOn({ requests }: Transcript): Promise<void> {
    const { runs, session, sought } = this;
    for (const file of this.files) {
      file.readOn((line) => {
        const event = eventOfLine(line, session);
        if (event && event !== "damaged") runs.add(event);
        return event !== "damaged";
      });
    }
    if (!this.database) return;
    const wanted = new Set<string>();
    for (const { runId } of requests) if (runId && !runs.has(runId) && !sought.has(runId)) wanted.add(runId);
    const read = await this.database.readIfChanged((database) =>
      readTrajectoryRows(database, session, this.lastSeq, [...wanted]),
    );
    if (!read) return;
    for (const runId of wanted) sought.add(runId);
    for (const event of read.events) runs.add(event);
    this.lastSeq = read.lastSeq;
    this.hasDamagedRows ||= read.isDamaged;
  }
}
