import { replay } from "../../src/engine/replay/replay";
import { Inspection } from "../../src/inspection/inspection";
import { median } from "../support/rows";
import { job, timed } from "./support";

const ROUNDS = 10;

job(async (file) => {
  const times: number[] = [];
  let messages = 0;
  while (times.length < ROUNDS) {
    // Opened anew, since the engine keeps what it has worked out about a transcript.
    const inspection = await Inspection.open(file);
    const { scenario } = inspection.resolve({}).asRan;
    const [time, { totals }] = await timed(() => replay(inspection.transcript, scenario));
    if (totals.rounds === 0) throw new Error("Nothing was pruned.");
    times.push(time);
    messages = inspection.transcript.entries.filter(({ facts }) => facts).length;
    inspection.close();
  }
  return { messages, first: times[0], later: median(times.slice(ROUNDS / 2)) };
});
