import JSON5 from "json5";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, describe, it } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { linesOf, user } from "../engine/support";
import { readLines, recording, SAMPLE } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";

const sum = (values) => values.reduce((total, value) => total + value, 0);
/** The Gateway also stores replies of its own, which were no request. */
const isRequest = ({ message }) => message?.role === "assistant" && message.model !== "gateway-injected";
const messagesOf = (file, role) => readLines(file).flatMap(({ message }) => (message?.role === role ? message : []));

describe("the question", () => {
  const folderWith = scratchFolders();
  const opened = [];
  afterEach(() => opened.splice(0).forEach((handler) => handler.close()));

  async function open({ transcript, config }) {
    const handler = new QuestionHandler(await Inspection.open(transcript, { config }));
    opened.push(handler);
    return (name, params = {}, view = {}) =>
      handler.answer(name, { assume: {}, set: {}, branch: null, ...view }, params);
  }

  const openSteps = (steps) =>
    open({ transcript: path.join(folderWith({ "s.jsonl": jsonl(linesOf(steps)) }), "s.jsonl") });

  describe("composition", () => {
    const usage = readLines(SAMPLE.transcript)
      .filter(isRequest)
      .map(({ message }) => message.usage);

    it("splits each prompt into parts that add up to what was billed", async () => {
      const ask = await open(SAMPLE);
      for (const [request, { input, cacheRead, cacheWrite }] of usage.entries()) {
        const parts = Object.values((await ask("composition", { request })).kinds);
        // Each part is rounded on its own.
        assert.ok(
          Math.abs(sum(parts) - (input + cacheRead + cacheWrite)) <= parts.length / 2,
          `request ${request + 1}`,
        );
      }
    });

    it("counts the session's calls and tokens as the transcript has them", async () => {
      const { session, tokens, hitRate } = await (await open(SAMPLE))("composition", { request: null });
      const calls = {};
      for (const { toolName } of messagesOf(SAMPLE.transcript, "toolResult"))
        calls[toolName] = (calls[toolName] ?? 0) + 1;
      assert.deepEqual(Object.fromEntries(session.map((row) => [row.tool, row.calls])), calls);
      for (const kind of ["input", "output", "cacheRead", "cacheWrite"])
        assert.equal(tokens[kind], sum(usage.map((each) => each[kind])));
      assert.equal(hitRate, tokens.cacheRead / (tokens.input + tokens.cacheRead + tokens.cacheWrite));
    });

    it("follows a preview, and has no answer without a request", async () => {
      const ask = await open(SAMPLE);
      const size = async (set) => sum(Object.values((await ask("composition", { request: null }, { set })).kinds));
      assert.ok((await size({ mode: "off" })) > (await size({})));
      assert.equal(await (await openSteps([user()]))("composition", { request: null }), null);
    });
  });

  describe("compactions", () => {
    const TWO = recording("2026.9.6/two-compactions");
    const page = { request: null, offset: 0, count: 10 };

    it("lists each with the request that followed it, a page at a time", async () => {
      const ask = await open(TWO);
      const lines = readLines(TWO.transcript);
      const repliesBefore = (end) => lines.slice(0, end).filter(isRequest).length;
      const expected = lines.flatMap(({ type }, i) => (type === "compaction" ? repliesBefore(i) : []));
      const { total, recorded } = await ask("compactions", page);
      assert.equal(total, 2);
      assert.deepEqual(
        recorded.map(({ number, request }) => [number, request]),
        expected.map((request, i) => [i + 1, request]),
      );
      const second = await ask("compactions", { ...page, offset: 1, count: 1 });
      assert.deepEqual([second.total, second.recorded], [2, recorded.slice(1)]);
    });

    it("forecasts for a previewed window, and leaves the record as it is", async () => {
      const ask = await open(SAMPLE);
      const asRan = await ask("compactions", page);
      const wider = await ask("compactions", page, { set: { window: "60000" } });
      assert.match(asRan.forecast[0], /22,500/);
      assert.match(wider.forecast[0], /45,000/);
      assert.deepEqual(wider.recorded, asRan.recorded);
    });
  });

  describe("markdown", () => {
    it("has the figures, and none of the session's paths, ids or prompts", async () => {
      const markdown = await (await open(SAMPLE))("markdown");
      assert.match(markdown, /^# .*as it ran/);
      assert.ok(markdown.includes(`| Requests | ${SAMPLE.sent().length} |`));
      const prompts = messagesOf(SAMPLE.transcript, "user").map(({ content }) => content[0].text ?? content);
      for (const text of [path.dirname(SAMPLE.config), readLines(SAMPLE.transcript)[0].id, ...prompts])
        assert.ok(!markdown.includes(text), text);
    });

    it("reports the preview that is shown", async () => {
      const markdown = await (await open(SAMPLE))("markdown", {}, { set: { mode: "off" } });
      assert.match(markdown, /^# .*preview/);
      assert.match(markdown, /Pruning would never run/);
    });
  });

  describe("edit", () => {
    const onDisk = readFileSync(SAMPLE.config, "utf8");
    const editFor = async (set, unsaved = {}) => (await open(SAMPLE))("edit", { unsaved }, { set });

    it("plans a change of the previewed value alone, and writes nothing", async () => {
      const { edits, keys, refusals } = await editFor({ ttl: "20m" });
      assert.deepEqual(edits, [{ file: SAMPLE.config, before: onDisk, after: onDisk.replace('"5m"', '"20m"') }]);
      assert.deepEqual([keys, refusals], [["ttl"], []]);
      assert.equal(readFileSync(SAMPLE.config, "utf8"), onDisk);
    });

    it("starts from text that is not saved yet", async () => {
      const unsaved = `// Mine.\n${onDisk}`;
      const [{ before, after }] = (await editFor({ ttl: "20m" }, { [SAMPLE.config]: unsaved })).edits;
      assert.equal(before, unsaved);
      assert.ok(after.startsWith("// Mine.\n"));
      assert.equal(JSON5.parse(after).agents.defaults.contextPruning.ttl, "20m");
      assert.deepEqual((await editFor({ ttl: "20m" }, { [SAMPLE.config]: after })).edits, []);
    });

    it("names each value that it cannot write", async () => {
      for (const [key, value] of Object.entries({ ttl: "soon", window: "60000", "pruning.strategy": "count" })) {
        const { edits, refusals } = await editFor({ [key]: value });
        assert.deepEqual(edits, []);
        assert.ok(refusals.join().includes(key), key);
      }
    });

    it("is refused where there is no config", async () => {
      const ask = await open({
        transcript: path.join(folderWith({ "s.jsonl": readFileSync(SAMPLE.transcript) }), "s.jsonl"),
      });
      await assert.rejects(ask("edit", { unsaved: {} }, { set: { ttl: "20m" } }), /No openclaw\.json/);
    });
  });
});
