import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, it } from "mocha";
import stringWidth from "string-width";
import { call, linesOf, reply, result, user } from "../engine/support";
import { jsonl, scratchFolders } from "../support/sessions";
import { cli, json, output } from "./support";

const CONTROLS = "\x1b[2J\x1b]0;title\x07\x9b31m\u202egnp\u2066\r\b";
const UNSAFE = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/u;
const KEY = `sk-ant-api03-${"a1".repeat(20)}`;
const USAGE = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0 };

describe("users' text on the command line", () => {
  const folderOf = scratchFolders();

  /** A state folder with one session, in which `name` is the id, the title, the provider, the model and the tool. */
  function stateWith(name, content, config = {}) {
    const named = { provider: name, model: name, usage: USAGE, __openclaw: {} };
    const [header, ...entries] = linesOf([
      { type: "session_info", name: `TITLE ${name}` },
      user(content),
      { ...call(1, name), ...named },
      result(1, content, name),
      { ...reply(), ...named },
    ]);
    const folder = folderOf({
      "agents/main/sessions/s.jsonl": jsonl([{ ...header, id: `ID${name}` }, ...entries]),
      "openclaw.json": typeof config === "string" ? config : JSON.stringify(config),
    });
    return { folder, file: join(folder, "agents/main/sessions/s.jsonl") };
  }

  describe("with control characters and keys", () => {
    const content = `${CONTROLS} ${KEY}`;
    let state;
    before(() => {
      const contextPruning = { tools: { deny: [CONTROLS] }, [CONTROLS]: 1, mode: "cache-ttl" };
      const models = { providers: { anthropic: { apiKey: "PLANTED" } } };
      state = stateWith(CONTROLS, content, {
        agents: { defaults: { contextPruning } },
        models,
        gateway: { auth: { token: "PLANTED" } },
      });
    });

    it("lets none through, nor a key from the config", () => {
      const { file, folder } = state;
      const calls = [
        ["report", file, "--requests", "--set", `hardClear.placeholder=${CONTROLS}`],
        ["context", file, "--request", "all"],
        ["advise", folder],
        ["sessions", folder],
        ["report", `${file}${CONTROLS}`],
        ["report", file, `--${CONTROLS}`],
        ["report", file, "--set", `${CONTROLS}=1`],
      ];
      for (const args of [...calls, ...calls.map((each) => [...each, "--json"]), ["report", file, "--markdown"]]) {
        const { stdout, stderr } = cli(args);
        assert.doesNotMatch(stdout + stderr, UNSAFE);
        assert.doesNotMatch(stdout + stderr, /PLANTED|unexpected/);
      }
      assert.doesNotMatch(output("report", file, "--csv").replaceAll("\r\n", "\n"), UNSAFE);
    });

    it("masks a key for people, and stays exact for programs", () => {
      assert.match(output("context", state.file, "--request", "1"), /\\u001b\[2J.* sk-a•+\n/);
      assert.equal(json("context", state.file, "--request", "1").messages[0].content[0].text, content);
    });
  });

  it("keeps Markdown free of markup, message text, titles, ids and paths", () => {
    const { file, folder } = stateWith("<img src=x>|![a](https://example.com) @all `x`\n# h", "PRIVATE", "{ broken");
    const markdown = output("report", file, "--markdown");
    assert.match(markdown, /\\<img src=x\\>\\\|!\\\[a\\\]\(https\\:/);
    assert.doesNotMatch(markdown, /(?<!\\)[<[`]|@all|^# h|PRIVATE|TITLE|ID/m);
    assert.match(markdown, /The configuration was not used/);
    assert.ok(!markdown.includes(folder.slice(-6)));
  });

  it("keeps a formula in a CSV cell from running", () => {
    const [head, first, ...others] = output("report", stateWith('=SUM(1,"2")', "hello").file, "--csv").split("\r\n");
    assert.match(head, /^\ufeffrequest,turn,line,/);
    assert.match(first, /^1,1,4,2026-10-01 00:00:03,,"'=SUM\(1,""2""\)\//);
    assert.equal(others.length, 2);
  });

  it("fits a narrow terminal, counting Chinese characters as two columns", () => {
    const { file } = stateWith("通义千问".repeat(12), "这是一段很长的中文内容。".repeat(30));
    for (const args of [
      ["report", file],
      ["context", file, "--request", "2"],
      ["report", "--help"],
    ]) {
      const lines = cli(args, { COLUMNS: "76" }).stdout.split("\n");
      const widest = Math.max(...lines.map((line) => stringWidth(line)));
      assert.ok(widest > 70 && widest <= 76, `${args[0]} is ${widest} wide`);
    }
  });
});
