import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { resultTrimmer } from "../../src/engine/comparisons/result-trimming-edit";
import { cleanupEdit, FORGET_ATTACHMENTS, RESTORE_IMAGES } from "../../src/engine/history/cleanup";
import { dropThinkingEdit } from "../../src/engine/history/thinking";
import { elisionEdit } from "../../src/engine/limits/budget-cuts";
import { cutEdit } from "../../src/engine/limits/cut";
import { guardEdit, guardSizeOf } from "../../src/engine/limits/guard";
import { shortened } from "../../src/engine/old-releases/shorten";
import { dropEdit, dropFirstBlocksEdit, replaceEdit, retextEdit, REWORD } from "../../src/engine/prompt/edits";
import { VariantCache } from "../../src/engine/prompt/variant";
import { DEFAULT_RELEASE, RELEASES } from "../../src/engine/releases/releases";
import { softTrimmer } from "../../src/engine/round/soft-trim";
import { factsOf } from "../../src/transcript/facts";
import { textsOf } from "../../src/transcript/message";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { image, reply, result, text, user } from "./support";

const NARROW = ["a line of a log\n", "word ", "0123456789", "fatal error", "}", "\n", '"', "/", "é"];
const ODD = ["漢字", "😀", "[media attached: /a.png (image/png)]", "[Image: source: /b.png]", "media://inbound/c "];
const prose = (words) =>
  fc
    .array(fc.tuple(fc.constantFrom(...words), fc.constantFrom(1, 1, 7, 150)), { maxLength: 8 })
    .map((runs) => runs.map(([word, count]) => word.repeat(count)).join(""));
const anyProse = fc.oneof(prose(NARROW), prose([...NARROW, ...ODD]));
const escapeAll = (json) =>
  json.replace(/[/\x80-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const json = fc
  .tuple(fc.array(fc.record({ id: fc.nat(), body: anyProse }), { maxLength: 6 }), fc.nat(2), fc.boolean())
  .map(([value, indent, escapes]) => (escapes ? escapeAll : String)(JSON.stringify(value, null, indent)));
const textBlock = fc.oneof(anyProse, anyProse, json).map(text);
const imageBlock = fc.nat().map(() => ({ ...image }));
const content = fc.array(fc.oneof(textBlock, textBlock, textBlock, imageBlock), { minLength: 1, maxLength: 3 });
const thinking = fc.record({
  type: fc.constant("thinking"),
  thinking: anyProse.map((words) => `hm ${words}`),
  thinkingSignature: fc.constantFrom("", "sig"),
});

const results = content.map((blocks) => result(1, blocks));
const replies = fc.array(fc.oneof(thinking, textBlock), { minLength: 1, maxLength: 3 }).map((b) => reply(...b));
const prompts = fc.tuple(content, anyProse, anyProse, fc.boolean()).map(([blocks, before, after, attaches]) => ({
  ...user(blocks),
  MediaTypes: ["image/png"],
  __openclaw: {
    media: attaches ? [{ path: "/a.png", kind: "image" }] : [],
    modelPromptProjection: { version: 1, text: before + textsOf(blocks).join("\n") + after },
  },
}));

const rules = fc.constantFrom(...RELEASES.map((release) => release.rules));
const size = fc.oneof(fc.integer({ min: 1, max: 150 }), fc.integer({ min: 150, max: 5000 }));

/** A step takes a variant to the next one, by the edit that `pick` chooses for its facts. */
const step = (pick, ...arbitraries) =>
  fc.tuple(...arbitraries).map((values) => (variants, variant) => {
    const edit = pick(...values, variant.facts);
    return edit ? variants.derive(variant, edit) : variant;
  });

const RESULT_STEPS = {
  "soft trim": step(
    (r, headChars, tailChars, facts) => softTrimmer(r, { maxChars: 100, headChars, tailChars })(facts),
    rules,
    fc.nat(400),
    fc.nat(400),
  ),
  "hard clear": step((placeholder) => replaceEdit("hard-clear", placeholder), anyProse),
  "the cap and the budget": step((r, limit, least) => cutEdit("result-cap", r, limit, least), rules, size, fc.nat(300)),
  elision: step((room) => elisionEdit(room), fc.nat(300)),
  "the context guard": step((r, window) => guardEdit(r, window, r.notice), rules, fc.oneof(size, fc.constant(20_000))),
  "a recorded cut": fc.tuple(rules, size).map(([r, limit]) => (variants, variant) => {
    const cut = variants.derive(variant, cutEdit("result-budget", r, limit, 0));
    return variants.derive(variant, retextEdit("result-cap", textsOf(variants.render(cut))));
  }),
  "cleanup of a result": step((r) => cleanupEdit(r), rules),
  "result trimming": size.map(
    (maxResultLength) => (variants, variant) =>
      resultTrimmer({ maxResultLength, maxImagePayload: 2, truncationSuffix: "\n[cut]" }, variants)(variant),
  ),
  "old shortening": size.map(
    (excess) => (variants, variant) => shortened(variants, variant, guardSizeOf(variant.facts), excess),
  ),
};
const always = (edit) => step(() => edit);
const CASES = [
  ...Object.entries(RESULT_STEPS).map(([name, one]) => [name, results, fc.tuple(one)]),
  ["a chain of edits", results, fc.array(fc.oneof(...Object.values(RESULT_STEPS)), { minLength: 2, maxLength: 4 })],
  ["cleanup of a prompt", prompts, fc.tuple(step((r) => cleanupEdit(r), rules))],
  ["rewording", prompts, fc.tuple(always(REWORD))],
  ["forgetting attachments", prompts, fc.tuple(always(FORGET_ATTACHMENTS))],
  ["restoring images", prompts, fc.tuple(always(RESTORE_IMAGES))],
  [
    "dropping thinking",
    replies,
    fc.tuple(step((which, r) => dropThinkingEdit(which, r), fc.constantFrom("all", "unsigned"), rules)),
  ],
  ["dropping first blocks", replies, fc.tuple(step((count) => dropFirstBlocksEdit(count), fc.nat(2)))],
  ["dropping a message", fc.oneof(results, replies, prompts), fc.tuple(always(dropEdit("history-limit")))],
];

function edited(message, steps) {
  const variants = new VariantCache(() => message);
  return { variants, variant: steps.reduce((variant, next) => next(variants, variant), variants.makeUp(message)) };
}

/** An attachment is an image block once it is rendered. Traits describe the stored message. */
const sizesOf = ({ textLength, textBlocks, extraWeight, images, attachedImages, callLength, thinking }) => ({
  textLength,
  textBlocks,
  extraWeight: Object.values(extraWeight ?? {}).some(Boolean) ? extraWeight : null,
  images: images + attachedImages,
  callLength,
  thinking,
});

describe("an edit", function () {
  this.timeout(TIMEOUT_MS);

  for (const [name, messages, steps] of CASES) {
    async function forAll(check) {
      let changed = 0;
      const property = fc.property(messages, steps, (message, some) => {
        const { variants, variant } = edited(message, some);
        if (variant.edit) changed++;
        check(variants, variant, message);
      });
      await assertOnEachSeed(property);
      assert.ok(changed > 0);
    }

    it(`predicts the facts of what it makes: ${name}`, () =>
      forAll((variants, variant, { role }) =>
        assert.deepEqual(sizesOf(variant.facts), sizesOf(factsOf({ role, content: variants.render(variant) }))),
      ));

    it(`names pieces that give the sent text and follow the stored one: ${name}`, () =>
      forAll((variants, variant) => {
        const { stored, sent, origins } = variants.trace(variant);
        assert.deepEqual(sent, variants.render(variant));
        const reached = stored.map(() => 0);
        const textOf = (piece) => {
          if (typeof piece === "string") return piece;
          const { block, from, to } = piece;
          assert.ok(reached[block] <= from && from < to && to <= stored[block].text.length);
          reached[block] = to;
          return stored[block].text.slice(from, to);
        };
        origins.forEach((origin, i) => {
          if (typeof origin === "number") assert.equal(sent[i], stored[origin]);
          else assert.equal(origin.map(textOf).join(""), sent[i].text ?? "");
        });
      }));
  }

  it("predicts the length of a cut that leaves only the start of its notice", () => {
    for (const { rules } of RELEASES) {
      for (let limit = 1; limit < 80; limit++) {
        const cut = cutEdit("result-cap", rules, limit, 0);
        const message = result(1, "x".repeat(100 * limit));
        const predicted = cut.predict(factsOf(message));
        if (predicted) assert.equal(predicted.textLength, cut.apply(message.content, message)[0].text.length);
      }
    }
  });

  const putIn = ({ variants, variant }) =>
    variants.trace(variant).origins.flatMap((origin) => origin.filter((piece) => piece && typeof piece === "string"));
  const by = (edit) => (variants, variant) => variants.derive(variant, edit);

  it("puts in only its own words, also after another edit", () => {
    const message = result(1, `see [Image: source: /b.png] ${"word ".repeat(100)}`);
    const trim = softTrimmer(DEFAULT_RELEASE.rules, { maxChars: 50, headChars: 10, tailChars: 10 })(factsOf(message));
    assert.deepEqual(putIn(edited(message, [by(cleanupEdit(DEFAULT_RELEASE.rules)), by(trim)])), [
      "[media",
      "\n...\n",
      "\n\n[Tool result trimmed: kept first 10 chars and last 10 chars of 559 chars.]",
    ]);
  });

  it("finds both ends in a cut of which a marker holds only the text", () => {
    const stored = `${Array.from({ length: 900 }, (_, i) => i).join(" ")} done`;
    for (const lost of [0, 1]) {
      const recorded = `${stored.slice(0, 500)}<middle>${stored.slice(-300, stored.length - lost)}<notice>`;
      const cut = edited(result(1, stored), [by(retextEdit("result-cap", [recorded]))]);
      assert.deepEqual(putIn(cut), ["<middle>", "<notice>"]);
    }
  });
});
