// The page shows untrusted text, so nothing that it sends is believed.
import * as v from "valibot";
import { index, name } from "../editor/page-messages";
import { PRESETS, type ToHost } from "./protocol";

const MAX_KEYS = 200;
const MAX_ROWS = 100_000;

const keys = v.pipe(v.array(name), v.maxLength(MAX_KEYS));
const day = v.pipe(v.string(), v.isoDate());
const time = v.pipe(v.number(), v.safeInteger());
const by = v.picklist(["agent", "model", "trigger", "token", "cause"]);
const selection = v.object({
  period: v.nullable(v.union([v.picklist(PRESETS), v.object({ from: day, to: day })])),
  agent: v.nullable(name),
});
const figure = v.object({
  group: v.optional(
    v.union([
      v.object({ by: v.picklist([...by.options, "day"]), key: name }),
      v.object({ by: v.picklist(["pruning", "misses"]) }),
    ]),
  ),
  within: v.optional(v.object({ since: time, until: time })),
});
const target = v.object({ session: name, request: v.nullable(index) });

const action = v.variant("name", [
  v.object({ name: v.literal("read"), folders: keys }),
  v.object({ name: v.picklist(["cancel", "addFolder"]) }),
  v.object({ name: v.literal("open"), target, selection, option: v.nullable(name) }),
  v.object({ name: v.literal("copyConfig"), selection, option: name }),
  v.object({ name: v.picklist(["copyMarkdown", "exportCsv"]), selection, by }),
]);

const question = v.variant("name", [
  v.object({ name: v.literal("report"), params: selection }),
  v.object({ name: v.literal("advice"), params: selection }),
  v.object({
    name: v.literal("sessions"),
    params: v.object({ ...selection.entries, figure, count: v.pipe(index, v.maxValue(MAX_ROWS)) }),
  }),
  v.object({ name: v.literal("names"), params: v.object({ sessions: keys }) }),
]);

const message = v.variant("type", [
  v.object({ type: v.literal("ready") }),
  v.object({ type: v.literal("act"), action }),
  v.object({ type: v.literal("ask"), id: index, question }),
]);

/** Compiles only while the schema accepts every message of the protocol. */
type Accepted = ToHost extends v.InferOutput<typeof message> ? ToHost : never;

/** Null for anything that is not a message of the protocol. Unknown fields are left out. */
export function parseOverviewMessage(data: unknown): Accepted | null {
  const result = v.safeParse(message, data, { abortEarly: true });
  return result.success ? result.output : null;
}
