// Runs under OpenClaw's Node. It puts configs through the release's own loader and resolvers, and reports the results.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";

net.Socket.prototype.connect = () => {
  console.error("OpenClaw tried to open a connection.");
  process.exit(1);
};

const MODELS = ["anthropic/claude-sonnet-4-6", "anthropic/claude-opus-4-6", "anthropic/claude-sonnet-4-5"];
const dist = path.join(process.argv[2], "dist");
const chunks = fs.readdirSync(dist).filter((name) => /\.m?js$/.test(name));
const sources = chunks.map((name) => {
  const text = fs.readFileSync(path.join(dist, name), "utf8");
  return { name, text, list: text.slice(text.lastIndexOf("\nexport {")) };
});

/** The build renames its chunks and their exports, so a function is found by its own name. */
async function internal(wanted) {
  for (const { name, text, list } of sources) {
    const alias = new RegExp(`\\b${wanted} as ([\\w$]+)`).exec(list)?.[1];
    if (alias && text.includes(`function ${wanted}(`))
      return (await import(pathToFileURL(path.join(dist, name))))[alias];
  }
  throw new Error(`This release does not export ${wanted}.`);
}

const createConfigIO = await internal("createConfigIO");
const resolveExtraParams = await internal("resolveExtraParams");
const resolveCacheRetention = await internal("resolveCacheRetention");
const resolveAgentConfig = await internal("resolveAgentConfig");
const resolveHeartbeat = await internal("resolveHeartbeatSummaryForAgent");
const resolveHistoryLimit = await internal("getHistoryLimitFromSessionKey");
const resolveHarness = await internal("resolveAgentHarnessPolicy");
const buildAllowedModelSet = await internal("buildAllowedModelSet");
const cleanEnv = { ...process.env };

function settingsIn(cfg, sessionKey) {
  const agentId = sessionKey.split(":")[1];
  const { contextPruning, compaction, contextLimits, contextTokens } = cfg.agents.defaults;
  const agent = resolveAgentConfig(cfg, agentId);
  const models = MODELS.map((name) => {
    const [provider, modelId] = name.split("/");
    const params = resolveExtraParams({ cfg, provider, modelId, agentId });
    const cacheRetention = resolveCacheRetention(params, provider, "anthropic-messages", modelId);
    return [modelId, { ...params, cacheRetention }];
  });
  const allowed = buildAllowedModelSet({ cfg, catalog: [], defaultProvider: "anthropic", agentId });
  return {
    ...contextPruning,
    ...Object.fromEntries(models),
    compaction,
    contextLimits: agent?.contextLimits ?? contextLimits,
    contextTokens: agent?.contextTokens ?? contextTokens,
    heartbeat: { every: resolveHeartbeat(cfg, agentId).every },
    historyLimit: resolveHistoryLimit(sessionKey, cfg),
    allowedModels: allowed.allowAny ? "any" : [...allowed.allowedKeys].sort(),
    gptRuntime: resolveHarness({ config: cfg, provider: "openai", modelId: "gpt-5.5", agentId }).runtime,
  };
}

async function load({ file, sessionKey }) {
  // Loading adds the variables of the state folder's .env file to the process's own.
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, cleanEnv, { OPENCLAW_STATE_DIR: path.dirname(file), OPENCLAW_CONFIG_PATH: file });
  const io = createConfigIO({ observe: false, logger: { warn() {}, error() {} } });
  const { valid, issues } = await io.readConfigFileSnapshot();
  if (!valid) return { issues: issues.map((issue) => `${issue.path}: ${issue.message}`) };
  return { settings: settingsIn(io.loadConfig(), sessionKey) };
}

async function answer(job) {
  return job.word ? { found: sources.some(({ text }) => text.includes(job.word)) } : load(job);
}

process.on("message", async (job) => process.send(await answer(job).catch((error) => ({ fault: error.stack }))));
process.on("disconnect", () => process.exit());
process.send({});
