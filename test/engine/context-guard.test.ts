import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { call, digits, lastRequest, reply, result, scenarioOf, user } from "./support";

const times = (count, value) => Array(count).fill(value);

async function lengthsSent(release, prompt, lengths) {
  const pairs = lengths.flatMap((length, i) => [call(i), result(i, digits(length))]);
  return (await lastRequest([user(digits(prompt)), ...pairs, reply()], scenarioOf(release, 1000))).lengths;
}

// Each history is 600 over the limit of 3,000, and blanking the ten short results adds 160.
describe("the context guard that blanks results", () => {
  it("does not make up for placeholders that are longer than their results", async () => {
    const sent = await lengthsSent("3.13", 374, [...times(10, 40), 400, 400, 400]);
    assert.deepEqual(sent, [...times(11, 48), 400, 400]);
  });

  it("shortens from the last result but one in 4.5, to no less than 96 characters and its notice", async () => {
    const sent = await lengthsSent("4.5", 374, [400, 400, ...times(10, 40), 400]);
    assert.deepEqual(sent, [355, 145, ...times(10, 48), 400]);
  });
});
