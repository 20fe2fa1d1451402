import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { FOR_EVER, keyCovering, soFar, withCorrection, withFix } from "../../webview/state/corrections";

describe("a correction on the page", () => {
  it("ends at today's last request, unless it is meant for later ones too", () => {
    assert.deepEqual(withCorrection({}, "ttl", soFar(14), "7s"), { "ttl@1-14": "7s" });
    assert.deepEqual(withCorrection({}, "ttl", FOR_EVER, "7s"), { ttl: "7s" });
    assert.deepEqual(withCorrection({}, "ttl", soFar(0), "7s"), { ttl: "7s" });
  });

  it("replaces those of the same setting that would outrank it", () => {
    const saved = { ttl: "1h", "ttl@3-5": "1m", "window@3-5": "9000" };
    assert.deepEqual(withCorrection(saved, "ttl", soFar(14), "7s"), {
      ttl: "1h",
      "window@3-5": "9000",
      "ttl@1-14": "7s",
    });
  });

  it("shows in the fields of the requests that it decides", () => {
    const saved = { ttl: "1h", "ttl@3-8": "1m" };
    assert.equal(keyCovering(saved, "ttl", { from: 2, until: 5 }), "ttl@3-8");
    assert.equal(keyCovering(saved, "ttl", soFar(14)), "ttl");
    assert.equal(keyCovering(saved, "window", soFar(14)), undefined);
  });

  it("is changed in its place by a fix", () => {
    const fixed = withFix({ "release@9-14": "2026.1.30" }, { release: "2026.9.6", window: "64000" }, 14);
    assert.deepEqual(fixed, { "release@9-14": "2026.9.6", "window@1-14": "64000" });
  });
});
