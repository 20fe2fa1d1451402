import type { MessageFormat } from "../../src";
import { answers, calls, RESPONSES, says, SHAPES } from "../../test/library/sdk-shapes";
import { median } from "../support/rows";
import { job, loadLibrary } from "./support";

const REQUESTS = 300;
const USUAL_RESULT = 1000;
/** Long enough for a round to trim it. */
const LONG_RESULT = 5000;
const FORMATS = ["openclaw", ...Object.keys(SHAPES)] as MessageFormat[];

function turn(format: MessageFormat, number: number, resultLength: number): object[] {
  const id = `call-${number}`;
  const result = answers(id, id.padEnd(resultLength, " line"));
  const messages = [says("user", "Go on."), calls(id), result, says("assistant", "Done.")];
  return format === "openclaw"
    ? messages.map((each) => ({ ...each, timestamp: number + 1 }))
    : SHAPES[format](messages);
}

interface Case {
  turns: number;
  resultLength: number;
}

const USUAL: Case = { turns: 500, resultLength: USUAL_RESULT };
const windowFor = ({ turns, resultLength }: Case): number => Math.max(200_000, (turns * resultLength) / 2);

/** The median time of a request that adds one usual turn, within the ttl, to a history that was already pruned. */
async function medianTime(
  format: MessageFormat,
  { turns, resultLength }: Case,
  request: (history: object[], now: number) => unknown,
  rebuild = (history: object[]) => history,
): Promise<number> {
  const history = Array.from({ length: turns }, (_, number) => turn(format, number, resultLength)).flat();
  const times: number[] = [];
  for (let count = 0; count < REQUESTS; count++) {
    const now = count === 0 ? 1 : 3_600_000 + count * 1000;
    history.push(...turn(format, turns + count, USUAL_RESULT));
    const given = rebuild(history);
    const started = performance.now();
    await request(given, now);
    times.push(performance.now() - started);
  }
  return median(times);
}

function prunerTime(format: MessageFormat, size: Case): Promise<number> {
  const pruner = loadLibrary().createPruner({ format, window: windowFor(size), settings: { mode: "cache-ttl" } });
  return medianTime(format, size, (history, now) => {
    pruner.prune(history, { now });
    pruner.requestSucceeded();
    pruner.endRun({ now });
  });
}

/** Before each call the AI SDK makes every message and part anew, around the same texts and outputs. */
const rebuilt = (history): object[] =>
  history.map(({ role, content }) => ({ role, content: content.map((part) => ({ ...part })) }));

function middlewareTime(size: Case): Promise<number> {
  let time = 0;
  const middleware = loadLibrary().pruningMiddleware({ window: windowFor(size), now: () => time });
  const response = RESPONSES["ai-sdk"](says("assistant", "Done."));
  const model = { provider: "mock", modelId: "mock", doGenerate: async () => response };
  function request(prompt: object[], now: number): Promise<unknown> {
    time = now;
    return middleware.wrapGenerate({ params: { prompt }, model });
  }
  return medianTime("ai-sdk", size, request, rebuilt);
}

job(async () => {
  const figures: Record<string, number> = {};
  // The first pass is for V8 to compile it.
  for (let pass = 0; pass < 2; pass++) {
    for (const format of FORMATS) {
      figures[format] = await prunerTime(format, USUAL);
      figures[`${format} trimmed`] = await prunerTime(format, { ...USUAL, resultLength: LONG_RESULT });
    }
    figures.middleware = await middlewareTime(USUAL);
  }
  return {
    ...figures,
    moreText: await prunerTime("openclaw", { ...USUAL, resultLength: 50 * USUAL_RESULT }),
    moreMessages: await prunerTime("openclaw", { ...USUAL, turns: 5000 }),
  };
});
