import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { version } from "../../package.json";
import { linesOf, reply, user } from "../engine/support";
import { recording, SAMPLE } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";
import { cli, CLI, idleSession, json, output, ROOT } from "./support";

const FILE = SAMPLE.transcript;
const setFlags = (set) =>
  Object.entries(set).flatMap(([key, value]) => [
    "--set",
    `${key}=${Array.isArray(value) ? JSON.stringify(value) : value}`,
  ]);

describe("the command line", () => {
  const folderOf = scratchFolders();

  it("reports on a session as it ran", () => {
    const { view, totals, requests, assumptions, effect, notices } = json("report", FILE);
    assert.deepEqual([view, effect, notices, assumptions.window.value], ["as-ran", null, [], 30_000]);
    assert.deepEqual([totals.requests, totals.rounds, totals.softTrimmed, totals.hardCleared], [33, 2, 4, 5]);
    assert.deepEqual(
      requests.map(({ entryId }) => entryId),
      SAMPLE.sent().map(({ entryId }) => entryId),
    );
    assert.deepEqual(
      requests.filter(({ round }) => round).map(({ request, miss }) => [request, miss]),
      [
        [18, "idle"],
        [26, "idle"],
      ],
    );
    assert.equal(requests[totals.dearestRequest - 1].cost, Math.max(...requests.map(({ cost }) => cost)));
    assert.match(output("report", FILE, "--requests"), /Pruning ran twice[^]*\n +26 .*Pruned: 1 trimmed, 5 cleared/);
  });

  it("tells a correction from a preview", () => {
    assert.deepEqual(json("report", FILE, "--window", "31000").view, "as-ran");
    const { view, totals, effect, assumptions } = json("report", FILE, "--set", "window=1000000");
    assert.deepEqual([view, totals.rounds, assumptions.window.value], ["preview", 0, 1_000_000]);
    assert.ok(Math.abs(effect.saving.value - (totals.recordedCost - totals.cost)) < 1e-9);
  });

  it("offers the value that fits where the record contradicts an assumption", () => {
    const { contradictions, notices } = json("report", FILE, "--assume", "ttl=1h");
    assert.deepEqual(contradictions, [{ sentence: notices[0], assume: { ttl: "5m" } }]);
    assert.match(output("report", FILE, "--assume", "ttl=1h"), /\n +--assume ttl=5m\n/);
    assert.match(
      cli(["context", FILE, "--request", "1", "--assume", "ttl=1h"]).stderr,
      /would fit: Pause before pruning \(ttl\) = 5m\./,
    );
  });

  it("shows a preview's warnings and a strategy's log", () => {
    const flags = [
      "--set",
      'tools.deny=["raed"]',
      "--set",
      "pruning.strategy=count",
      "--set",
      "pruning.maxHistoryMessages=10",
    ];
    const { findings, requests } = json("report", FILE, ...flags);
    assert.ok(findings.some(({ id }) => id === "unmatched-pattern"));
    assert.match(requests.at(-1).log, /^\[PRUNE\]/);
    assert.match(output("context", FILE, "--request", "last", ...flags), /\[PRUNE\]/);
  });

  it("keeps the method for --verbose, and leaves out what means nothing for the session", () => {
    assert.doesNotMatch(output("report", FILE), /characters per token/);
    assert.match(output("report", FILE, "--verbose"), /ttl \(pause before pruning\) +5m[^]*characters per token/);
    const off = join(folderOf({ "s.jsonl": jsonl(idleSession(3)) }), "s.jsonl");
    assert.match(output("report", off), /Pruning never ran[^]*--set mode=cache-ttl[^]*assumed: .*--route oauth/);
    assert.doesNotMatch(output("report", off, "--verbose"), / 0$|\n +ttl|Pause before/m);
  });

  it("starts a context with the messages that were changed, and says why with --verbose", () => {
    const text = output("context", FILE, "--request", "26");
    const numbers = [...text.matchAll(/^(\d+)\. .*hard-cleared$/gm)].map(([, number]) => number);
    assert.ok(text.includes(`Hard-cleared to a placeholder: no. ${numbers.join(", ")}\n`));
    assert.doesNotMatch(text, /^Hard-cleared: after trimming/m);
    assert.match(output("context", FILE, "--request", "26", "--verbose"), /· entry .*\nHard-cleared: after trimming/);
  });

  it("shows one request or all, a line each", () => {
    const lines = output("context", FILE, "--request", "all", "--json").trimEnd().split("\n");
    assert.equal(lines.length, 33);
    assert.deepEqual(JSON.parse(lines[25]), json("context", FILE, "--request", "26"));
    assert.equal(output("context", FILE, "--request", "26").match(/^\d+\. Tool result.*hard-cleared$/gm).length, 5);
  });

  it("gives the server's parameter in context, and its clearing as an estimate in the report", () => {
    const { transcript, config, sent } = recording("2026.9.6/direct-api-key");
    const flags = [transcript, "--config", config, "--route", "api-key"];
    const { contextManagement, betas } = json("context", ...flags, "--request", "last");
    assert.deepEqual(contextManagement, sent().at(-1).contextManagement);
    assert.ok(betas.length > 0);
    assert.match(json("report", ...flags).requests.at(-1).serverSideEstimate.sentence, /^Estimate/);
  });

  it("ends quietly when the reader goes away", async () => {
    const child = spawn(process.execPath, [CLI, "context", FILE, "--request", "all", "--json"]);
    const [errors, closed] = [text(child.stderr), once(child, "close")];
    await once(child.stdout, "data");
    child.stdout.destroy();
    assert.deepEqual([await errors, (await closed)[0]], ["", 0]);
  });

  it("recommends a saving that its preview confirms", () => {
    const file = join(folderOf({ "s.jsonl": jsonl(idleSession(12)) }), "s.jsonl");
    const { recommendation, snippet } = json("advise", file);
    assert.ok(recommendation.saving > 0);
    assert.equal(json("report", file, ...setFlags(recommendation.set)).effect.saving.value, recommendation.saving);
    // Only a session that OpenClaw ran gets a snippet for its config.
    assert.equal(snippet, "");
    const index = JSON.stringify({ "agent:main:main": { sessionId: "s" } });
    const listed = join(folderOf({ "s.jsonl": jsonl(idleSession(12)), "sessions.json": index }), "s.jsonl");
    assert.match(json("advise", listed, "--release", "2026.9.6").snippet, /contextPruning/);
    assert.match(output("advise", file), /--set mode=cache-ttl/);
  });

  it("weighs what a fork repeats once, and skips what it cannot read", () => {
    const [header, ...entries] = idleSession(12, "fork");
    const whole = { "fork.jsonl": jsonl([{ ...header, parentSession: "s.jsonl" }, ...entries]) };
    const alone = json("advise", folderOf(whole));
    const damaged = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1, 2, 3]);
    const both = json(
      "advise",
      folderOf({
        "a.jsonl": jsonl(idleSession(10)),
        ...whole,
        "b.jsonl.deleted.2026-01-01T00-00-00.000Z.zst": damaged,
      }),
    );
    assert.ok(Math.abs(both.cost - alone.cost) < 1e-9);
    // Each session is calibrated on its own usage, so the two estimates differ a little.
    assert.ok(Math.abs(both.recommendation.saving - alone.recommendation.saving) < 0.001);
    assert.match(both.notices.join("\n"), /Skipped .*b\.jsonl[^]*weighed once: 20/);
  });

  it("writes a cache retention for the models of every session", () => {
    const paused = (model, start) =>
      jsonl(
        linesOf([
          start,
          ...Array(6)
            .fill([
              600_000,
              user(),
              { ...reply(), __openclaw: {}, model, usage: { input: 3, output: 5, cacheRead: 0, cacheWrite: 90_000 } },
            ])
            .flat(),
        ]),
      ).replace('"id":"s"', `"id":"${model}"`);
    const folder = folderOf({ "a.jsonl": paused("claude-sonnet-4-5", 0), "b.jsonl": paused("claude-opus-4-5", 1) });
    const { recommendation, snippet } = json("advise", folder, "--route", "api-key");
    assert.deepEqual(recommendation.set, { cacheRetention: "long" });
    assert.deepEqual(snippet.match(/claude-\w+/g).sort(), ["claude-opus", "claude-sonnet"]);
  });

  it("lists, sorts, filters and opens the sessions of a state folder", () => {
    const folder = folderOf({
      "agents/main/sessions/dear.jsonl": jsonl(idleSession(5, "dear")),
      "agents/main/sessions/cheap.jsonl": jsonl(idleSession(1, "cheap")),
      "agents/work/sessions/middle.jsonl": jsonl(idleSession(3, "middle")),
    });
    const { sessions } = json("sessions", folder, "--sort", "cost");
    assert.deepEqual(
      sessions.map(({ id, agent }) => `${agent} ${id}`),
      ["main dear", "work middle", "main cheap"],
    );
    const { totals } = json("report", folder, "--session", "dear");
    assert.deepEqual([sessions[0].cost, sessions[0].cacheWriteShare], [totals.cost, totals.cacheWriteShare]);
    assert.equal(json("advise", folder, "--agent", "work").cost, sessions[1].cost);
    assert.match(cli(["sessions"], { OPENCLAW_STATE_DIR: folder }).stdout, /work +\$[\d.]+ +\d+% +middle/);
    assert.equal(json("sessions", folder, "--no-costs").sessions[0].cost, null);
  });

  it("copes with a session that has no request", () => {
    const file = join(folderOf({ "s.jsonl": jsonl(idleSession(0)) }), "s.jsonl");
    assert.deepEqual(json("report", file).requests, []);
    assert.match(output("report", file, "--requests"), /no requests/);
    assert.match(output("report", file, "--markdown"), /no requests/);
    assert.equal(output("context", file, "--request", "all", "--json"), "");
    assert.equal(json("advise", file).recommendation, null);
  });

  it("has help and a version", () => {
    assert.equal(output("--version"), `${version}\n`);
    assert.match(output("--help"), /report FILE[^]*sessions \[DIR\]/);
    assert.match(output("context", "--help"), /--request N[^]*--set KEY=VALUE/);
  });

  it("runs the manual's commands", () => {
    const commands = readFileSync(join(ROOT, "docs/cli.md"), "utf8").match(/^prunescope .*/gm);
    for (const command of commands) assert.notEqual(output(...command.replaceAll("'", "").split(" ").slice(1)), "");
  });

  const refusals = [
    [1, /missing\.jsonl/, "report", "missing.jsonl"],
    [1, /./, "report", "LICENSE"],
    [1, /folder/, "report", "docs"],
    [1, /missing\.json does not exist/, "report", FILE, "--config", "missing.json"],
    [1, /No sessions were found/, "advise", "docs"],
    [1, /Name a folder/, "sessions"],
    [2, /Start with a command/, "reprot", FILE],
    [2, /--frob/, "report", FILE, "--frob"],
    [2, /Name a transcript/, "report"],
    [2, /one path/, "report", FILE, FILE],
    [2, /Choose one/, "report", FILE, "--json", "--csv"],
    [2, /ttl must be a duration/, "report", FILE, "--set", "ttl=soon"],
    [2, /KEY=VALUE/, "report", FILE, "--assume", "ttl"],
    [2, /no setting called __proto__/, "report", FILE, "--set", "__proto__=1"],
    [2, /route must be one of/, "report", FILE, "--route", "pigeon"],
    [2, /no session with that id/, "report", FILE, "--session", "other"],
    [2, /--request/, "context", FILE],
    [2, /from 1 to 33/, "context", FILE, "--request", "34"],
    [2, /does not take --set/, "advise", FILE, "--set", "ttl=5m"],
    [2, /one of: main/, "sessions", "sample", "--agent", "other"],
    [2, /--sort must be/, "sessions", "sample", "--sort", "size"],
  ];
  for (const [expected, message, ...args] of refusals) {
    it(`exits with ${expected} and one line for ${args.join(" ").replaceAll(FILE, "FILE")}`, () => {
      const { status, stdout, stderr } = cli(args);
      assert.deepEqual([status, stdout], [expected, ""]);
      assert.match(stderr, /^prunescope: (?!Something unexpected).*\n$/);
      assert.match(stderr, message);
    });
  }
});
