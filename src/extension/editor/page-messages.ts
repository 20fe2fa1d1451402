// The page shows untrusted text, so nothing that it sends is believed.
import * as v from "valibot";
import { AXES, FILTERS, REQUEST_ORDERS, type ToHost } from "../../inspection/protocol";

const MAX_TEXT = 20_000;
const MAX_NAME = 500;
const MAX_KEYS = 200;
const MAX_QUESTIONS = 50;
const MAX_ROWS = 2000;
const MAX_COLUMNS = 16_384;

export const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const finite = v.pipe(v.number(), v.finite());
export const name = v.pipe(v.string(), v.maxLength(MAX_NAME));
const text = v.pipe(v.string(), v.maxLength(MAX_TEXT));
const settingInputs = v.pipe(v.record(name, text), v.maxEntries(MAX_KEYS));
const request = v.nullable(index);
const viewParams = v.object({ assume: settingInputs, set: settingInputs, branch: v.nullable(index) });
const page = { offset: index, count: v.pipe(index, v.maxValue(MAX_ROWS)) };
const asking = { type: v.literal("ask"), id: index };

const question = <const Names extends string[], Params extends v.ObjectEntries>(
  names: Names,
  params: Params,
): v.ObjectSchema<
  {
    name: v.PicklistSchema<Names, undefined>;
    viewParams: typeof viewParams;
    params: v.ObjectSchema<Params, undefined>;
  },
  undefined
> => v.object({ name: v.picklist(names), viewParams, params: v.object(params) });

const action = v.variant("name", [
  v.object({ name: v.picklist(["copyConfig", "applyConfig", "copyReport", "exportCsv"]), viewParams }),
  v.object({ name: v.literal("showDiff"), viewParams, request, entry: v.nullable(index) }),
  v.object({ name: v.literal("showLine"), viewParams, entry: index }),
  v.object({ name: v.literal("saveAssumptions"), assume: settingInputs }),
  v.object({ name: v.literal("openSession"), session: name }),
  v.object({ name: v.picklist(["openSuccessor", "openAnother", "chooseConfig", "reopenAsText", "cancel", "retry"]) }),
]);

const anyQuestion = v.variant("name", [
  question(["overview", "findings", "roundsDiffer", "advice"], {}),
  question(["timeline"], {
    axis: v.picklist(AXES),
    range: v.nullable(v.tuple([finite, finite])),
    columns: v.pipe(index, v.maxValue(MAX_COLUMNS)),
  }),
  question(["assumed"], { request: index }),
  question(["requestDetail", "composition", "largest"], { request }),
  question(["conversation"], {
    request,
    filter: v.nullable(v.picklist(FILTERS)),
    query: text,
    around: v.union([v.literal("line"), v.object({ entry: index }), v.object({ place: index })]),
    count: page.count,
  }),
  question(["entry"], { request, entry: index, query: text, whole: v.boolean() }),
  question(["requests"], { ...page, order: v.picklist(REQUEST_ORDERS) }),
  question(["compactions"], { ...page, request }),
  question(["compaction", "thinking", "images"], { entry: index }),
]);

const message = v.variant("type", [
  v.object({ type: v.literal("ready") }),
  v.object({ type: v.literal("act"), action }),
  v.object({ ...asking, questions: v.pipe(v.array(anyQuestion), v.maxLength(MAX_QUESTIONS)) }),
]);

/** Compiles only while the schema accepts every message of the protocol; the return type below checks the converse. */
type Accepted = ToHost extends v.InferOutput<typeof message> ? ToHost : never;

/** Null for anything that is not a message of the protocol. Unknown fields are left out. */
export function parsePageMessage(data: unknown): Accepted | null {
  const result = v.safeParse(message, data, { abortEarly: true });
  return result.success ? result.output : null;
}

/** The id of a question, valid or not, so that the page is never left waiting. */
export function questionIdOf(data: unknown): number | null {
  return v.is(v.object(asking), data) ? data.id : null;
}
