import type { History } from "../history/history";
import type { RequestOutcome, ServerSide } from "../outcome";
import { serverRequest, type ServerRequest } from "../server-side";
import { DivergenceFinder } from "./divergence";
import type { Draft } from "./draft";

/** What the engine decided about a request, as opposed to what its draft holds. */
type Decision = Pick<RequestOutcome, "startsRun" | "verdict" | "idleMs" | "round" | "gateSize"> & { onServer: boolean };

/** Puts together each request's outcome. */
export class Describer {
  readonly divergence = new DivergenceFinder();
  private server: { window: number; tools: number; request: ServerRequest } | null = null;

  constructor(
    private readonly history: History,
    private readonly toolNames: () => ReadonlySet<string>,
  ) {}

  /** Call once for each request, before taking its draft as sent. */
  describe(draft: Draft, { startsRun, verdict, idleMs, round, gateSize, onServer }: Decision): RequestOutcome {
    const { tally, layout, cells } = draft;
    const { results, slots } = this.history;
    const resultsBefore = (position: number): number => slots[position]?.resultsBefore ?? results.length;
    const unprotected = layout.tail > layout.head ? resultsBefore(layout.tail) - resultsBefore(layout.head) : 0;
    return {
      startsRun,
      window: draft.pipeline.window,
      verdict,
      idleMs,
      round,
      storedSize: tally.storedSize,
      gateSize,
      sentSize: tally.sentSize,
      storedChars: tally.storedChars,
      storedImages: tally.storedImages,
      sentChars: tally.sentChars,
      userChars: tally.userChars,
      assistantChars: tally.assistantChars,
      resultChars: tally.resultChars,
      otherChars: tally.otherChars,
      sentImages: tally.sentImages,
      messages: cells.length - tally.dropped,
      softTrimmed: tally.softTrimmed,
      hardCleared: tally.hardCleared,
      imageReplaced: tally.imageReplaced,
      truncated: tally.truncated,
      dropped: tally.dropped,
      protectedResults: results.length - resultsBefore(layout.droppedTo) - unprotected,
      divergence: this.divergence.find(draft),
      serverSide: onServer ? this.serverSide(draft) : null,
      strategy: layout.strategy,
    };
  }

  private serverSide({ tally, pipeline: { window, settings } }: Draft): ServerSide {
    const tools = this.toolNames();
    if (this.server?.window !== window || this.server.tools !== tools.size) {
      this.server = { window, tools: tools.size, request: serverRequest(window, settings, tools) };
    }
    const { contextManagement, betas, triggerTokens, clearAtLeastTokens } = this.server.request;
    const { clearableResults, clearableChars } = tally;
    return { contextManagement, betas, triggerTokens, clearAtLeastTokens, clearableResults, clearableChars };
  }
}
