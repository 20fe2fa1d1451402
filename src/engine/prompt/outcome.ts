import { PLACE } from "../figures";
import type { History } from "../history/history";
import type { ModelTraits } from "../releases/traits";
import { serverRequest, type ServerRequest } from "../round/server-side";
import type { Decision, ServerSide } from "../types";
import type { PromptBuilder } from "./builder";
import { DivergenceFinder } from "./divergence";

interface RoundDecision extends Pick<Decision, "startsRun" | "verdict" | "idleMs" | "round"> {
  /** Set where Anthropic's server does the clearing. */
  server: ModelTraits | null;
}

/** Puts together what is known of each request. */
export class OutcomeWriter {
  readonly divergence = new DivergenceFinder();
  private server: { traits: ModelTraits; tools: number; request: ServerRequest } | null = null;

  constructor(
    private readonly history: History,
    private readonly toolNames: () => ReadonlySet<string>,
  ) {}

  /** Call once for each request, before its prompt is taken as sent. */
  decide(prompt: PromptBuilder, { startsRun, verdict, idleMs, round, server }: RoundDecision): Decision {
    const divergence = this.divergence.find(prompt);
    const serverSide = server && this.serverSide(prompt, server);
    return { startsRun, verdict, idleMs, round, divergence, serverSide, strategy: prompt.boundaries.strategy };
  }

  /** Adds the figures that are no sums over the prompt's items. */
  figuresOf({ totals: { figures }, boundaries, pipeline }: PromptBuilder, gateSize: number): Float64Array {
    const { head, tail, droppedTo } = boundaries;
    const unprotected = tail > head ? this.resultsBefore(tail) - this.resultsBefore(head) : 0;
    figures[PLACE.window] = pipeline.limits.window;
    figures[PLACE.gateSize] = gateSize;
    figures[PLACE.protectedResults] = this.history.results.length - this.resultsBefore(droppedTo) - unprotected;
    return figures;
  }

  private resultsBefore(position: number): number {
    const { items, results } = this.history;
    return position < items.length ? items[position].resultsBefore : results.length;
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
