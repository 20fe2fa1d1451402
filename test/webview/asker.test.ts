import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { before, beforeEach, describe, it } from "mocha";
import * as answers from "../../webview/state/answer-cache";
import { connect } from "../../webview/state/host";
import * as store from "../../webview/state/store";

describe("a part of the page that waits for answers", () => {
  const asked = [];
  const shown = [];
  let receive, asker;
  let revision = 0;

  before(() => {
    const send = (message) => message.type === "ask" && asked.push(message.id);
    connect({ send, listen: (listener) => (receive = listener), save() {} }, () => {});
  });

  beforeEach(() => {
    asked.length = shown.length = 0;
    store.setState({ status: { phase: "open", revision: ++revision }, set: {}, problem: null });
    asker = new answers.Asker({}, (_, answer) => shown.push(answer));
  });

  function want(request, set = {}) {
    store.setState({ set });
    asker.want(answers.keyOf(store.getState(), "requestDetail", { request }));
    return setImmediate();
  }

  function reply(question, content) {
    receive({ type: "answers", id: asked[question], replies: [content] });
    return setImmediate();
  }

  it("never asks what was superseded while it waited", async () => {
    for (const request of [1, 2, 3]) await want(request);
    await reply(0, { value: "first" });
    await reply(1, { value: "third" });
    assert.deepEqual([asked.length, shown], [2, ["first", "third"]]);
  });

  it("shows an answer that another part fetched in the meantime", async () => {
    answers.fetchAnswer("requestDetail", { request: 2 });
    await setImmediate();
    await want(1);
    await want(2);
    await reply(0, { value: "second" });
    await reply(1, { value: "first" });
    assert.deepEqual(shown, ["second"]);
  });

  it("asks again for a preview that the worker dropped", async () => {
    await want(1, { ttl: "1m" });
    await reply(0, { value: "one minute" });
    for (const ttl of ["12m", "1m", "12m"]) await want(1, { ttl });
    await reply(1, { refusal: "The settings changed." });
    await reply(2, { value: "twelve minutes" });
    assert.deepEqual([shown.at(-1), store.getState().problem], ["twelve minutes", null]);
  });

  it("shows a refusal until its next answer", async () => {
    await want(1);
    await reply(0, { refusal: "Too long." });
    assert.equal(store.getState().problem, "Too long.");
    await want(2);
    await reply(1, { value: "second" });
    assert.equal(store.getState().problem, null);
  });
});
