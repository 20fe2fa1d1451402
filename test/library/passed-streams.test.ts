import { streamText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { withPruning } from "../../src/index";

describe("a stream that passes through the wrapper", () => {
  it("reports its failure to the caller alone", async () => {
    const model = new MockLanguageModelV3({ doStream: () => Promise.reject(new Error("Overloaded.")) });
    const errors = [];
    const onError = ({ error }) => void errors.push(error.message);
    const ask = withPruning((messages) => streamText({ model, messages, onError }), { format: "ai-sdk", window: 9000 });
    const unhandled = (error) => errors.push(`Unhandled: ${error.name}`);
    process.on("unhandledRejection", unhandled);
    try {
      await (await ask([{ role: "user", content: "Hello?" }])).consumeStream();
      await setImmediate();
    } finally {
      process.off("unhandledRejection", unhandled);
    }
    assert.deepEqual(errors, ["Overloaded."]);
  });
});
