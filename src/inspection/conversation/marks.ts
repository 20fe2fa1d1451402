// What became of each entry at one request.
import { serverSideEstimate } from "../../analysis/cache/server-side";
import { estimatedTokens } from "../../analysis/cost/composition";
import type { Analysis } from "../../analysis/model";
import { canPrune } from "../../analysis/pruning";
import { charsOf, imagesOf, STATES, toolFilter } from "../../engine";
import { isBoundary, type Boundary, type Entry, type Request, type Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import type { Fate, Mark } from "../answers";
import { FILTERS, type Filter } from "../params";
import type { QuestionContext } from "../questions/context";
import { Flag, positionsIn, promptColumnsOf, type PromptColumns } from "../questions/prompt-columns";
import { flowOf, requestsByEntry, type Flow } from "./flow";

const boundariesOf = remembered(({ entries }: Transcript) => entries.filter(({ event }) => isBoundary(event)));

/** A prompt, with the results that Anthropic's server is asked to clear from it. */
class Prompt {
  readonly columns: PromptColumns;
  readonly positionOf: (entry: number) => number;
  /** The server clears the oldest results first. It was to clear those before this position. */
  private readonly clearedTo: number = 0;
  /** False where the recorded usage shows no sign of that. */
  readonly serverActs: boolean;
  private readonly isClearable: (position: number) => boolean;

  constructor(analysis: Analysis, request: Request) {
    this.columns = promptColumnsOf(analysis, request);
    this.positionOf = positionsIn(this.columns);
    const server = serverSideEstimate(analysis, request.index);
    this.serverActs = server?.kind === "clears";
    const refuses = toolFilter(analysis.replay.conditionsAt(request.index).settings.tools);
    const { flags, entries } = this.columns;
    const stored = analysis.replay.transcript.entries;
    this.isClearable = (position) =>
      (flags[position] & Flag.result) !== 0 && !refuses(stored[entries[position]]?.facts!.toolName ?? "");
    for (let left = server?.results ?? 0; left > 0 && this.clearedTo < this.columns.flags.length; this.clearedTo++)
      if (this.isClearable(this.clearedTo)) left--;
  }

  isForServer(position: number): boolean {
    return position < this.clearedTo && this.isClearable(position);
  }

  fateAt(position: number): Fate {
    if (this.serverActs && this.isForServer(position)) return "server-cleared";
    return STATES[this.columns.flags[position] & Flag.state];
  }

  /** Whether another prompt holds the same entry in another form. */
  differsFrom(other: Prompt | null, position: number): boolean {
    if (!other) return false;
    const { entries, sentChars } = this.columns;
    const theirs =
      other.columns.entries[position] === entries[position] ? position : other.positionOf(entries[position]);
    if (theirs < 0) return false;
    return this.fateAt(position) !== other.fateAt(theirs) || sentChars[position] !== other.columns.sentChars[theirs];
  }
}

type Subject = Omit<QuestionContext, "problems">;

export interface Filtered {
  /** How many entries each filter lets through. */
  counts: Record<Filter, number>;
  /** Those of the chosen filter, ascending. */
  entries: Int32Array;
  /** Those that the request before sent differently. */
  changedHere: number[];
}

const BIT = Object.fromEntries(FILTERS.map((filter, i) => [filter, 1 << i])) as Record<Filter, number>;

/** A request's prompt, beside that of the request before and, in a preview, that of the session as it ran. */
export class Marks {
  readonly analysis: Analysis;
  readonly flow: Flow;
  /** The latest compaction or reset above the request. */
  readonly boundary: Entry | undefined;
  readonly prompt: Prompt;
  private readonly before: Prompt | null;
  private readonly asRan: Prompt | null;
  private readonly showsProtection: boolean;

  constructor(
    { view, branchRequests, inspection }: Subject,
    readonly request: Request,
    previous: Request | undefined,
  ) {
    this.analysis = view.shown.analysis;
    this.flow = flowOf(inspection.transcript, branchRequests.leaf, request);
    this.boundary = boundariesOf(inspection.transcript).findLast(
      ({ index }) => index < request.entry.index && this.flow.holds[index],
    );
    this.prompt = new Prompt(this.analysis, request);
    this.before = previous ? new Prompt(this.analysis, previous) : null;
    this.asRan = view.shown === view.asRan ? null : new Prompt(view.asRan.analysis, request);
    this.showsProtection = canPrune(this.analysis.replay.outcomes.verdict[request.index]);
  }

  markOf(entry: Entry): Mark {
    const { prompt, asRan } = this;
    const position = prompt.positionOf(entry.index);
    if (position < 0) {
      const { facts } = entry;
      const tokens = facts ? estimatedTokens(this.analysis, this.request.index, charsOf(facts), imagesOf(facts)) : 0;
      return unsentMark(this.whyAbsent(entry), tokens);
    }
    const fate = prompt.fateAt(position);
    return {
      fate,
      isProtected: this.isProtected(position),
      changedHere: prompt.differsFrom(this.before, position),
      asRan: prompt.differsFrom(asRan, position) ? asRan!.fateAt(asRan!.positionOf(entry.index)) : null,
      storedTokens: Math.round(prompt.columns.stored[position]),
      sentTokens: fate === "server-cleared" ? 0 : Math.round(prompt.columns.sent[position]),
    };
  }

  filtered(filter: Filter | null): Filtered {
    const { prompt, before, asRan } = this;
    const { entries } = prompt.columns;
    const byBits = new Int32Array(1 << FILTERS.length);
    const wanted = filter ? BIT[filter] : 0;
    const found: number[] = [];
    const changedHere: number[] = [];
    for (let position = 0; position < entries.length; position++) {
      if (entries[position] < 0) continue;
      const fate = prompt.fateAt(position);
      let bits = fate === "intact" ? 0 : BIT.changed | BIT[fate as Filter];
      if (prompt.differsFrom(before, position)) bits |= BIT.changed | BIT["changed-here"];
      if (prompt.differsFrom(asRan, position)) bits |= BIT.changed | BIT.previewed;
      if (this.isProtected(position)) bits |= BIT.protected;
      byBits[bits]++;
      if (bits & wanted) found.push(entries[position]);
      if (bits & BIT["changed-here"]) changedHere.push(entries[position]);
    }
    const counts = FILTERS.map((name) => [name, byBits.reduce((sum, n, bits) => sum + (bits & BIT[name] ? n : 0), 0)]);
    return { counts: Object.fromEntries(counts), entries: Int32Array.from(found).sort(), changedHere };
  }

  private isProtected(position: number): boolean {
    return this.showsProtection && (this.prompt.columns.flags[position] & Flag.protected) !== 0;
  }

  private whyAbsent({ index }: Entry): Fate {
    const { request, flow, analysis, boundary } = this;
    if (!flow.holds[index]) return "left-out";
    if (index >= request.entry.index)
      return requestsByEntry(analysis.replay.transcript)[index] === request.index ? "reply" : "later";
    if (!boundary?.facts) return "left-out";
    const { firstKept } = boundary.event as Boundary;
    return index < boundary.index && (firstKept < 0 || index < firstKept || isBoundaryAt(analysis, index))
      ? "summarised"
      : "left-out";
  }
}

const isBoundaryAt = ({ replay }: Analysis, index: number): boolean =>
  isBoundary(replay.transcript.entries[index].event);

export const unsentMark = (fate: Fate, storedTokens: number): Mark => ({
  fate,
  isProtected: false,
  changedHere: false,
  asRan: null,
  storedTokens,
  sentTokens: 0,
});

/** Null where the session has no request. */
export function marksAt(context: Subject, request: number | null): Marks | null {
  const { requests } = context.branchRequests;
  const position = context.branchRequests.positionOf(request);
  return position < 0 ? null : new Marks(context, requests[position], requests[position - 1]);
}
