import { preambleOf, type Preamble } from "../../transcript/preamble";
import { amountOf, objectOf } from "../../util/json";
import { reportedPreamble } from "../preambles";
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
  /** From OpenClaw's report on the system prompt, which a long config can crowd out of the event. */
  reported: Preamble | null;
  /** The number of tools, and a size of the system prompt that differs a little from the reported one. */
  compiled: Preamble;
}

// Only text of these forms is kept, so that neither a stub nor a secret passes for a value.
const RELEASE = /^\d{4}\.\d{1,2}\.\d{1,3}(-[\w.]{1,20})?$/;
const DURATION = /^(\d{1,12}(\.\d{1,6})?(ms|[smhd])){0,5}(\d{1,12}(\.\d{1,6})?)?$/i;
const WORD = /^[a-z][a-z_-]{0,19}$/;
const KEY = /^[A-Za-z]{1,30}$/;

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

export const wordIn = (value: unknown): string | null => textLike(WORD, value);

export const emptyRun = (startedAt: number): RecordedRun => ({
  startedAt,
  release: null,
  pruning: null,
  heartbeatEvery: null,
  cacheRetention: null,
  usesProxy: null,
  trigger: null,
  thinkingLevel: null,
  reported: null,
  compiled: preambleOf("compiled", {}),
});

/** The run with what one more of its events says. */
export function withEvent(run: RecordedRun, { type, provider, fields }: RunEvent): RecordedRun {
  switch (type) {
    case "session.started":
      return {
        ...run,
        trigger: wordIn(fields.trigger),
        compiled: { ...run.compiled, toolCount: amountOf(fields.toolCount) },
      };
    case "trace.metadata":
      return {
        ...run,
        release: textLike(RELEASE, fields.release),
        thinkingLevel: wordIn(fields.thinkingLevel),
        pruning: pruningOf(fields),
        heartbeatEvery: textLike(DURATION, fields.heartbeatEvery),
        usesProxy: usesProxy(provider, fields),
        reported: reportedPreamble(fields),
      };
    case "context.compiled": {
      const chars = amountOf(fields.originalChars) ?? amountOf(fields.textChars) ?? 0;
      return chars <= LONGEST_STUB ? run : { ...run, compiled: { ...run.compiled, systemChars: chars } };
    }
    case "model.completed":
      return { ...run, cacheRetention: wordIn(fields.cacheRetention) };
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
