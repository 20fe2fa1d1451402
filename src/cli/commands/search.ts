// `context --search`: where a text stands in a session, and whether the model could read it at one request.
import type { Inspection } from "../../inspection/inspection";
import { hitsAt, type Hit } from "../../inspection/report/hits";
import type { ViewInputs } from "../../inspection/view";
import type { Request } from "../../transcript/model";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { jsonWithList, write } from "../output";
import { heading, paragraph, verbatim } from "../terminal";

export async function printHits(
  inspection: Inspection,
  inputs: ViewInputs,
  request: Request,
  { search, json }: { search: string; json?: boolean },
): Promise<void> {
  const hits = await hitsAt(inspection, await inspection.view(inputs), request, search);
  const number = request.index + 1;
  await write(
    json
      ? jsonWithList({ request: number }, "hits", hits)
      : [paragraph(headline(hits, number), "", "bold"), ...hits.map(hitText)],
  );
}

function headline(hits: Hit[], request: number): string {
  if (hits.length === 0) return t("No entry holds this text.");
  const readable = hits.filter(({ reading }) => reading === "read" || reading === "added").length;
  return t(
    "Entries that hold this text: {0}. At request {1} the model could read it in {2}.",
    ...[hits.length, request, readable].map(formatCount),
  );
}

function hitText({ turn, line, role, toolName, subject, excerpt, reading, sentence }: Hit): string {
  const place = [turn !== null && t("Turn {0}", turn), t("Line {0}", line), toolName ? `${toolName} ${subject}` : role];
  return (
    heading(place.filter(Boolean).join(" · ")) +
    verbatim(excerpt, "│ ") +
    paragraph(sentence, "", reading === "read" || reading === "added" ? "dim" : "yellow")
  );
}
