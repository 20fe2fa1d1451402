import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { linesOf, reply, result, user } from "../engine/support";
import { alnum, base64, leaks } from "../support/credentials";
import { inspectors } from "./support";

/** Arguments with @@ in place of a secret that only its surroundings give away, and the secret. */
const ARGUMENTS = [
  ['{"path":"a","apiKeys":["unused","@@"]}', alnum(32)],
  ['{"path":"a","env":[{"name":"BOT_TOKEN","value":"@@"}]}', alnum(32)],
  ['{"name":"DB_PASSWORD","value":"@@"}', "hunter2"],
  ['{"path":"a","profile":{"type":"api_key","provider":"mistral","key":"@@"}}', alnum(32)],
  ['{"path":"a","profile":{"type":"oauth","refresh":"@@"}}', alnum(48)],
  ['{"refresh":"@@"}', alnum(48)],
  ['{"path":"a","args":["--api-key","@@"]}', alnum(20)],
  ['{"auth":{"rate":{"most":1},"token":"@@"}}', "opensesame"],
];

describe("what the conversation shows of a call", () => {
  const { openLines } = inspectors();

  for (const [written, secret] of ARGUMENTS) {
    it(`masks the secret in ${written}`, async () => {
      const call = {
        type: "toolCall",
        id: "c1",
        name: "configure",
        arguments: JSON.parse(written.replace("@@", secret)),
      };
      const { read, detail } = await openLines(linesOf([user(), reply(call), result(1, "done"), reply()]));
      const shown = JSON.stringify([await read(), await read({ query: "configure" }), await detail(2)]);
      assert.ok(shown.includes("•".repeat(secret.length)), shown);
      assert.ok(!shown.includes(secret) && !leaks(shown, secret), shown);
    });
  }

  it("masks a long private key of which only the end is marked", async () => {
    const lines = Array.from({ length: 50 }, () => base64(64));
    const key = `${lines.join("\n")}\n-----END RSA PRIVATE KEY-----`;
    const call = { type: "toolCall", id: "c1", name: "write", arguments: { content: key } };
    const { read } = await openLines(linesOf([user(key), reply(call), result(1, "done"), reply()]));
    assert.ok(!leaks(JSON.stringify(await read()), lines[0]));
  });
});
