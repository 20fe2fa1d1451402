import type { History } from "../history/history";
import type { RequestOutcome, ServerSide } from "../outcome";
import { serverRequest, type ServerRequest } from "../server-side";
import type { ModelTraits } from "../traits";
import { DivergenceFinder } from "./divergence";
import type { Draft } from "./draft";

/** What the engine decided about a request, as opposed to what its draft holds. */
type Decision = Pick<RequestOutcome, "startsRun" | "verdict" | "idleMs" | "round" | "gateSize"> & {
  /** Set where Anthropic's server does the clearing. */
  server: ModelTraits | null;
};

/** Puts together each request's outcome. */
export class Describer {
  readonly divergence = new DivergenceFinder();
  private server: { traits: ModelTraits; tools: number; request: ServerRequest } | null = null;

  constructor(
    private readonly history: History,
    private readonly toolNames: () => ReadonlySet<string>,
  ) {}

  /** Call once for each request, before taking its draft as sent. */
  describe(draft: Draft, { startsRun, verdict, idleMs, round, gateSize, server }: Decision): RequestOutcome {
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
      serverSide: server && this.serverSide(draft, server),
      strategy: layout.strategy,
    };
  }

  private serverSide({ tally, pipeline: { settings } }: Draft, traits: ModelTraits): ServerSide {
    const tools = this.toolNames();
    if (this.server?.traits !== traits || this.server.tools !== tools.size) {
      const request = serverRequest(traits.window, settings, tools, traits.compactsOnServer);
      this.server = { traits, tools: tools.size, request };
    }
    const { contextManagement, betas, triggerTokens, clearAtLeastTokens, compactTokens } = this.server.request;
    const { clearableResults, clearableChars } = tally;
    return {
      contextManagement,
      betas,
      triggerTokens,
      clearAtLeastTokens,
      compactTokens,
      clearableResults,
      clearableChars,
    };
  }
}
