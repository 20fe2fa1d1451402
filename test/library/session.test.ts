import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { InputError, openSession, UsageError } from "../../src/index";
import { json } from "../cli/support";
import { SAMPLE } from "../support/recordings";

describe("openSession", () => {
  it("answers as the command line does", async () => {
    const session = await openSession(SAMPLE.transcript, { window: 28_000, assume: { ttl: "4m" } });
    const flags = [SAMPLE.transcript, "--window", "28000", "--assume", "ttl=4m"];
    const plain = (value) => JSON.parse(JSON.stringify(value));
    const set = { "tools.deny": ["read"] };
    const preview = ["--set", 'tools.deny=["read"]'];
    assert.deepEqual(plain(await session.report({ set })), json("report", ...flags, ...preview));
    assert.deepEqual(plain(session.context(26, { set })), json("context", ...flags, ...preview, "--request", "26"));
    assert.deepEqual(plain(session.context(26)), json("context", ...flags, "--request", "26"));
    assert.equal((await session.advise()).advice.sentence, json("advise", ...flags).sentence);
    session.close();
  });

  it("refuses a missing file, a wrong option, a wrong request and a closed session", async () => {
    await assert.rejects(openSession(`${SAMPLE.transcript}.missing`), InputError);
    await assert.rejects(openSession(SAMPLE.transcript, { route: "pigeon" }), UsageError);
    const session = await openSession(SAMPLE.transcript);
    for (const request of [0, 1.5, 34]) assert.throws(() => session.context(request), /from 1 to 33/);
    session.close();
    await assert.rejects(session.report(), /closed/);
  });
});
