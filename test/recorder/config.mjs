export const HOME = "/home/demo";
export const STATE = `${HOME}/.openclaw`;
export const WORKSPACE = `${STATE}/workspace`;
export const GATEWAY_PORT = 18789;
export const GATEWAY_TOKEN = "dummy-gateway-token";
export const MOCK_PORT = 8787;
export const MODEL = "claude-sonnet-4-5";

/** The openclaw.json of a case: one mock model, three tools, and no background activity but its heartbeat. */
export function buildConfig({ release, contextWindow, pruning, compaction, heartbeat }) {
  const sqliteEra = release !== "2026.7.35";
  const baseUrl = `http://127.0.0.1:${MOCK_PORT}`;
  const config = {
    models: {
      providers: {
        anthropic: {
          baseUrl,
          apiKey: "dummy-key",
          api: "anthropic-messages",
          models: [
            {
              id: MODEL,
              name: "Claude Sonnet 4.5",
              reasoning: false,
              input: ["text", "image"],
              cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
              contextWindow,
              maxTokens: 2048,
            },
          ],
        },
      },
    },
    agents: {
      defaults: {
        model: { primary: `anthropic/${MODEL}` },
        workspace: WORKSPACE,
        skipBootstrap: true,
        heartbeat: heartbeat ?? { every: "0m" },
        contextPruning: pruning,
        compaction: { mode: "default", memoryFlush: { enabled: false }, ...(compaction ?? { enabled: false }) },
      },
    },
    tools: { allow: ["read", "exec", "write"] },
    skills: { allowBundled: ["none"] },
    plugins: { allow: ["anthropic"], entries: { anthropic: { enabled: true } }, slots: { memory: "none" } },
    gateway: {
      mode: "local",
      bind: "loopback",
      port: GATEWAY_PORT,
      auth: { mode: "token", token: GATEWAY_TOKEN },
      controlUi: { enabled: false },
    },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: "off" } },
    browser: { enabled: false },
    cron: { enabled: Boolean(heartbeat) },
  };
  if (sqliteEra) {
    config.telemetry = { enabled: false };
    config.models.catalogRefresh = { enabled: false };
    config.tools.toolSearch = false;
    config.agents.defaults.utilityModel = "";
    config.skills.workshop = { autonomous: { mode: "off" } };
  } else {
    config.models.pricing = { enabled: false };
  }
  return config;
}

/** The Gateway's whole environment; nothing is inherited from the caller. */
export function buildEnv(runtimeDir, { heartbeat }) {
  const on = [
    "NO_AUTO_UPDATE",
    "NO_RESPAWN",
    "DISABLE_BONJOUR",
    "SKIP_CHANNELS",
    ...(heartbeat ? [] : ["SKIP_CRON"]),
    "SKIP_GMAIL_WATCHER",
    "SKIP_CANVAS_HOST",
    "SKIP_BROWSER_CONTROL_SERVER",
  ];
  return {
    HOME,
    USER: "demo",
    SHELL: "/bin/sh",
    PATH: `${runtimeDir}/bin:/usr/bin:/bin`,
    LANG: "C.UTF-8",
    TZ: "UTC",
    NO_COLOR: "1",
    DO_NOT_TRACK: "1",
    OPENCLAW_EXEC_SHELL_SNAPSHOT: "0",
    ...Object.fromEntries(on.map((name) => [`OPENCLAW_${name}`, "1"])),
  };
}
