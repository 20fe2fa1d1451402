import { formatCompact, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import { kindsAt, toolsAt } from "../cost/composition";
import type { Analysis, Finding } from "../model";

/** Shares of the window, or for tools and images of the prompt. */
const NEARLY_FULL = 0.8;
const LARGE_OVERHEAD = 0.25;
const LARGE_RESULTS = 0.4;
const LARGE_IMAGES = 0.25;
const MIN_IMAGES = 4;

/** What takes up the window, where one part stands out. */
export function windowFindings(analysis: Analysis): Finding[] {
  const { columns, replay, totals } = analysis;
  const request = columns.prompt.indexOf(totals.peakPromptTokens);
  if (request < 0) return [];
  const prompt = columns.prompt[request];
  const { window, sentImages } = replay.outcomes.at(request);
  const { results, images, overhead } = kindsAt(analysis, request);
  const found: Finding[] = [];
  const add = (id: string, sentence: string): number =>
    found.push({ id, severity: "low", sentence, request, dollars: null });

  if (prompt >= NEARLY_FULL * window && results >= LARGE_RESULTS * prompt) {
    const [{ tool, sentTokens }] = toolsAt(analysis, request);
    const figures = [formatPercent(prompt / window), formatPercent(results / prompt), tool, formatCompact(sentTokens)];
    add(
      "results-fill-window",
      analysis.asRan
        ? t(
            "The prompt would reach {0} of the window. Tool results would be {1} of it, led by {2} with about {3} tokens.",
            ...figures,
          )
        : t(
            "The prompt reached {0} of the window. Tool results were {1} of it, led by {2} with about {3} tokens.",
            ...figures,
          ),
    );
  }
  if (overhead >= LARGE_OVERHEAD * window) {
    add(
      "large-overhead",
      t(
        "About {0} tokens, {1} of the window, are not in the transcript: system prompt, tool definitions and the like, which pruning cannot shrink.",
        formatCompact(overhead),
        formatPercent(overhead / window),
      ),
    );
  }
  if (sentImages >= MIN_IMAGES && images >= LARGE_IMAGES * prompt) {
    add(
      "images-resent",
      t(
        "{0} images, sent again with each request, were about {1} of the largest prompt.",
        sentImages,
        formatPercent(images / prompt),
      ),
    );
  }
  return found;
}
