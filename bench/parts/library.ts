import { SHAPES } from "../../test/library/sdk-shapes";
import { generateTranscript } from "../generate";
import { typical } from "../support/inputs";
import { floor, race, runJob } from "../support/processes";
import { atMost, figure, ms, number, within, type Part } from "../support/rows";

/** Some entries are no messages. */
const ENTRIES_FOR_16000_MESSAGES = 17_500;

const session: Part = {
  name: "library/session",
  async *measure({ seed }) {
    const file = await typical(100, seed);
    const { open, report, preview } = runJob("session", 3, file);
    const [least] = race(3, floor(file));
    yield figure("Library: `openSession`, 100 MB", `${ms(open)}, floor ${ms(least)}`);
    yield within("Library: open and `report`, with every request, 100 MB", open + report, 3, "floor", least);
    yield figure("Library: `report` again with another ttl, 100 MB", ms(preview));
  },
};

const advice: Part = {
  name: "library/advice",
  async *measure({ seed }) {
    yield atMost("Library: advice, 1 MB, once open", runJob("advice", 5, await typical(1, seed)).time, 200, "ms");
    yield atMost("Library: advice, 100 MB, once open", runJob("advice", 3, await typical(100, seed)).time, 3000, "ms");
  },
};

const replay: Part = {
  name: "library/replay",
  async *measure({ seed }) {
    const file = await generateTranscript("no-compaction", { entries: ENTRIES_FOR_16000_MESSAGES }, seed);
    const { messages, first, later } = runJob("replay", 3, file);
    if (messages < 16_000) throw new Error(`The input has only ${messages} messages.`);
    yield atMost(`Engine: replay of ${number(messages)} messages, first in a process`, first, 27, "ms");
    yield atMost(`Engine: replay of ${number(messages)} messages, once compiled`, later, 27, "ms");
  },
};

const live: Part = {
  name: "library/live",
  async *measure() {
    const { openclaw: base, moreText, moreMessages, middleware, ...times } = runJob("live", 3);
    yield atMost("Live pruner: a request on 2,000 messages", base, 1, "ms");
    for (const format of Object.keys(SHAPES)) {
      const name = `Live pruner: 2,000 messages as ${format}`;
      yield within(name, times[format], 2, "OpenClaw's shape", base);
      yield atMost(`${name}, with 500 results trimmed`, times[`${format} trimmed`], 1, "ms");
    }
    yield atMost("Middleware: 2,000 messages that the AI SDK has made anew", middleware, 1, "ms");
    yield within("Live pruner: a request after 50 times the text", moreText, 1.5, "the usual", base);
    yield figure("Live pruner: a request after 10 times the messages", `${ms(moreMessages)} against ${ms(base)}`);
  },
};

export const LIBRARY_PARTS = [session, advice, replay, live];
