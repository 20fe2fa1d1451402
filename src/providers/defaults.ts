// What OpenClaw does for a model unasked, by its lower-case "provider/model".

/** Whether an API key's smart defaults give the model a cache retention, if the config names it. */
export const takesSeed = (name: string): boolean => /^(anthropic\/|amazon-bedrock\/.*anthropic\.claude)/.test(name);

/** Smart defaults add these to a config that names any Claude model. */
export const isAlwaysSeeded = (name: string): boolean => /^anthropic\/claude-sonnet-(4-6|5|5-5)$/.test(name);

export const isRetired = (name: string): boolean =>
  /^anthropic\/claude-(3|(opus|sonnet)-4([-.][015](?!\d)|-20\d{6}|$))/.test(name);

/** Later releases hand these to Codex, unless a parameter or an `agentRuntime` says otherwise. */
export const defaultsToCodex = (name: string): boolean => name.startsWith("openai/");
