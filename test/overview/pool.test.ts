import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, it } from "mocha";
import { Pool } from "../../src/catalog/summary/pool";
import { readSummaries } from "../../src/catalog/summary/read";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { FolderPass } from "../../src/sources/folder-pass";
import { ROOT } from "../cli/support";
import { scratchFolders } from "../support/sessions";
import { agentFiles, DAY, work } from "./support";

describe("the pool of threads", () => {
  const scratch = scratchFolders();
  const context = () => ({ pass: new FolderPass(), records: new Map(), assume: { ttl: "2m" } });

  async function jobsOf(count) {
    const sessions = Array.from({ length: count }, (_, n) => [n, work(`s${n}`, { start: n * DAY, turns: 2 + n })]);
    const listed = await listSessions(scratch(agentFiles("main", Object.fromEntries(sessions))));
    return listed.map((session) => ({ session, order: { analyses: true, copies: null } }));
  }

  /** Shares the jobs again until `isEnough`, since a thread takes a while to start. */
  async function shared(script, jobs, isEnough = () => true) {
    const pool = new Pool(context(), { script: join(ROOT, script), threadsFor: () => 2 });
    try {
      for (;;) {
        const given = [];
        for await (const each of pool.share(jobs)) await setTimeout(50, given.push(each));
        assert.deepEqual(given.map(([job]) => jobs.indexOf(job)).sort(), [...jobs.keys()]);
        if (isEnough(given)) return given;
      }
    } finally {
      await pool.close();
    }
  }

  it("makes the same summaries elsewhere, and leaves a failure to the caller", async () => {
    const jobs = await jobsOf(6);
    const gone = jobs.find(({ session }) => session.id === "s2");
    rmSync(gone.session.file);
    const given = await shared("dist/summary-thread.js", jobs, (all) => all.filter(([, made]) => made).length >= 4);
    for (const [job, made] of given) {
      if (job === gone) assert.equal(made, null);
      else if (made) assert.deepEqual(made, await readSummaries(job.session, context(), job.order));
    }
  });

  it("leaves every job to the caller if no thread starts", async () => {
    const given = await shared("dist/missing.js", await jobsOf(3));
    assert.ok(given.every(([, made]) => made === null));
  });
});
