import { kindsAt, toolsAt } from "../cost/composition";
import { overheadAt } from "../cost/overhead";
import type { Analysis } from "../model";
import type { Finding } from "./types";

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
  const weight = { severity: "low", request, dollars: null } as const;

  if (prompt >= NEARLY_FULL * window && results >= LARGE_RESULTS * prompt) {
    const [{ tool, sentTokens: toolTokens }] = toolsAt(analysis, request);
    const [fullness, resultShare] = [prompt / window, results / prompt];
    found.push({ kind: "results-fill-window", fullness, resultShare, tool, toolTokens, ...weight });
  }
  if (overhead >= LARGE_OVERHEAD * window) {
    found.push({ kind: "large-overhead", tokens: overhead, windowShare: overhead / window, ...weight });
  }
  if (sentImages >= MIN_IMAGES && images >= LARGE_IMAGES * prompt) {
    found.push({ kind: "images-resent", count: sentImages, promptShare: images / prompt, ...weight });
  }
  return found;
}

/** Workspace files that the last request had only a part of. The finding names the one that lost most. */
export function cutFileFindings(analysis: Analysis): Finding[] {
  const cut = (overheadAt(analysis, analysis.replay.outcomes.length - 1)?.parts ?? [])
    .flatMap(({ name, chars, uncutChars }) => (uncutChars === null ? [] : { name, chars, uncutChars }))
    .sort((a, b) => b.uncutChars - b.chars - (a.uncutChars - a.chars));
  if (cut.length === 0) return [];
  return [{ kind: "workspace-file-cut", count: cut.length, ...cut[0], severity: "high", request: null, dollars: null }];
}
