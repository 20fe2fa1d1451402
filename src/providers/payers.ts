import type { Model } from "../transcript/model";
import { firstMatch, type Match } from "./names";
import { takesRoute, type Route } from "./routes";

/** How requests are paid for. A plan draws on limits, and nobody bills a model that runs on the user's own machine. */
export type Payment = "per-token" | "plan" | "local";

const PAYMENTS: [Match, Payment][] = [
  [{ api: /^openai-(chatgpt|codex)-responses$/ }, "plan"],
  [{ provider: /^(openai-codex|github-copilot|copilot-proxy|google-(gemini-cli|antigravity))$/ }, "plan"],
  [{ provider: /^(kimi-coding|opencode-go|ollama-cloud)$|-(portal|plan)$/ }, "plan"],
  [{ provider: /ollama/, id: /[:-]cloud$/ }, "plan"],
  [{ api: /^ollama$/, id: /[:-]cloud$/ }, "plan"],
  [{ api: /^ollama$/ }, "local"],
  [{ provider: /ollama|lm[-_]?studio|vllm|sglang|llama[-_.]?(cpp|server)|llamafile|^(o?mlx|local-?ai)$/ }, "local"],
  [{ provider: /^(jan|gpt4all|kobold-?cpp|docker-model-runner|foundry-local)$/ }, "local"],
  // A name like this can also stand for a proxy to a model that cannot be run at home.
  [{ provider: /^local/, id: /^(?!.*(claude|gpt-\d|gemini|grok))/ }, "local"],
];

/** Without a route, it is only what the model's names prove. */
export function paymentOf(model: Model, route?: Route): Payment {
  return route === "oauth" && takesRoute(model) ? "plan" : (firstMatch(PAYMENTS, model) ?? "per-token");
}
