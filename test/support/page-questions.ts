import { afterEach } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";

/** Returns a function that opens a recording and asks what the page would. All is closed after each test. */
export function pageQuestions() {
  const handlers = [];
  afterEach(() => handlers.splice(0).forEach((handler) => handler.close()));
  return async ({ transcript, config }) => {
    const inspection = await Inspection.open(transcript, { config });
    const handler = new QuestionHandler(inspection);
    handlers.push(handler);
    await inspection.view();
    await inspection.pasts.settle();
    return (name, params = {}, set = {}, assume = {}) => handler.answer(name, { assume, set, branch: null }, params);
  };
}
