import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { describe, it } from "mocha";
import { readableText } from "../../src/inspection/entry-text";
import { Search } from "../../src/inspection/search";
import { readTranscript } from "../../src/sources/open";
import { blocksOf } from "../../src/transcript/message";

/** As other JSON writers store them: with spaces, and with escapes that JavaScript would not use. */
const MESSAGES = [
  String.raw`{"role": "user", "content": "Ørsted's a\/b, \"quoted\"\tC:\\dir 漢字"}`,
  String.raw`{"role": "user", "content": "caf\u00e9 \u003cb\u003e"}`,
  `{"role": "assistant", "content": [{"type": "toolCall", "id": "c", "name": "read", "arguments": {"at": [10, 20]}}]}`,
  `{"role": "assistant", "content": [{"type": "toolCall", "id": "d", "name": "list"}]}`,
  `{"role": "bashExecution", "command": "ls -l", "output": "total 0"}`,
];

describe("search", () => {
  it("finds every piece of the text that is shown, however the record spells it", async () => {
    const lines = MESSAGES.map((message) => `{"type": "message", "message": ${message}}\n`);
    const transcript = await readTranscript(Buffer.from(lines.join("")));
    const texts = transcript.entries.map((entry) => readableText(blocksOf(transcript.messageOf(entry))).toLowerCase());
    assert.equal(texts.length, MESSAGES.length);
    for (const text of texts) {
      for (let from = 0; from < text.length; from++) {
        for (let to = from + 1; to <= text.length; to++) {
          const search = new Search(transcript, text.slice(from, to));
          while (search.advance(transcript) < 1) await setImmediate();
          const holders = texts.flatMap((other, index) => (other.includes(search.query) ? [index] : []));
          assert.deepEqual(search.hits, holders, search.query);
        }
      }
    }
  });
});
