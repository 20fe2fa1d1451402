// Content is most of a transcript's bytes, and a bill needs none of it.
import { isObject, type JsonObject } from "../../../util/json";
import { sessionRecordOf, type SessionRecord } from "./record";

const HEAD_BYTES = 256;
/** As OpenClaw and pi write it. What `session_status` returns can name the release. */
const RESULT_HEAD =
  /^\{"type":"message","id":"([\w-]+)","parentId":"([\w-]+)","timestamp":"([\w:.-]+)","message":\{"role":"toolResult","toolCallId":"[^"]*","toolName":"(?!session_status)/;
const USAGE_KEY = Buffer.from('usage"');

/** An empty entry in place of a tool result, or null for any other line, and for one that may record a cost. */
export function skimResult(line: Buffer): SessionRecord | null {
  const head = RESULT_HEAD.exec(line.toString("latin1", 0, HEAD_BYTES));
  if (!head || line.includes(USAGE_KEY, head[0].length)) return null;
  return sessionRecordOf({ type: "label", id: head[1], parentId: head[2], timestamp: head[3] });
}

/** A reply is parsed whole, so that a damaged one is left out as in any other reading, but its content is not measured. */
export function skimReply(line: JsonObject): SessionRecord | null {
  const { message } = line;
  // The content tells a stop reason that was not stored, and can hold a server's summary.
  if (isObject(message) && message.role === "assistant" && message.stopReason && message.providerReplay === undefined)
    message.content = [];
  return sessionRecordOf(line);
}
