// The floor: read a file, split it into lines and parse each, on one thread.
const { openSync, readSync } = process.getBuiltinModule("node:fs");

const descriptor = openSync(process.argv[2], "r");
let buffer = Buffer.allocUnsafe(1 << 20);
for (let kept = 0, got; (got = readSync(descriptor, buffer, kept, buffer.length - kept)) > 0;) {
  const chunk = buffer.subarray(0, kept + got);
  let start = 0;
  for (let end; (end = chunk.indexOf(10, start)) >= 0; start = end + 1) JSON.parse(chunk.toString("utf8", start, end));
  kept = chunk.copy(buffer, 0, start);
  if (kept === buffer.length) buffer = Buffer.concat([buffer, buffer]);
}
