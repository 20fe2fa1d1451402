import { roleLabel } from "../../wording/entry";
import type { LargeEntry } from "../answers";
import { rowShowing } from "../conversation/flow";
import { captionOf } from "../entry-text";
import type { AnswerTo, ParamsOf } from "../protocol";
import type { QuestionContext } from "./context";
import { promptColumnsOf } from "./prompt-columns";

const MOST = 10;

/** The entries of a request that take most room, and those that lost most. */
export function largest(
  { view, inspection: { transcript }, branchRequests }: QuestionContext,
  params: ParamsOf<"largest">,
): AnswerTo<"largest"> {
  const request = branchRequests.find(params.request);
  if (!request) return { sent: [], removed: [] };
  const { entries, stored, sent } = promptColumnsOf(view.shown.analysis, request);

  function topBy(sizeAt: (position: number) => number): LargeEntry[] {
    let top: number[] = [];
    for (let position = 0; position < entries.length; position++) {
      if (entries[position] < 0 || sizeAt(position) <= (top.length < MOST ? 0 : sizeAt(top[MOST - 1]))) continue;
      top = [...top, position].sort((a, b) => sizeAt(b) - sizeAt(a)).slice(0, MOST);
    }
    return top.map((position) => {
      const entry = transcript.entries[entries[position]];
      return {
        entry: rowShowing(transcript, entry),
        label: entry.facts!.toolName || roleLabel(entry.facts!.role),
        text: captionOf(transcript, entry),
        storedTokens: Math.round(stored[position]),
        sentTokens: Math.round(sent[position]),
      };
    });
  }

  return { sent: topBy((at) => sent[at]), removed: topBy((at) => stored[at] - sent[at]) };
}
