// Stands in for the installed extension's entry point, to log its activation and the extension host's stalls and memory.
const { appendFileSync } = process.getBuiltinModule("node:fs");

const TICK_MS = 5;
const TICKS_PER_LINE = 20;

const log = (figures) => appendFileSync(`${__dirname}/probe.jsonl`, `${JSON.stringify(figures)}\n`);

exports.activate = async (context) => {
  const started = performance.now();
  await module.require("./product.js").activate(context);
  let last = performance.now();
  log({ activation: last - started });
  let stall = 0;
  let ticks = 0;
  setInterval(() => {
    stall = Math.max(stall, performance.now() - last - TICK_MS);
    if (++ticks % TICKS_PER_LINE === 0) {
      log({ stall, megabytes: process.memoryUsage.rss() / 1e6 });
      stall = 0;
    }
    last = performance.now();
  }, TICK_MS);
};
