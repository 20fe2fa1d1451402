import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { linkSync } from "node:fs";
import { join } from "node:path";
import { contributes } from "../../package.json";
import { hideValues } from "../../src/extension/editor/hide-values";
import { holdsTranscript } from "../../src/extension/editor/overwrite-guard";
import { parsePageMessage } from "../../src/extension/editor/page-messages";
import { failureOf } from "../../src/extension/failure";
import { withoutIcons, withoutLinks } from "../../src/extension/plain-text";
import { pathsIn } from "../../src/extension/written-paths";
import { PAGE_COMMANDS } from "../../src/inspection/protocol";
import { scratchFolders } from "../support/sessions";

describe("the extension host", () => {
  const scratch = scratchFolders();

  it("accepts only bounded messages of the protocol", () => {
    const viewParams = { assume: {}, set: { ttl: "5m" }, branch: null };
    const question = { name: "requests", viewParams, params: { offset: 0, count: 50, order: "first" } };
    const asking = (changes) => ({ type: "ask", id: 1, questions: [{ ...question, ...changes }] });
    assert.deepEqual(parsePageMessage(asking({ extra: 1 })), asking());
    assert.equal(parsePageMessage(asking({ name: "edit", params: { unsaved: {} } })), null);
    assert.equal(parsePageMessage(asking({ params: { ...question.params, count: 1e9 } })), null);
    assert.equal(parsePageMessage(asking({ viewParams: { ...viewParams, set: { ttl: "5".repeat(1e5) } } })), null);
  });

  it("shows of a config only the values that change", () => {
    const config = (deny) => `{ /* it's */ pin: 'abc', "mode": "off", deny: [${deny}] } // was: "xyz"`;
    const shown = (deny) => `{ /* ••• */ pin: "•••", "mode": "off", deny: [${deny}] } // •••`;
    assert.deepEqual(hideValues(config('"read"'), config('"exec"'), []), [shown('"read"'), shown('"exec"')]);
  });

  it("hides every word of a comment, and a value that is only part of a written one", () => {
    const config = (ttl) =>
      `{\n  // login hunter2\n  /* pin\n 4711 */ user: "ad", ttl: /* hunter3 */ "${ttl}", deny: ["read"] }`;
    const [, shown] = hideValues(config("1m"), config("2m"), ["read", "2m"]);
    assert.equal(shown, '{\n  // •••\n  /* •••\n */ user: "•••", ttl: /* ••• */ "2m", deny: ["read"] }');
  });

  it("hides the numbers that stay, and shows two that trade places", () => {
    const config = (head, tail) => `{ pin: 4711, gpt4: [123456789, 0xBEEF], "head": ${head}, tail: ${tail} }`;
    assert.deepEqual(hideValues(config(15, 0.5), config(0.5, 15), []), [
      '{ pin: •••, gpt4: [•••, •••], "head": 15, tail: 0.5 }',
      '{ pin: •••, gpt4: [•••, •••], "head": 0.5, tail: 15 }',
    ]);
  });

  it("knows a transcript under another name", () => {
    const folder = scratch({ source: "", "other.csv": "" });
    linkSync(join(folder, "source"), join(folder, "link.csv"));
    const holds = (name) => holdsTranscript(join(folder, name), [join(folder, "source")]);
    assert.deepEqual(["link.csv", "a.jsonl", "pi-session-a.html", "other.csv", "new.csv"].map(holds), [
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it("leaves a path that cannot be looked at to the attempt to write", () => {
    assert.equal(holdsTranscript(join(scratch(), `${"a".repeat(300)}.csv`), []), false);
  });

  it("takes from a setting whatever is a path", () => {
    assert.deepEqual(["~/a", ["~/a", " ", 7, null, "b"], null, undefined, ""].map(pathsIn), [
      ["~/a"],
      ["~/a", "b"],
      [],
      [],
      [],
    ]);
  });

  it("keeps icons out of a quick pick", () => {
    assert.equal(withoutIcons("echo $(check) $(date)"), "echo $\u200b(check) $\u200b(date)");
  });

  it("keeps a fault's message out of the log, and links out of notifications", () => {
    assert.doesNotMatch(failureOf(new SyntaxError("private\n    at private")).trace, /private/);
    assert.doesNotMatch(withoutLinks("[a](command:b) [c](https://d)"), /\]\(/);
  });

  it("has a key for each of the page's commands", () => {
    const bound = contributes.keybindings.map(({ command }) => command.replace("prunescope.", ""));
    assert.deepEqual(bound, [...PAGE_COMMANDS, "findSession"]);
  });
});
