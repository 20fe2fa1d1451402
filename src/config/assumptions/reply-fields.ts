import { takesRoute } from "../../providers";
import type { ReleaseSign, Request, Transcript } from "../../transcript/model";

type Sign = ReleaseSign["sign"];

/** Fields that every reply has from some release on, so that their absence tells as much as their presence. */
export type ReplyFields = ReadonlyMap<Sign, boolean>;

const isFromGateway = ({ evidence }: Transcript): boolean => evidence.some(({ sign }) => sign === "model-snapshot");

export function replyFieldsOf(request: Request, transcript: Transcript): ReplyFields {
  const fields = new Map<Sign, boolean>([["run-id", request.runId !== null]]);
  // The rest are known only for Anthropic's API, and a transcript that no Gateway began lacks them for other reasons.
  if (!takesRoute(request.model) || !isFromGateway(transcript)) return fields;
  return fields
    .set("response-id", request.responseId !== "")
    .set("response-model", request.hasResponseModel)
    .set("context-usage", request.hasContextUsage);
}

export const gainsField = (before: ReplyFields, after: ReplyFields): boolean =>
  [...after].some(([sign, isThere]) => isThere && before.get(sign) === false);
