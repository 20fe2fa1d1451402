import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "mocha";
import { glimpseOf } from "../../src/inspection/glimpse";
import { ClaudeCodeLog, counts } from "../support/claude-code";
import { assistant, entry, header, jsonl, scratchFolders, START, user, zstdFrame } from "../support/sessions";
import { addRow, addSession, STORE, unpackedStore, withSqlite, write } from "../support/stores";

const KEY = `sk-ant-api03-${"a1B2".repeat(12)}`;
const DAY = 86_400_000;

function turns(count, padding = 0) {
  return Array.from({ length: count }, (_, turn) => [
    user(`u${turn}`, turn ? `r${turn - 1}` : null),
    assistant(`a${turn}`, `u${turn}`, { model: `model-${turn}` }),
    entry("message", `r${turn}`, `a${turn}`, {
      timestamp: new Date(START + turn * DAY).toISOString(),
      message: { role: "toolResult", content: "x".repeat(padding) },
    }),
  ]).flat();
}

describe("a glimpse of a session", () => {
  const scratch = scratchFolders();
  const glimpse = (content, name = "s1.jsonl", others = {}) =>
    glimpseOf(join(scratch({ [name]: content, ...others }), name));
  const textsOf = ({ messages }) => messages.map(({ text }) => text);
  const nameFor = async (...prompts) =>
    (await glimpse(jsonl([header(), ...prompts.map((text, i) => user(`u${i}`, null, text))]))).name;

  it("has the first prompt, the dates, the last model and the last messages, however long the lines are", async () => {
    for (const padding of [0, 5000, 300_000]) {
      const { messages, ...rest } = await glimpse(`${jsonl([header(), ...turns(30, padding)])}{"type":"mess`);
      assert.deepEqual(rest, { name: "Prompt u0", startedAt: START, lastAt: START + 29 * DAY, model: "model-29" });
      assert.deepEqual(textsOf({ messages }), ["Prompt u28", "Reply a28", "Prompt u29", "Reply a29"]);
    }
  });

  it("does not pass the start off as the end, where the last line is too long to reach over", async () => {
    const { messages, model, lastAt } = await glimpse(jsonl([header(), ...turns(1, 5_000_000)]));
    assert.deepEqual([messages, model, lastAt], [[], null, 0]);
  });

  it("prefers a title, and reads Claude Code and archives", async () => {
    const index = { "sessions.json": JSON.stringify({ "agent:main:main": { sessionId: "s1", label: "Orders" } }) };
    assert.equal((await glimpse(jsonl([header(), ...turns(2)]), "s1.jsonl", index)).name, "Orders");
    const { lines } = new ClaudeCodeLog().prompt("Fix the build").reply("m1", counts(1, 1));
    assert.equal((await glimpse(jsonl(lines))).name, "Fix the build");
    assert.equal((await glimpse(zstdFrame(jsonl([header(), ...turns(2)])), "s1.jsonl.zst")).model, "model-1");
  });

  it("masks a credential that the cut goes through", async () => {
    const shown = await glimpse(jsonl([header(), user("u", null, `${"word ".repeat(14)}${KEY}`)]));
    assert.doesNotMatch(JSON.stringify(shown), /a1B2a1B2/);
  });

  it("names a session by what the user said, without what programs put around it", async () => {
    const wrapped = [
      "[Sat 2027-01-02 08:07 UTC] Ship it",
      "[Telegram Ann (@ann) id:123456789 2026-02-01 10:00 UTC] Ship it\n[message_id: 42]",
      'Conversation info (untrusted metadata):\n```json\n{"sender":"+4915112345678"}\n```\n\nShip\n it',
      "System: [2026-02-01 10:00] Gateway connected.\n\n[cron:4f2a nightly] Ship it",
      "<ide_opened_file>a.ts</ide_opened_file>Ship it",
    ];
    for (const prompt of wrapped) assert.equal(await nameFor(prompt), "Ship it", prompt);
    const clear = "<command-name>/clear</command-name>\n<command-message>clear</command-message>";
    assert.equal(await nameFor("Caveat: The messages below are", clear, "[OpenClaw heartbeat poll]", "Go"), "Go");
    assert.equal(await nameFor(clear), "/clear");
    assert.equal(await nameFor("[urgent] Ship it"), "[urgent] Ship it");
  });

  withSqlite("reads a store's first and last rows", async () => {
    for (const count of [2, 4, 100]) {
      const file = join(scratch({ [STORE]: unpackedStore("2026.9.6") }), STORE);
      const rows = turns(count).map((line, place) => addRow("long", 10 + 3 * place, line));
      write(file, `BEGIN; ${addSession("long")} ${rows.join(" ")} COMMIT;`);
      const shown = await glimpseOf(file, "long");
      assert.equal(shown.name, "Prompt u");
      assert.deepEqual(textsOf(shown).slice(2), [`Prompt u${count - 1}`, `Reply a${count - 1}`]);
    }
  });
});
