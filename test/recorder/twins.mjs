// One script played under several settings, so that a preview of one twin can be held against the bill of another.
const read = (chars) => ({ tool: "read", chars });
const exec = (chars) => ({ tool: "exec", chars });
const turn = (say, ...replies) => ({ say, replies: [...replies, []] });
const idle = (seconds) => ({ idleMs: seconds * 1000 });

const twins = (seed, shared, differences) =>
  Object.entries(differences).map(([name, own]) => ({
    name: `${seed}-${name}`,
    seed,
    release: "2026.9.6",
    pruning: { mode: "off" },
    ...shared,
    ...own,
  }));

const work = (n) => [turn(`Look at batch ${n}.`, [read(9000), exec(7000)]), turn(`Sum up batch ${n}.`)];
const brief = { ...turn("Here is the brief."), pastedChars: 12_000 };

const beating = (every) => ({ heartbeat: { every, target: "none" } });
// Two heartbeats in one minute send the same prompt, which no usual interval does, so these are longer than that.
const intervals = { "75s": beating("75s"), "3m": beating("3m"), "0m": beating("0m") };
// Each Gateway starts its intervals at a point of its own, so a session must be long enough for one heartbeat to matter little.
const heartbeat = {
  contextWindow: 48_000,
  steps: [
    brief,
    ...work(1),
    ...work(2),
    ...work(3),
    idle(200),
    ...work(4),
    idle(320),
    ...work(5),
    idle(700),
    turn("Any news?"),
    idle(650),
    turn("Anything else?"),
  ],
};

const compacting = (keys) => ({ compaction: keys });
const long = { steps: [brief, ...Array.from({ length: 16 }, (_, n) => work(n + 1)).flat(), turn("Anything else?")] };

export default [
  ...twins("heartbeat", heartbeat, intervals),
  // The shorter interval holds the pruning clock, the longer one prunes in a heartbeat, and with none the user's turn does.
  ...twins("heartbeat-pruned", { ...heartbeat, pruning: { mode: "cache-ttl", ttl: "2m" } }, intervals),
  ...twins(
    "reserve",
    { ...long, release: "2026.7.35", via: "chat", contextWindow: 200_000 },
    { early: compacting({ reserveTokensFloor: 150_000 }), late: compacting({ reserveTokensFloor: 20_000 }) },
  ),
  ...twins(
    "bytes",
    { ...long, contextWindow: 200_000 },
    {
      early: compacting({ maxActiveTranscriptBytes: "200kb" }),
      late: compacting({ maxActiveTranscriptBytes: "20mb" }),
    },
  ),
];
