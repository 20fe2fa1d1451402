import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { maskCredentials } from "../../src/text/credentials";

const BODY = "Zq7".repeat(12);
const KEYS = [
  `sk-ant-api03-${BODY}`,
  `ghp_${BODY}`,
  `Bearer ${BODY}`,
  `123456789:AA${BODY}`,
  `eyJ${BODY}.${BODY}.${BODY}`,
  `https://me:${BODY}@example.com`,
];

describe("masking credentials", () => {
  it("hides a key in text and in JSON, and keeps the length", () => {
    for (const text of KEYS.flatMap((key) => [
      `key=${key}`,
      JSON.stringify(`keys\n${key}`),
      JSON.stringify(`a\t${key}`),
    ])) {
      const masked = maskCredentials(text);
      assert.ok(!masked.includes("Zq7Zq7"), masked);
      assert.equal(masked.length, text.length);
    }
  });

  it("leaves ordinary text alone", () => {
    const text = "task-scheduler-configuration-2 at https://example.com:8080/a@b, sk-learn-compatible-estimators";
    assert.equal(maskCredentials(text), text);
  });
});
