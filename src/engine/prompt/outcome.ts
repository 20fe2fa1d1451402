import type { History } from "../history/history";
import type { ModelTraits } from "../releases/traits";
import { serverRequest, type ServerRequest } from "../round/server-side";
import type { RequestOutcome, ServerSide } from "../types";
import type { PromptBuilder } from "./builder";
import { DivergenceFinder } from "./divergence";

/** What the engine decided about a request, as opposed to what its builder holds. */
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

  /** Call once for each request, before taking its builder as sent. */
  describe(builder: PromptBuilder, { startsRun, verdict, idleMs, round, gateSize, server }: Decision): RequestOutcome {
    const { totals, boundaries, items } = builder;
    const { results, items: sources } = this.history;
    const resultsBefore = (position: number): number => sources[position]?.resultsBefore ?? results.length;
    const unprotected =
      boundaries.tail > boundaries.head ? resultsBefore(boundaries.tail) - resultsBefore(boundaries.head) : 0;
    return {
      startsRun,
      window: builder.pipeline.window,
      verdict,
      idleMs,
      round,
      storedSize: totals.storedSize,
      gateSize,
      sentSize: totals.sentSize,
      storedChars: totals.storedChars,
      storedImages: totals.storedImages,
      sentChars: totals.sentChars,
      userChars: totals.userChars,
      assistantChars: totals.assistantChars,
      resultChars: totals.resultChars,
      otherChars: totals.otherChars,
      sentImages: totals.sentImages,
      messages: items.length - totals.dropped,
      softTrimmed: totals.softTrimmed,
      hardCleared: totals.hardCleared,
      imageReplaced: totals.imageReplaced,
      truncated: totals.truncated,
      dropped: totals.dropped,
      protectedResults: results.length - resultsBefore(boundaries.droppedTo) - unprotected,
      divergence: this.divergence.find(builder),
      serverSide: server && this.serverSide(builder, server),
      strategy: boundaries.strategy,
    };
  }

  private serverSide({ totals, pipeline: { settings } }: PromptBuilder, traits: ModelTraits): ServerSide {
    const tools = this.toolNames();
    if (this.server?.traits !== traits || this.server.tools !== tools.size) {
      const request = serverRequest(traits.window, settings, tools, traits.compactsOnServer);
      this.server = { traits, tools: tools.size, request };
    }
    const { contextManagement, betas, triggerTokens, clearAtLeastTokens, compactTokens } = this.server.request;
    const { clearableResults, clearableChars } = totals;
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
