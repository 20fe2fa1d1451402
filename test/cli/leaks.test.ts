import { after, before, describe, it } from "mocha";
import assert from "node:assert/strict";
import { join } from "node:path";
import { WorkerClient } from "../../src/extension/worker-client";
import { openSession } from "../../src/index";
import { call, digits, image, linesOf, reply, result, START, user } from "../engine/support";
import { alnum, anthropicKey, hex, leaks, uuid } from "../support/credentials";
import { jsonl, scratchFolders } from "../support/sessions";
import { cli, json, output, ROOT } from "./support";

const ID = uuid();
const ASSUME = { release: "2026.7.35", route: "oauth", window: "60000", mode: "cache-ttl", ttl: "5m" };
const FLAGS = Object.entries(ASSUME).flatMap((pair) => ["--assume", pair.join("=")]);
const SECRETS = {
  title: `sk-proj-${alnum(48)}`,
  model: anthropicKey(),
  tool: `ghp_${alnum(36)}`,
  argument: hex(32),
  cut: anthropicKey(),
  pattern: "private-pattern-of-mine",
  placeholder: "private words of mine",
};

function assertClean(text, what) {
  for (const [name, secret] of Object.entries(SECRETS)) assert.ok(!leaks(text, secret), `${name} in ${what}`);
  assert.doesNotMatch(text, /\bpin42\b/, what);
}

describe("what leaves the program", function () {
  this.timeout(60_000);
  const folderOf = scratchFolders();
  let folder, file;

  function stateWith(model, tool, config) {
    const billed = { model, usage: { input: 10, output: 5, cacheRead: 0, cacheWrite: 0 } };
    // A soft trim keeps 1,500 characters at each end, so it cuts through both keys.
    const long = `${digits(1479)} ${SECRETS.cut} ${digits(9000)} ${SECRETS.cut} ${digits(1449)}`;
    const calling = (id) => ({
      ...call(id, tool),
      ...billed,
      content: [{ ...call(id, tool).content[0], arguments: { token: SECRETS.argument } }],
    });
    const marker = (id) => ({
      type: "custom",
      customType: "openclaw.cache-ttl",
      data: { timestamp: START + (id - 1) * 600_000 + 60_000, provider: "anthropic", modelId: model },
    });
    const turn = (id) => [user(), calling(id), result(id, long, tool), { ...reply(), ...billed }, marker(id), 600_000];
    const [header, ...entries] = linesOf([
      { type: "session_info", name: `Mine ${SECRETS.title}` },
      ...[1, 2, 3, 4, 5, 6, 7].flatMap(turn),
    ]);
    const folder = folderOf({
      [`agents/main/sessions/${ID}.jsonl`]: jsonl([{ ...header, id: ID }, ...entries]),
      "agents/main/sessions/sessions.json": JSON.stringify({
        "agent:main:main": { sessionId: ID, label: `Mine ${SECRETS.title}` },
      }),
      "openclaw.json": JSON.stringify(config),
    });
    return [folder, join(folder, `agents/main/sessions/${ID}.jsonl`)];
  }

  before(() => {
    const contextPruning = { tools: { deny: ["${LONG}", "${SHORT}"] }, hardClear: { placeholder: "Gone: ${WORDS}" } };
    const env = { LONG: SECRETS.pattern, SHORT: "pin42", WORDS: SECRETS.placeholder };
    [folder, file] = stateWith(SECRETS.model, SECRETS.tool, { env, agents: { defaults: { contextPruning } } });
  });

  const CLEARING = { release: "2026.7.35", minPrunableToolChars: "0", hardClearRatio: "0.1" };
  const clearing = Object.entries(CLEARING).flatMap((pair) => ["--set", pair.join("=")]);

  it("holds no credential and no variable's value on the command line", () => {
    const reports = [["--requests"], ["--json"], ["--csv"], ["--markdown"], ["--json", ...clearing]];
    const calls = [
      ...reports.map((flags) => ["report", file, ...FLAGS, ...flags]),
      ["context", file, "--request", "all", ...FLAGS],
      ["context", file, "--request", "13", ...FLAGS, ...clearing],
      ...["sessions", "advise"].flatMap((command) => [
        [command, folder],
        [command, folder, "--json"],
      ]),
    ];
    for (const args of calls) {
      const { status, stdout, stderr } = cli(args);
      assert.equal(status, 0, stderr);
      assertClean(stdout + stderr, args.join(" "));
    }
    assertClean(cli(["report", SECRETS.tool]).stderr, "an error");
    assert.match(output(...calls[5]), /soft-trimmed/);
    assert.match(output(...calls[6]), /Gone: \$\{WORDS\}/);
  });

  it("keeps ids usable, names variables, and leaves context --json exact", () => {
    const [listed] = json("sessions", folder).sessions;
    assert.match(listed.title, /^Mine sk-p•+$/);
    const { session, settings } = json("report", listed.file, "--session", listed.id);
    assert.deepEqual([session.id, settings["tools.deny"].value], [ID, ["${LONG}", "${SHORT}"]]);
    assert.ok(output("context", file, "--request", "2", "--json").includes(SECRETS.cut));
  });

  it("is masked in the library's report and advice, but not in its messages", async () => {
    const session = await openSession(file);
    assertClean(JSON.stringify([await session.report(), await session.advise()]), "the library");
    assert.ok(JSON.stringify(session.context(2)).includes(SECRETS.cut));
    session.close();
  });

  it("holds no path in Markdown or CSV", () => {
    const paths = ["/home/demo user/models/llama.gguf", "C:\\Users\\demo\\llama.gguf", "demo/models/llama.gguf"];
    for (const path of paths) {
      const contextPruning = { mode: "cache-ttl", tools: { deny: [`${path}.other.bin`] } };
      const [, local] = stateWith(path, "/home/demo/tool", { agents: { defaults: { contextPruning } } });
      for (const text of [output("report", local, "--markdown"), output("report", local, "--csv")]) {
        assert.doesNotMatch(text, /demo/);
        assert.match(text, /llama\.gguf/);
      }
    }
    assert.match(output("report", stateWith("meta/llama-3", "read", {})[1], "--csv"), /meta\/llama-3/);
  });

  describe("from the extension's worker", () => {
    let worker, listing;
    const ask = (name, params = {}, set = {}) =>
      worker.call("answer", { name, params, viewParams: { assume: ASSUME, set, branch: null } });

    before(async () => {
      const setup = { script: join(ROOT, "dist/worker.js"), bundle: undefined, explain: JSON.stringify };
      worker = new WorkerClient(setup, (news) => (listing = news.listing ?? listing));
      await worker.call("open", { source: file, session: undefined });
    });
    after(() => worker.end());

    it("holds no credential and no variable's value", async () => {
      const params = { request: 12, filter: null, around: "line", query: "", count: 50, entry: 3, whole: true };
      const names =
        "overview requestDetail conversation largest thinking entry texts record findings advice composition snippet markdown csv";
      for (const set of [{}, CLEARING, { "tools.deny": "${LONG}, read" }]) {
        for (const name of names.split(" ")) assertClean(JSON.stringify(await ask(name, params, set)), name);
      }
      assert.ok((await ask("entry", params)).segments.some(({ kind }) => kind === "cut"));
      await worker.call("lookAtSessions", { extra: [folder], listsOtherPrograms: false, memories: {} });
      const listed = listing.folders.find(({ path }) => path === folder);
      assertClean(JSON.stringify(listed), "the side bar");
      assert.deepEqual([listed.sessions[0].id, listed.sessions[0].file], [ID, file]);
    });

    it("leaves an image whole, although its base64 looks like a key", async () => {
      const data = `AAA/AIza${alnum(35)}/`;
      const lines = linesOf([user([{ ...image, data }]), user(data), reply("Yes")]);
      const own = new WorkerClient({ script: join(ROOT, "dist/worker.js"), explain: JSON.stringify });
      const askOwn = (name, entry) =>
        own.call("answer", { name, params: { entry }, viewParams: { assume: {}, set: {}, branch: null } });
      try {
        await own.call("open", { source: Buffer.from(jsonl(lines)) });
        assert.deepEqual(await askOwn("images", 0), [`data:image/png;base64,${data}`]);
        assert.match((await askOwn("record", 1)).text, /AIza•/);
      } finally {
        own.end();
      }
    });

    it("keeps a list's variables when a tool is added to it", async () => {
      const { settings } = await ask("overview");
      const deny = `${settings.find(({ name }) => name === "tools.deny").value}, read`;
      const { edits } = await ask("edit", { unsaved: {} }, { "tools.deny": deny });
      const { env, agents } = JSON.parse(edits[0].after);
      assert.deepEqual(agents.defaults.contextPruning.tools.deny, ["${LONG}", "${SHORT}", "read"]);
      assert.equal(env.LONG, SECRETS.pattern);
    });
  });
});
