import type { Route, Scenario } from "../engine/outcome";
import type { Release } from "../engine/releases";
import type { Transcript } from "../transcript/model";

export type Value = string | number | boolean | string[];

/**
 * Values by key, as `--set` and `--assume` take them. Plain JSON, so that it can be sent and stored.
 * For a key that has no default, "" says that it is not set.
 */
export type Overrides = Record<string, Value>;

export type Source = "user" | "transcript" | "store" | "config" | "default";

export type Values = Record<string, { value: Value | null; source: Source }>;

export interface Assumption<T> {
  value: T;
  source: Source;
  /** A sentence. */
  reason: string;
}

/** A setting that does not do what it seems to, or an assumption that the record contradicts. */
export interface Trap {
  id:
    | "invalid-ttl"
    | "mode-shortens-ttl"
    | "heartbeat-within-ttl"
    | "rejected-key"
    | "invalid-value"
    | "unknown-value"
    | "unmatched-pattern"
    | "ineligible-route"
    | "server-side"
    | "inert-release"
    | "mode-contradicted"
    | "release-contradicted"
    | "route-contradicted"
    | "window-contradicted";
  key: string;
  sentence: string;
  /** For the "-contradicted" traps a correction of the assumptions; otherwise something to preview. */
  fix?: Overrides;
}

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What Prunescope needs of a configuration, as plain JSON. It holds no secret and no address. */
export interface Config {
  file: string;
  /** A YAML settings file is Prunescope's own, and is never edited. */
  format: "json5" | "yaml";
  /** Every file that was read, for watching. */
  files: string[];
  /** Where several apply to one key, the last wins. */
  settings: ConfigSetting[];
  /** By lower-case "provider/model". */
  models: Record<string, ConfigModel>;
  /** Whether `agents.defaults.models` has entries. */
  listsModels: boolean;
  route: Route | null;
  /** The kind of Anthropic credential that OpenClaw would infer, which decides its smart defaults. */
  credential: "api-key" | "oauth" | null;
  /** `meta.lastTouchedVersion`. */
  lastRelease: string | null;
}

/** A property's name, or the agent with that id in `agents.list`. */
export type Step = string | { id: string };

export interface ConfigSetting {
  key: string;
  /** Null when there is a problem, since the text could be a secret. */
  value: Value | null;
  problem?: "invalid" | "unreadable-duration" | "unknown-key" | "unset-variable";
  /** Its place in the configuration with all includes merged, and the file that holds it. */
  path: Step[];
  file: string;
  /** Set when it holds for one agent, one lower-case "provider/model" or one kind of chat only. */
  agent?: string;
  model?: string;
  chat?: Chat;
}

export interface Chat {
  channel: string;
  direct: boolean;
  peer?: string;
}

export interface ConfigModel {
  contextWindow: number | null;
  contextTokens: number | null;
  supportsPromptCacheKey: boolean | null;
  price: Price | null;
}

export interface Inputs {
  transcript: Transcript;
  config: Config | null;
  /** Corrections: what really ran. */
  assume: Overrides;
  /** What to preview, or null for none. */
  set: Overrides | null;
}

export interface Resolution {
  scenario: Scenario;
  release: Release;
  /** The window is that of the session's last model. */
  assumptions: { release: Assumption<string>; route: Assumption<Route>; window: Assumption<number> };
  /** Every key that the release accepts. A null value is not set. */
  values: Values;
  /** From the config, by lower-case "provider/model". */
  prices: Record<string, Price>;
  /** The config or the user has pruning on, even if the record shows that it was off. */
  isConfiguredOn: boolean;
  /** Worked out when asked for, since a sweep over settings has no use for them. */
  traps(): Trap[];
  /** Where openclaw.json must hold a key for it to take effect in this session. It can name a chat: never log it. */
  placesOf(key: string): Step[][];
}

export interface FileEdit {
  file: string;
  before: string;
  after: string;
}
