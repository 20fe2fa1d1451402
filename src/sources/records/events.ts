// Trajectory events hold prompts and the whole config. This file names the few fields that are taken from them.
import { isObject } from "../../util/json";

/** A "value" is taken as it is. Of a "section" only its state is taken, and of a "text" only its length. */
export type Take = "value" | "section" | "text";

export type SectionState = "whole" | "missing" | "stub";

/** In a path, this stands for the event's provider. */
export const PROVIDER = "<provider>";

/** A section that has one of these was cut short. */
export const STUB_KEYS = ["truncated", "_truncated"];

const CONFIG = "config.redacted";
const REPORT = "prompting.systemPromptReport";

/** By event type, each field with its path below `data`. */
export const FIELDS: Record<string, Record<string, [Take, string]>> = {
  "session.started": { trigger: ["value", "trigger"], toolCount: ["value", "toolCount"] },
  "trace.metadata": {
    release: ["value", "harness.version"],
    thinkingLevel: ["value", "model.thinkLevel"],
    config: ["section", CONFIG],
    agents: ["section", `${CONFIG}.agents`],
    defaults: ["section", `${CONFIG}.agents.defaults`],
    pruning: ["value", `${CONFIG}.agents.defaults.contextPruning`],
    heartbeatEvery: ["value", `${CONFIG}.agents.defaults.heartbeat.every`],
    models: ["section", `${CONFIG}.models`],
    providers: ["section", `${CONFIG}.models.providers`],
    provider: ["section", `${CONFIG}.models.providers.${PROVIDER}`],
    address: ["value", `${CONFIG}.models.providers.${PROVIDER}.baseUrl`],
    systemPrompt: ["value", `${REPORT}.systemPrompt`],
    injectedWorkspaceFiles: ["value", `${REPORT}.injectedWorkspaceFiles`],
    skills: ["value", `${REPORT}.skills`],
    tools: ["value", `${REPORT}.tools`],
  },
  "context.compiled": { originalChars: ["value", "systemPrompt.originalChars"], textChars: ["text", "systemPrompt"] },
  "model.completed": { cacheRetention: ["value", "promptCache.retention"] },
  "session.ended": {},
};

/** An event, cut down to its `FIELDS`. A field that is missing is null. */
export interface RunEvent {
  type: string;
  at: number;
  runId: string;
  provider: string;
  fields: Record<string, unknown>;
}

/** Takes the fields from an event's parsed `data`, as the query on the database does from its rows. */
export function takeFields(type: string, provider: string, data: unknown): RunEvent["fields"] {
  const fields = Object.entries(FIELDS[type]).map(([name, [take, path]]) => {
    const value = path
      .split(".")
      .reduce((parent, key) => (isObject(parent) ? parent[key === PROVIDER ? provider : key] : undefined), data);
    if (take === "section") return [name, stateOf(value)];
    if (take === "text") return [name, typeof value === "string" ? value.length : null];
    return [name, value ?? null];
  });
  return Object.fromEntries(fields);
}

export function stateOf(section: unknown): SectionState {
  if (section === undefined) return "missing";
  return isObject(section) && !STUB_KEYS.some((key) => key in section) ? "whole" : "stub";
}
