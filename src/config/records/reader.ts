import { Trajectory } from "../../sources/records/trajectory";
import type { Transcript } from "../../transcript/model";
import { t } from "../../util/translate";
import { NO_RECORDS, type Records } from "./types";

/** Keeps the records of one session current. */
export class RecordReader {
  records: Records = NO_RECORDS;
  private readonly trajectory: Trajectory;
  private joined: Transcript | null = null;

  constructor(transcriptFile: string, transcript: Transcript) {
    this.trajectory = new Trajectory(transcriptFile, transcript);
  }

  /** Returns whether there was anything new. */
  async readOn(transcript: Transcript): Promise<boolean> {
    const { trajectory } = this;
    const { version } = trajectory.runs;
    await trajectory.readOn(transcript);
    if (trajectory.runs.version === version && transcript === this.joined) return false;
    this.joined = transcript;
    const runs = trajectory.runs.join(transcript.requests);
    this.records = {
      ...NO_RECORDS,
      runOf: ({ index }) => runs.get(index) ?? null,
      notices: trajectory.damagedFiles.map((file) =>
        t("{0} is damaged, so some of what OpenClaw recorded there was not used.", file),
      ),
    };
    return trajectory.runs.version !== version;
  }
}
