import { amountOf, objectOf } from "../../util/json";
import { stateOf, type RunEvent } from "./events";

/** What OpenClaw's trajectory says of one run. Null stands for a field that is missing or a stub. */
export interface RecordedRun {
  startedAt: number;
  release: string | null;
  /**
   * The `contextPruning` section in force, load-time defaults included. `otherKeys` names its stubbed or further
   * keys, such as "tools", and "ttl" if that is set but is no duration.
   */
  pruning: { mode: "off" | "cache-ttl"; ttl: string | null; otherKeys: string[] } | null;
  /** That of `agents.defaults`. An agent's own interval is not recorded. */
  heartbeatEvery: string | null;
  cacheRetention: string | null;
  /**
   * Whether the config gave the run's provider an address other than its maker's. The address itself is never kept.
   * One that came from the Gateway's environment is not recorded.
   */
  usesProxy: boolean | null;
  trigger: string | null;
  thinkingLevel: string | null;
  toolCount: number | null;
  /** The two measures differ a little, so only sizes with the same one can be compared. */
  systemPrompt: { chars: number | null; hash: string | null; measure: "report" | "compiled" | null };
}

// Only text of these forms is kept, so that neither a stub nor a secret passes for a value.
const RELEASE = /^\d{4}\.\d{1,2}\.\d{1,3}(-[\w.]{1,20})?$/;
const DURATION = /^(\d{1,12}(\.\d{1,6})?(ms|[smhd])){0,5}(\d{1,12}(\.\d{1,6})?)?$/i;
const WORD = /^[a-z][a-z_-]{0,19}$/;
const KEY = /^[A-Za-z]{1,30}$/;
const HASH = /^[0-9a-f]{8,64}$/;

/** A system prompt that is no longer than this is the redactor's note in place of one. */
const LONGEST_STUB = 64;

const MAKERS_HOSTS = new Map([
  ["anthropic", "api.anthropic.com"],
  ["openai", "api.openai.com"],
  ["openrouter", "openrouter.ai"],
  ["google", "generativelanguage.googleapis.com"],
]);

const textLike = (form: RegExp, value: unknown): string | null =>
  (typeof value === "string" && form.test(value.trim()) && value.trim()) || null;

export const emptyRun = (startedAt: number): RecordedRun => ({
  startedAt,
  release: null,
  pruning: null,
  heartbeatEvery: null,
  cacheRetention: null,
  usesProxy: null,
  trigger: null,
  thinkingLevel: null,
  toolCount: null,
  systemPrompt: { chars: null, hash: null, measure: null },
});

/** The run with what one more of its events says. */
export function withEvent(run: RecordedRun, { type, provider, fields }: RunEvent): RecordedRun {
  switch (type) {
    case "session.started":
      return { ...run, trigger: textLike(WORD, fields.trigger), toolCount: amountOf(fields.toolCount) };
    case "trace.metadata": {
      const chars = amountOf(fields.reportedChars);
      return {
        ...run,
        release: textLike(RELEASE, fields.release),
        thinkingLevel: textLike(WORD, fields.thinkingLevel),
        pruning: pruningOf(fields),
        heartbeatEvery: textLike(DURATION, fields.heartbeatEvery),
        usesProxy: usesProxy(provider, fields),
        systemPrompt: { chars, hash: textLike(HASH, fields.hash), measure: chars === null ? null : "report" },
      };
    }
    case "context.compiled": {
      const chars = amountOf(fields.originalChars) ?? amountOf(fields.textChars) ?? 0;
      if (run.systemPrompt.chars !== null || chars <= LONGEST_STUB) return run;
      return { ...run, systemPrompt: { ...run.systemPrompt, chars, measure: "compiled" } };
    }
    case "model.completed":
      return { ...run, cacheRetention: textLike(WORD, fields.cacheRetention) };
    default:
      return run;
  }
}

/** Whether a field that is absent below these sections was absent from the config too. */
const isWhole = (config: unknown, ...sections: unknown[]): boolean => config === "whole" && !sections.includes("stub");

function pruningOf({ config, agents, defaults, pruning }: RunEvent["fields"]): RecordedRun["pruning"] {
  if (pruning === null) return isWhole(config, agents, defaults) ? { mode: "off", ttl: null, otherKeys: [] } : null;
  const { mode = "off", ...others } = objectOf(pruning);
  if (stateOf(pruning) !== "whole" || (mode !== "off" && mode !== "cache-ttl")) return null;
  const ttl = textLike(DURATION, others.ttl);
  return { mode, ttl, otherKeys: Object.keys(others).filter((key) => KEY.test(key) && !(ttl && key === "ttl")) };
}

function usesProxy(name: string, { config, models, providers, provider, address }: RunEvent["fields"]): boolean | null {
  if (address === null) return name && isWhole(config, models, providers, provider) ? false : null;
  const host = typeof address === "string" && URL.parse(address)?.hostname;
  return host && MAKERS_HOSTS.has(name) ? host !== MAKERS_HOSTS.get(name) : null;
}
