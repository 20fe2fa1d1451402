import { median } from "../support/rows";
import { job, loadLibrary } from "./support";

const REQUESTS = 300;
const USUAL_RESULT = 1000;

const text = (words: string): object[] => [{ type: "text", text: words }];

function turn(number: number, resultLength: number): { role: string; [field: string]: unknown }[] {
  const [id, timestamp] = [`call-${number}`, number + 1];
  return [
    { role: "user", content: text("Go on."), timestamp },
    { role: "assistant", content: [{ type: "toolCall", id, name: "read", arguments: {} }], timestamp },
    {
      role: "toolResult",
      toolCallId: id,
      toolName: "read",
      content: text(id.padEnd(resultLength, " line")),
      timestamp,
    },
    { role: "assistant", content: text("Done."), timestamp },
  ];
}

/** The median time of a request that adds one usual turn, within the ttl, to a history that was already pruned. */
function requestTime(turns: number, resultLength: number): number {
  const window = Math.max(200_000, (turns * resultLength) / 2);
  const pruner = loadLibrary().createPruner({ window, settings: { mode: "cache-ttl" } });
  const history = Array.from({ length: turns }, (_, number) => turn(number, resultLength)).flat();
  const times: number[] = [];
  for (let request = 0; request < REQUESTS; request++) {
    const now = request === 0 ? 1 : 3_600_000 + request * 1000;
    history.push(...turn(turns + request, USUAL_RESULT));
    const started = performance.now();
    pruner.prune(history, { now });
    pruner.requestSucceeded();
    pruner.endRun({ now });
    times.push(performance.now() - started);
  }
  return median(times);
}

job(async () => {
  // Once for V8 to compile it.
  requestTime(500, USUAL_RESULT);
  return {
    base: requestTime(500, USUAL_RESULT),
    moreText: requestTime(500, 50 * USUAL_RESULT),
    moreMessages: requestTime(5000, USUAL_RESULT),
  };
});
