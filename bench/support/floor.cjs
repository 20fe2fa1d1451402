// The floor: read a file, or each transcript in a folder, split it into lines and parse each, on one thread.
const { closeSync, openSync, readdirSync, readSync } = process.getBuiltinModule("node:fs");

let buffer = Buffer.allocUnsafe(1 << 20);

function parse(file) {
  const descriptor = openSync(file, "r");
  for (let kept = 0, got; (got = readSync(descriptor, buffer, kept, buffer.length - kept)) > 0;) {
    const chunk = buffer.subarray(0, kept + got);
    let start = 0;
    for (let end; (end = chunk.indexOf(10, start)) >= 0; start = end + 1)
      JSON.parse(chunk.toString("utf8", start, end));
    kept = chunk.copy(buffer, 0, start);
    if (kept === buffer.length) buffer = Buffer.concat([buffer, buffer]);
  }
  closeSync(descriptor);
}

const [path] = process.argv.slice(2);
if (path.endsWith(".jsonl")) parse(path);
else for (const name of readdirSync(path)) if (name.endsWith(".jsonl")) parse(`${path}/${name}`);
