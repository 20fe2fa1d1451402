// Tool results are most of a transcript's bytes, and a bill needs only their place in the tree.
import { sessionRecordOf, type SessionRecord } from "./record";

const HEAD_BYTES = 256;
/** As OpenClaw and pi write it. What `session_status` returns can name the release. */
const RESULT_HEAD =
  /^\{"type":"message","id":"([\w-]+)","parentId":"([\w-]+)","timestamp":"([\w:.-]+)","message":\{"role":"toolResult","toolCallId":"[^"]*","toolName":"(?!session_status)/;
const USAGE_KEY = Buffer.from('usage"');

/** An empty entry in place of a tool result, or null for any other line, and for one that may record a cost. */
export function skimResult(line: Buffer): SessionRecord | null {
  const [, id, parentId, timestamp] = RESULT_HEAD.exec(line.toString("latin1", 0, HEAD_BYTES)) ?? [];
  return id && !line.includes(USAGE_KEY) ? sessionRecordOf({ type: "label", id, parentId, timestamp }) : null;
}
