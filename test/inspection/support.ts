import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { afterEach } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { scratchFolders } from "../support/sessions";

export const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

const WHOLE = { request: null, filter: null, query: "", around: "line", count: 2000 };

/** Opens sessions as a page would, and closes them after each test. */
export function inspectors() {
  const scratch = scratchFolders();
  const opened = [];
  afterEach(() => opened.splice(0).forEach((inspector) => inspector.close()));

  async function open(file, options) {
    const inspection = await Inspection.open(file, options);
    const inspector = new QuestionHandler(inspection);
    opened.push(inspector);
    const ask = (name, params = {}, viewParams = {}) =>
      inspector.answer(name, { assume: {}, set: {}, branch: null, ...viewParams }, params);
    async function read(params = {}, viewParams = {}) {
      for (; ; await setImmediate()) {
        const answer = await ask("conversation", { ...WHOLE, ...params }, viewParams);
        if (answer.searched === 1) return answer;
      }
    }
    const detail = (entry, viewParams = {}, params = {}) =>
      ask("entry", { request: null, entry, query: "", whole: true, ...params }, viewParams);
    return { ask, read, detail, inspection, file };
  }

  const openText = (text) => open(join(scratch({ "session.jsonl": text }), "session.jsonl"));
  return { open, openText, openLines: (lines) => openText(jsonl(lines)) };
}
