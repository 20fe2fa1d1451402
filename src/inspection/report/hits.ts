import { hidingVariables } from "../../config/file/variables";
import type { Request } from "../../transcript/model";
import { mapStrings } from "../../util/strings";
import { describeReading, type Reading } from "../../wording/conversation";
import { turnOf, wordsOf } from "../conversation/item";
import { marksAt } from "../conversation/marks";
import { Search } from "../conversation/search";
import type { Inspection } from "../inspection";
import { pause } from "../pause";
import { BranchRequests } from "../questions/branch-requests";
import type { View } from "../view";

/** An entry that holds a text, as stored or as one request sent it. */
export interface Hit {
  entryId: string;
  line: number;
  turn: number | null;
  role: string;
  /** The tool of a result, and what its call was about. */
  toolName?: string;
  subject?: string;
  excerpt: string;
  reading: Reading;
  sentence: string;
}

/** The same hits as the inspector's search shows, over the whole session. */
export async function hitsAt(inspection: Inspection, view: View, request: Request, text: string): Promise<Hit[]> {
  const { transcript } = inspection;
  const marks = marksAt({ inspection, view, branchRequests: new BranchRequests(transcript, null) }, request.index)!;
  const search = new Search(transcript, text);
  let found = search.advance(transcript, marks);
  for (; found.searched < 1; found = search.advance(transcript, marks)) await pause();
  const hits = Array.from(found.hits, (index): Hit => {
    const entry = transcript.entries[index];
    const { role, tool, text: subject } = wordsOf(transcript, entry);
    const { excerpt, reading } = search.matchIn(entry, marks);
    return {
      entryId: entry.id,
      line: entry.line,
      turn: turnOf(transcript, index),
      role,
      ...(role === "toolResult" && { toolName: tool, subject }),
      excerpt,
      reading,
      sentence: describeReading(reading, marks.markOf(entry).fate),
    };
  });
  return mapStrings(hits, hidingVariables(inspection.config));
}
