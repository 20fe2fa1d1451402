import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { beforeEach, describe, it } from "mocha";
import { assume, preview, receiveStatus, run, showRange, zoom } from "../../webview/state/actions";
import { connect } from "../../webview/state/host";
import { handleKey } from "../../webview/state/keyboard";
import { closeSearch, searchFor, select, showEntry, showHits, toggleEntry } from "../../webview/state/reading";
import { FRESH, getState, queryOf, restore, setState } from "../../webview/state/store";

const LAST = 5;
const ANSWERS = {
  overview: () => ({ dearestRequest: 0 }),
  requestDetail({ request }) {
    const at = request ?? LAST;
    return { moves: { previousRequest: at > 0 ? at - 1 : null, nextRequest: at < LAST ? at + 1 : null } };
  },
};

describe("the page's actions", () => {
  let actions, saved, refuses;
  let revision = 0;
  const open = (fields) => ({ phase: "open", revision: ++revision, session: "one", assume: {}, ...fields });

  beforeEach(() => {
    let receive;
    [actions, refuses] = [[], false];
    function send({ type, id, questions, action }) {
      if (type === "act") actions.push(action);
      if (type !== "ask") return;
      const replies = questions.map(({ name, params }) => ({ value: ANSWERS[name](params) }));
      receive(refuses ? { type: "refusal", id, message: "No." } : { type: "answers", id, replies });
    }
    connect({ send, listen: (listener) => (receive = listener), save: (state) => (saved = state) }, () => {});
    setState({ session: "", extent: [0, 100] });
    receiveStatus(open(), true);
  });

  it("keep the view while a session grows, and start afresh on another", () => {
    select(3);
    preview({ ttl: "1h" });
    receiveStatus(open(), true);
    assert.deepEqual([getState().request, getState().follow, getState().set], [3, false, { ttl: "1h" }]);
    receiveStatus(open({ session: "two" }), true);
    assert.deepEqual([getState().request, getState().follow, getState().set], [null, true, {}]);
  });

  it("save a correction, and keep it until the host has another", () => {
    assume({ window: "9000" });
    assert.deepEqual(actions, [{ name: "saveAssumptions", assume: { window: "9000" } }]);
    receiveStatus(open(), true);
    assert.deepEqual(getState().assume, { window: "9000" });
    receiveStatus(open({ assume: { route: "proxy" } }), true);
    assert.deepEqual(getState().assume, { route: "proxy" });
  });

  it("keep what is being typed when the host tells of an earlier keystroke", () => {
    for (const ttl of ["1", "10", "10m"]) assume({ ttl });
    for (const ttl of ["1", "1", "10", "10m"]) {
      receiveStatus(open({ assume: { ttl } }), true);
      assert.deepEqual(getState().assume, { ttl: "10m" });
    }
    receiveStatus(open({ assume: { ttl: "1" } }), true);
    assert.deepEqual(getState().assume, { ttl: "1" });
  });

  it("take a letter's key in either case", async () => {
    globalThis.Element = class {};
    try {
      for (const key of ["d", "D"]) {
        select(3);
        handleKey({ key, preventDefault() {} });
        await setImmediate();
        assert.equal(getState().request, 0);
      }
    } finally {
      delete globalThis.Element;
    }
  });

  it("open the settings with a preview, and leave them open when it is cleared", () => {
    preview({ ttl: "1h", mode: "off" });
    assert.deepEqual([getState().set, getState().settingsOpen], [{ ttl: "1h", mode: "off" }, true]);
    run("clearPreview");
    assert.deepEqual([getState().set, getState().settingsOpen], [{}, true]);
  });

  it("lose no move that is made before the last one is answered", async () => {
    for (let i = 0; i < 3; i++) run("previousRequest");
    await setImmediate();
    assert.equal(getState().request, LAST - 3);
  });

  it("stop at the first request", async () => {
    select(1);
    for (let i = 0; i < 3; i++) run("previousRequest");
    await setImmediate();
    assert.equal(getState().request, 0);
  });

  it("move again after a refusal", async () => {
    select(2);
    for (refuses of [true, false]) {
      run("nextRequest");
      await setImmediate();
    }
    assert.equal(getState().request, 3);
  });

  it("go to the dearest request, even if it is the first", async () => {
    run("dearestRequest");
    await setImmediate();
    assert.equal(getState().request, 0);
  });

  it("keep the range inside the session", () => {
    const rangeAfter = (from, width) => (showRange(from, width), getState().range);
    assert.deepEqual(rangeAfter(-5, 10), [0, 10]);
    assert.deepEqual(rangeAfter(95, 10), [90, 100]);
    assert.equal(rangeAfter(20, 100), null);
  });

  it("zoom around the selected request, down to five requests", () => {
    setState({ detail: { position: 19.5 } });
    run("zoomIn");
    assert.deepEqual(getState().range, [10, 60]);
    run("zoomOut");
    assert.equal(getState().range, null);
    zoom(1000, 40);
    assert.deepEqual(getState().range, [38, 43]);
  });

  it("tell the host what is on screen", () => {
    const viewParams = { assume: {}, set: { ttl: "1h" }, branch: 7 };
    setState({ ...viewParams, request: 2 });
    run("showDiff");
    run("copyReport");
    setState({ opened: [4, 0] });
    run("showDiff");
    assert.deepEqual(actions, [
      { name: "showDiff", viewParams, request: 2, entry: null },
      { name: "copyReport", viewParams },
      { name: "showDiff", viewParams, request: 2, entry: 0 },
    ]);
  });

  it("leave the conversation where it is being read on a step, and take it along on a jump", async () => {
    toggleEntry(7);
    const { jump } = getState();
    run("previousRequest");
    await setImmediate();
    assert.deepEqual([getState().request, getState().around, getState().jump], [LAST - 1, { entry: 7 }, jump]);
    select(2);
    assert.deepEqual([getState().around, getState().jump], ["line", jump + 1]);
  });

  it("keep a search while a hit is read in its place, and return to where it began", () => {
    setState({ around: { entry: 30 }, topEntry: 33 });
    searchFor("needle");
    showEntry(7, "needle");
    assert.deepEqual([queryOf(getState()), getState().search.text], ["", "needle"]);
    setState({ topEntry: 6 });
    showHits();
    assert.deepEqual([queryOf(getState()), getState().around], ["needle", { entry: 7 }]);
    closeSearch();
    assert.deepEqual([getState().search, getState().around], [null, { entry: 6 }]);
  });

  it("survive a reload, all but the text searched for", () => {
    searchFor("private words");
    select(3);
    const kept = structuredClone(saved);
    assert.ok(!JSON.stringify(kept).includes("private words"));
    setState(FRESH);
    for (const unusable of [undefined, { ...kept, format: 0 }]) restore(unusable);
    assert.equal(getState().request, null);
    restore(kept);
    assert.deepEqual([getState().session, getState().request], ["one", 3]);
  });
});
