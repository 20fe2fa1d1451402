import type { Release, Route, Scenario } from "../engine";
import type { Compat } from "../providers";
import type { Model } from "../transcript/model";

export type Value = string | number | boolean | string[];

/**
 * Values by key, as `--set` and `--assume` take them. Plain JSON, so that it can be sent and stored.
 * For a key that has no default, "" says that it is not set.
 */
export type Overrides = Record<string, Value>;

/** "trajectory": OpenClaw's record of the run. "fit": it reproduces the recorded usage, or a nearby run recorded it. */
export type Source = "user" | "trajectory" | "transcript" | "store" | "fit" | "config" | "default";

export type Values = Record<string, { value: Value | null; source: Source }>;

export interface Assumption<T> {
  value: T;
  source: Source;
  reason: Reason;
}

/** Why a release, a route or a window is assumed. */
export type Reason =
  | { kind: "release-chosen" | "release-in-status" | "release-in-store" | "release-in-config" | "release-default" }
  | { kind: "release-in-bundle" | "release-in-trajectory" | "release-of-nearby-run" | "release-fits" }
  | { kind: "route-in-trajectory" | "window-fits" | "recorded-by-library" }
  | { kind: "release-newest-possible"; oldest: string }
  | { kind: "route-chosen" | "route-pruned-by-client" | "route-in-config" | "route-default" }
  | { kind: "window-chosen" | "window-in-index" | "window-in-config" | "window-of-model" | "window-default" }
  | { kind: "route-of-provider"; providers: string[] }
  | { kind: "window-capped" | "window-from-context-tokens" }
  | { kind: "window-holds-prompt"; promptTokens: number };

/** Why a key and its value cannot be used. It never holds the value, which could be a secret. */
export type KeyProblem =
  | { kind: "unknown-key" | "wrong-form" | "preview-only"; key: string }
  | { kind: "not-in-release" | "unreadable-in-release"; key: string; release: string };

/** A setting that does not do what it seems to. `fix` holds settings to preview, and reports show the `id`. */
export type SettingWarning = { key: string; fix?: Overrides } & (
  | { id: "rejected-key"; why: "legacy-section" | "not-in-release"; release: string }
  | { id: "rejected-key"; why: "comparison" }
  | { id: "rejected-key" | "ignored-key"; why: "stray"; belongsAt: string | null }
  | { id: "ignored-key"; why: "automation-job" | "not-read"; release: string }
  | { id: "invalid-value"; problem: KeyProblem; openClaw: "refuses" | "ignores" | null }
  | { id: "invalid-ttl" | "inert-release"; release: string }
  | { id: "smart-default-wins"; retention: string; outrankedPath: string[] }
  | { id: "ineligible-route"; release: string; models: string[] }
  | { id: "retention-does-nothing"; value: string; model: string; isCertain: boolean }
  | { id: "unmatched-pattern"; list: "allow" | "deny"; pattern: string }
  | { id: "heartbeat-within-ttl"; heartbeatMs: number; ttlMs: number }
  | { id: "unknown-value" | "cleanup-uncertain" | "server-side" | "mode-shortens-ttl" }
);

/** An assumption that the transcript rules out. `fix` corrects the assumptions, where a correction is known. */
export type Contradiction = { fix: Overrides | null } & (
  | { kind: "other-release"; assumed: string; likely: string }
  | { kind: "pruning-was-off" | "pruning-was-on" | "pruned-by-client" }
  | { kind: "window-too-small"; promptTokens: number; window: number }
  | { kind: "rounds-differ" | "usage-differs"; request: number }
);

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
  /** The providers whose own address a `baseUrl` replaces, in lower case. */
  proxied: string[];
  roster: Roster;
  /** The names of the sections under `channels`. */
  channels: string[];
  route: Route | null;
  /** The kind of Anthropic credential that OpenClaw would infer, which decides its smart defaults. */
  credential: "api-key" | "oauth" | null;
  /** `meta.lastTouchedVersion`. */
  lastRelease: string | null;
}

/** The models that a config's agents name, each as lower-case "provider/model". */
export interface Roster {
  primary: string | null;
  /** The keys of `agents.defaults.models`. */
  listed: string[];
  /** Those, with every agent's primary model and fallbacks. */
  named: string[];
  /** OpenAI's models among them that neither a parameter nor an `agentRuntime` ties to a runtime yet. */
  onCodex: string[];
  /** `modelPolicy` decides which models are allowed, so `agents.defaults.models` does not. */
  hasPolicy: boolean;
}

/** The OpenClaw that would read a change to the config, and what a session shows of where the change belongs. */
export interface Installation {
  release: Release;
  /** Today's openclaw.json. */
  config: Config | null;
  route: Route;
  credential: Config["credential"];
  agent: string;
  /** It names a chat: never log it. */
  chat: Chat | null;
  /** The models in use, the latest last. */
  models: Model[];
}

/** A property's name, or the agent with that id in `agents.list`. */
export type PathSegment = string | { id: string };

export interface ConfigSetting {
  key: string;
  /** Null when there is a problem, since the text could be a secret. */
  value: Value | null;
  /** Of a text or a list: its items as they stand in the file, before variables were put in. */
  written?: string[];
  problem?: "invalid" | "unreadable-duration" | "unknown-key" | "unset-variable" | "stray";
  /** Of a stray, whose key is its whole path: where the setting that it seems to mean is read. */
  belongsAt?: string | null;
  /** Its place in the configuration with all includes merged, and the file that holds it. */
  path: PathSegment[];
  file: string;
  /** Set when it holds for one agent, one lower-case "provider/model" or one kind of chat only. */
  agent?: string;
  model?: string;
  chat?: Chat;
  /** It comes from the environment, and its path is the variable's name. */
  isVariable?: true;
}

export interface Chat {
  channel: string;
  direct: boolean;
  account?: string;
  peer?: string;
}

export interface ConfigModel {
  contextWindow: number | null;
  contextTokens: number | null;
  compat: Compat;
  price: Price | null;
}

/** Apart from `scenario`, it describes the last run. */
export interface Resolution {
  scenario: Scenario;
  release: Release;
  /** The window is that of the session's last model. */
  assumptions: { release: Assumption<string>; route: Assumption<Route>; window: Assumption<number> };
  /** Every key that the release accepts. A null value is not set. */
  values: Values;
  /** The config or the user has pruning on, even if the transcript shows that it was off. */
  isConfiguredOn: boolean;
  /** These two are worked out when asked for, since the trials behind advice have no use for them. */
  warnings(): SettingWarning[];
  /** A preview has none, since it assumes nothing about what ran. */
  contradictions(): Contradiction[];
  /** The same in a preview as in the view as it ran. */
  installation: Installation;
}

export interface Write {
  /** It can name a chat: never log it. */
  path: PathSegment[];
  value: Value;
}

export interface FileEdit {
  file: string;
  before: string;
  after: string;
}
