// `prunescope report`, as a whole process.
import { generateStateFolder, generateTracedSession, generateTranscript, SHAPES, type ShapeName } from "../generate";
import { inputOf, typical } from "../support/inputs";
import { cli, floor, peakMegabytes, race } from "../support/processes";
import { atMost, figure, ms, number, within, type Part } from "../support/rows";

const small: Part = {
  name: "cli/1mb",
  async *measure({ seed }) {
    const file = await typical(1, seed);
    const [time, least] = race(21, cli(["report", file]), floor(file));
    yield within("CLI: `report`, 1 MB", time, 2, "floor", least);
  },
};

const inShape = (shape: ShapeName): Part => ({
  name: `cli/${shape}`,
  async *measure({ seed, large }) {
    const sizes = [{ label: "100 MB", megabytes: 100, memory: 200, rounds: 5 }];
    if (large) sizes.push({ label: "1 GB", megabytes: 1000, memory: 1000, rounds: 1 });
    for (const { label, megabytes, memory, rounds } of sizes) {
      const { file, plain, node } = await inputOf(shape, megabytes, seed);
      const tenth = await inputOf(shape, megabytes / 10, seed);
      const report = cli(["report", file], node);
      const [time, least, tenthTime] = race(rounds, report, floor(plain, node), cli(["report", tenth.file], node));
      const work = `CLI: \`report\`, ${label}, ${shape}`;
      yield within(work, time, 3, "floor", least);
      yield within(`${work}: growth`, time, 12, "a tenth", tenthTime);
      yield atMost(`${work}: peak memory`, peakMegabytes(report), memory, "MB");
    }
  },
});

const million: Part = {
  name: "cli/million",
  async *measure({ seed, large }) {
    if (!large) return;
    const file = await generateTranscript("tiny", { entries: 1e6 }, seed);
    const report = cli(["report", file]);
    const [time, least] = race(1, report, floor(file));
    yield figure(
      "CLI: `report`, a million entries",
      `${ms(time)}, floor ${ms(least)}; ${number(peakMegabytes(report))} MB`,
    );
  },
};

const traced: Part = {
  name: "cli/trace",
  async *measure({ seed, large }) {
    if (!large) return;
    const { file, trace } = await generateTracedSession(1000, seed);
    const report = cli(["report", file]);
    const [time, least] = race(3, report, floor(trace));
    const work = "CLI: `report`, with a cache trace of 1 GB";
    yield within(work, time, 1.5, "floor", least);
    yield atMost(`${work}: peak memory`, peakMegabytes(report), 200, "MB");
  },
};

const others: Part = {
  name: "cli/commands",
  async *measure({ seed }) {
    const [file, state] = [await typical(100, seed), await generateStateFolder(1000, seed)];
    const [listed, priced, context, advice] = race(
      3,
      cli(["sessions", state, "--no-costs"]),
      cli(["sessions", state]),
      cli(["context", file, "--request", "1000"]),
      cli(["advise", file]),
    );
    yield atMost("CLI: list 1,000 sessions", listed, 1000, "ms", `${ms(priced)} with costs`);
    yield figure("CLI: `context`, 100 MB", ms(context));
    yield figure("CLI: `advise`, 100 MB", ms(advice));
  },
};

export const CLI_PARTS = [small, ...(Object.keys(SHAPES) as ShapeName[]).map(inShape), million, traced, others];
