import type { Boundaries } from "./history/boundaries";
import type { History } from "./history/history";
import { ResultBudget, type TotalLimit } from "./limits/budget";
import { OneRequestPipeline } from "./old-releases/one-request-pipeline";
import { OpeningCuts } from "./old-releases/opening-cuts";
import { oldTotalLimit } from "./old-releases/total-limit";
import { Pipeline } from "./pipeline";
import { PromptBuilder } from "./prompt/builder";
import type { PromptItem } from "./prompt/item";
import { PrunableResults } from "./prompt/prunable-results";
import type { VariantCache } from "./prompt/variant";
import type { Setup } from "./types";

interface Prompt {
  builder: PromptBuilder;
  limit: TotalLimit | null;
}

/**
 * The prompt that is carried from one request to the next. Before 2026.9.2 a round lasts for one request, so there
 * are two: one that rounds act on and one that they never touch. Switching between them then costs nothing.
 */
export class Prompts {
  readonly pipeline: Pipeline;
  /** The results of the prompt that rounds act on. */
  readonly results: PrunableResults;
  private readonly plain: Prompt;
  private readonly pruned: Prompt;
  private readonly openingCuts: OpeningCuts | null;

  constructor(
    { rules, settings }: Setup,
    private readonly history: History,
    variants: VariantCache,
  ) {
    const pipeline = (this.pipeline = new (rules.roundsLast ? Pipeline : OneRequestPipeline)(
      rules,
      settings,
      variants,
    ));
    this.openingCuts = rules.cutsLastOneRun ? new OpeningCuts(history, pipeline, this.resultStateChanged) : null;
    const newPrompt = (): Prompt => {
      const builder = new PromptBuilder(pipeline);
      const limit =
        rules.truncation === "size"
          ? new ResultBudget(builder, this.rememberCut)
          : oldTotalLimit(builder, history, this.openingCuts, this.rememberCut);
      builder.limitPass = limit;
      return { builder, limit };
    };
    this.plain = newPrompt();
    this.pruned = rules.roundsLast ? this.plain : newPrompt();
    this.results = this.pruned.builder.roundPass = new PrunableResults(this.pruned.builder);
  }

  /** Brings the prompt up to date with the history. Returns its size as a round's gate measures it. */
  follow(boundaries: Boundaries, startsRun: boolean): number {
    if (startsRun) this.openingCuts?.startRun(boundaries.droppedTo);
    this.plain.builder.follow(this.history.items, boundaries);
    return this.plain.builder.totals.roundSize;
  }

  summaryChanged(): void {
    for (const { builder } of new Set([this.plain, this.pruned])) {
      if (builder.items[0]?.source === this.history.items[0]) builder.update(builder.items[0]);
    }
  }

  openRound(): PrunableResults {
    const { plain, pruned } = this;
    if (pruned !== plain) pruned.builder.follow(this.history.items, plain.builder.boundaries);
    return this.results;
  }

  /** Applies the limit on all results together, and has each new result remember how it was first sent. */
  finish(hadRound: boolean): PromptBuilder {
    const { builder, limit } = hadRound ? this.pruned : this.plain;
    const { freshFrom } = this.history;
    limit?.apply(freshFrom);
    for (let position = freshFrom; position < builder.items.length; position++) {
      const item = builder.items[position];
      const { resultState } = item.source;
      if (!resultState || resultState.firstSent !== null || item.sent.state === "dropped") continue;
      resultState.firstSent = item.arrivesAs;
      if (item.sent.cause === "result-cap" && this.pipeline.rules.budgetCuts !== "all") this.rememberCut(item);
      // The cap spares a result only when it is first sent. A round has used that up, so the other prompt must know.
      else if (this.plain.builder.items[position].sent.cause === "result-cap" && builder !== this.plain.builder)
        this.resultStateChanged(position);
    }
    return builder;
  }

  /** OpenClaw sends a result that it has once cut with that same cut, so that the cached prefix holds. */
  private readonly rememberCut = ({ source, sent }: PromptItem): void => {
    const state = source.resultState!;
    state[state.mark ? "markedText" : "cut"] = sent;
    this.openingCuts?.noteOverwritten(source.position);
    this.resultStateChanged(source.position);
  };

  private readonly resultStateChanged = (position: number): void => {
    this.plain.builder.refreshLater(position);
    if (this.pruned !== this.plain) this.pruned.builder.refreshLater(position);
  };
}
