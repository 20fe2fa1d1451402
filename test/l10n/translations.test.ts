import assert from "node:assert/strict";
import { before, describe, it } from "mocha";
import chinese from "../../l10n/bundle.l10n.zh-cn.json";
import manifest from "../../package.json";
import manifestEnglish from "../../package.nls.json";
import manifestChinese from "../../package.nls.zh-cn.json";
import { findUses, placeholders, translatedFiles } from "./sentences";

describe("the Chinese translation", () => {
  let sentences, misuses;
  before(() => void ({ sentences, misuses } = findUses(translatedFiles())));

  it("has every sentence", () => {
    const missing = [...sentences].filter(([sentence]) => !chinese[sentence]);
    assert.deepEqual(missing, []);
  });

  it("has no sentence that is never shown", () => {
    const unused = Object.keys(chinese).filter((sentence) => !sentences.has(sentence));
    assert.deepEqual(unused, []);
  });

  it("keeps each sentence's placeholders and config keys", () => {
    const fixedParts = (text) => [placeholders(text), text.match(/\b[a-z]+(?:[A-Z.][a-z]+)+\b/g)?.sort()];
    for (const [sentence, translation] of Object.entries(chinese)) {
      assert.deepEqual(fixedParts(translation), fixedParts(sentence), sentence);
    }
  });

  it("can reach every call of t", () => assert.deepEqual(misuses, []));

  it("notices the calls that it cannot reach", () => {
    const source = 'const a = t("Early");\nconst b = () => t(`Made of ${a}`);\nconst c = () => t("{0} of {1}", 1);';
    assert.deepEqual(findUses(["a.ts"], () => source).misuses, [
      'a.ts:1: t("Early") runs before the language is set',
      "a.ts:2: t(`Made of ${a}`) does not start with a literal",
      'a.ts:3: t("{0} of {1}", 1) lacks a value',
    ]);
  });

  it("has each of the manifest's texts, with its links", () => {
    const used = new Set(Array.from(JSON.stringify(manifest).matchAll(/"%([\w.]+)%"/g), (match) => match[1]));
    assert.deepEqual(new Set(Object.keys(manifestEnglish)), used);
    const links = (texts) => Object.entries(texts).map(([key, text]) => [key, text.match(/\(command:.*?\)/g)]);
    assert.deepEqual(links(manifestChinese), links(manifestEnglish));
  });
});
