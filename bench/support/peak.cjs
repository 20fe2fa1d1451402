// Preloaded to tell a process's peak memory, on Linux. Its resource usage would include that of its parent.
const { existsSync, readFileSync, writeSync } = process.getBuiltinModule("node:fs");

const STATUS = "/proc/self/status";
if (existsSync(STATUS)) process.on("exit", () => writeSync(2, /VmHWM.*/.exec(readFileSync(STATUS, "utf8"))[0]));
