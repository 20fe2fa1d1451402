import type { Rules } from "../engine";
import { MISS_CAUSES } from "../providers";
import { t } from "../util/translate";

export type Group =
  "assumptions" | "contextPruning" | "cache" | "limits" | "compaction" | "pruning" | "toolResultTrimming" | "whatIf";

export interface Key {
  name: string;
  group: Group;
  /** A "count" is a whole number from `min` to `max`, and a "ratio" lies between 0 and 1. */
  type: "choice" | "boolean" | "count" | "ratio" | "duration" | "bytes" | "text" | "list" | "release";
  choices?: readonly string[];
  min?: number;
  max?: number;
  accepts(rules: Rules): boolean;
  describe(): { label: string; help: string };
}

type ValueShape = Pick<Key, "type" | "choices" | "min" | "max"> & Partial<Pick<Key, "accepts">>;
type KeyRow = [name: string, form: ValueShape, texts: () => [label: string, help: string]];

const row = (...parts: KeyRow): KeyRow => parts;
const oneOf = (...choices: string[]): ValueShape => ({ type: "choice", choices });
const where = (accepts: Key["accepts"], form: ValueShape): ValueShape => ({ ...form, accepts });
const flag: ValueShape = { type: "boolean" };
const count: ValueShape = { type: "count", min: 0 };
const positive: ValueShape = { type: "count", min: 1 };
const bytes: ValueShape = { type: "bytes" };
const threshold = (form: ValueShape): ValueShape => where((rules) => rules.thresholdsConfigurable, form);
const onServer = (form: ValueShape): ValueShape => where((rules) => rules.serverCompaction !== "none", form);
const reserve = where((rules) => rules.reserveConfigurable, count);
const identifierPolicy = where((rules) => rules.identifierPolicyConfigurable, oneOf("strict", "off", "custom"));
const flushSize = where((rules) => rules.flushesOnTranscriptBytes, bytes);
const takesTokenCounts = (rules: Rules): boolean => rules.compactionTunable;
const tunableReserve = where((rules) => rules.reserveConfigurable && takesTokenCounts(rules), count);
const compactionSwitch = where((rules) => rules.compactionSwitch, flag);
const windowCap = where((rules) => rules.defaultContextTokens !== "rejected", positive);
const resultCap = where((rules) => rules.resultCapConfigurable, { ...positive, max: 1_000_000 });
const heartbeat = where((rules) => rules.heartbeatSettings, { type: "duration" });
const keepWarm = where((rules) => rules.keepWarm, flag);
const gptLifetime = where((rules) => rules.promptCacheTtl, oneOf("30m", "12h"));
const byteLimit = where((rules) => rules.transcriptByteLimit !== "none", bytes);
const truncateSwitch = where((rules) => rules.transcriptByteLimit === "with-truncate-flag", flag);

export const WITHOUT_MISSES = "whatIf.withoutMisses";
export const FROM_TODAY = "whatIf.fromToday";

const TABLE: Record<Group, KeyRow[]> = {
  assumptions: [
    row("release", { type: "release" }, () => [t("Release"), t("The version of OpenClaw whose rules apply.")]),
    row("route", oneOf("api-key", "oauth", "proxy"), () => [
      t("Connection"),
      t("How requests reach Anthropic: with an API key, with a subscription login, or through another address."),
    ]),
    row("window", positive, () => [t("Window"), t("How many tokens the model can take in one request.")]),
  ],
  contextPruning: [
    row("mode", oneOf("off", "cache-ttl"), () => [
      t("Mode"),
      t("With cache-ttl, old tool results are shortened after a pause."),
    ]),
    row("ttl", { type: "duration" }, () => [
      t("Pause before pruning"),
      t("The ttl: how long the session must pause before pruning runs; 0 means never."),
    ]),
    row("tools.allow", { type: "list" }, () => [
      t("Prune only these tools"),
      t("Tool names, where * stands for anything; an empty list means every tool."),
    ]),
    row("tools.deny", { type: "list" }, () => [
      t("Never prune these tools"),
      t("Results of these tools are left whole, even if the other list names them."),
    ]),
    row("hardClear.enabled", flag, () => [
      t("Hard clear"),
      t("When trimming is not enough, the oldest results are replaced altogether."),
    ]),
    row("hardClear.placeholder", { type: "text" }, () => [
      t("Placeholder"),
      t("What the model reads in place of a cleared result."),
    ]),
    row("keepLastAssistants", threshold(count), () => [
      t("Protected replies"),
      t("Results that follow this many of the latest assistant messages are never pruned."),
    ]),
    row("softTrimRatio", threshold({ type: "ratio" }), () => [
      t("Trim from"),
      t("The share of the window that the history must fill before results are trimmed."),
    ]),
    row("hardClearRatio", threshold({ type: "ratio" }), () => [
      t("Clear from"),
      t("The share of the window from which results are cleared, measured after trimming."),
    ]),
    row("minPrunableToolChars", threshold(count), () => [
      t("Least text to clear"),
      t("Nothing is cleared unless the prunable results hold this many characters."),
    ]),
    row("softTrim.maxChars", threshold(count), () => [
      t("Trim above"),
      t("A result with more characters than this is trimmed."),
    ]),
    row("softTrim.headChars", threshold(count), () => [
      t("Keep at the start"),
      t("Characters kept from the start of a trimmed result."),
    ]),
    row("softTrim.tailChars", threshold(count), () => [
      t("Keep at the end"),
      t("Characters kept from the end of a trimmed result."),
    ]),
  ],
  cache: [
    row("cacheRetention", oneOf("none", "short", "long"), () => [
      t("Cache lifetime"),
      t("With long, Claude keeps the prompt for an hour at a higher price, and some GPT models keep it for a day."),
    ]),
    row("promptCacheTtl", gptLifetime, () => [
      t("Cache lifetime for GPT"),
      t("GPT-5.6 and later keep the prompt for 30 minutes, or for 12 hours at twice the price of a write."),
    ]),
    row("heartbeat.every", heartbeat, () => [
      t("Heartbeat"),
      t("How often OpenClaw wakes the agent by itself, which also ends a pause; 0 means never."),
    ]),
    row("promptCacheKeepWarm", keepWarm, () => [
      t("Keep the cache warm"),
      t("During a pause, OpenClaw repeats a large request now and then so that its cache does not expire."),
    ]),
  ],
  limits: [
    row("historyLimit", count, () => [
      t("History limit"),
      t("How many of the latest user turns a chat channel sends; 0 means all."),
    ]),
    row("contextTokens", windowCap, () => [
      t("Window limit"),
      t("The most tokens that OpenClaw counts as the window, whatever the model."),
    ]),
    row("contextLimits.toolResultMaxChars", resultCap, () => [
      t("Result limit"),
      t("One tool result is cut to this many characters, with pruning on or off."),
    ]),
  ],
  compaction: [
    row("compaction.enabled", compactionSwitch, () => [
      t("Compact near the limit"),
      t("Old history is summarised when the window is nearly full."),
    ]),
    row("compaction.mode", oneOf("default", "safeguard"), () => [
      t("Compaction mode"),
      t("With safeguard, a summary is checked before it replaces the history."),
    ]),
    row("compaction.reserveTokens", tunableReserve, () => [
      t("Reserve"),
      t("Compaction starts when fewer tokens than this are free."),
    ]),
    row("compaction.reserveTokensFloor", reserve, () => [
      t("Least reserve"),
      t("A smaller reserve is raised to this many tokens."),
    ]),
    row("compaction.keepRecentTokens", where(takesTokenCounts, positive), () => [
      t("Keep recent tokens"),
      t("About this many of the latest tokens stay out of the summary."),
    ]),
    row("compaction.identifierPolicy", identifierPolicy, () => [
      t("Keep identifiers"),
      t("With strict, the summary is asked to keep ids, paths and URLs exactly."),
    ]),
    row("compaction.maxActiveTranscriptBytes", byteLimit, () => [
      t("Compact at size"),
      t("Compaction also starts when the transcript reaches this size; 0 means never."),
    ]),
    row("compaction.truncateAfterCompaction", truncateSwitch, () => [
      t("Start a new file"),
      t("A compaction begins a shorter transcript, without which the size limit does nothing."),
    ]),
    row("compaction.memoryFlush.enabled", flag, () => [
      t("Memory flush"),
      t("Before compaction the agent gets a silent turn to write notes."),
    ]),
    row("compaction.memoryFlush.softThresholdTokens", count, () => [
      t("Flush ahead by"),
      t("The flush comes this many tokens before compaction would."),
    ]),
    row("compaction.memoryFlush.forceFlushTranscriptBytes", flushSize, () => [
      t("Flush at size"),
      t("The flush also comes when the transcript reaches this size; 0 means never."),
    ]),
    row("anthropicServerCompaction", onServer(flag), () => [
      t("Compact on the server"),
      t("With an API key, Anthropic is asked to summarise old history itself."),
    ]),
    row("anthropicCompactThreshold", onServer(positive), () => [
      t("Server compacts from"),
      t("The prompt size in tokens at which Anthropic does so; otherwise 70% of the window."),
    ]),
  ],
  pruning: [
    row("pruning.preset", oneOf("conservative", "aggressive", "balanced"), () => [
      t("Preset"),
      t("A ready-made strategy with its limits."),
    ]),
    row("pruning.strategy", oneOf("off", "token", "time", "count", "hybrid"), () => [
      t("Strategy"),
      t("Drops the oldest messages by size, age or number; hybrid obeys the strictest limit."),
    ]),
    row("pruning.maxHistoryTokens", positive, () => [
      t("Most tokens"),
      t("The history is kept within this many tokens, and within what the window leaves."),
    ]),
    row("pruning.reserveForResponse", count, () => [
      t("Room for the reply"),
      t("Tokens of the window that are kept free for the reply."),
    ]),
    row("pruning.systemPromptTokens", count, () => [
      t("System prompt"),
      t("Tokens of the window that the system prompt and the tool definitions take."),
    ]),
    row("pruning.maxHistoryAge", positive, () => [
      t("Greatest age, in seconds"),
      t("Messages older than this many seconds are dropped."),
    ]),
    row("pruning.maxHistoryMessages", positive, () => [
      t("Most messages"),
      t("Only this many of the latest messages are kept."),
    ]),
  ],
  toolResultTrimming: [
    row("toolResultTrimming.maxResultLength", positive, () => [
      t("Longest result"),
      t("A result is cut to this many characters, and JSON stays valid."),
    ]),
    row("toolResultTrimming.maxImagePayload", bytes, () => [
      t("Largest image"),
      t("A larger image in a result is replaced by a line of text."),
    ]),
    row("toolResultTrimming.truncationSuffix", { type: "text" }, () => [
      t("Ending"),
      t("What is added to a result that was cut."),
    ]),
  ],
  whatIf: [
    row(FROM_TODAY, flag, () => [
      t("Start from today's settings"),
      t(
        "As advice does, replays the work on the installed release with today's config, and measures the saving against that.",
      ),
    ]),
    row(WITHOUT_MISSES, oneOf(...MISS_CAUSES), () => [
      t("Without these cache misses"),
      t("Prices the session as if the misses of this cause had been hits. It is no setting, and is never written."),
    ]),
  ],
};

/** Every key that `--set`, `--assume` and the settings panel take, in the order to show them. */
export const KEYS: readonly Key[] = (Object.keys(TABLE) as Group[]).flatMap((group) =>
  TABLE[group].map(([name, form, texts]) => ({
    name,
    group,
    accepts: () => true,
    ...form,
    describe: () => {
      const [label, help] = texts();
      return { label, help };
    },
  })),
);

const BY_NAME = new Map(KEYS.map((key) => [key.name, key]));

export const findKey = (name: string): Key | undefined => BY_NAME.get(name);

export const keysFor = (rules: Rules): Key[] => KEYS.filter((key) => key.accepts(rules));

/** Whether a key is offered as a comparison only: no OpenClaw release has it. */
export const isComparison = (name: string): boolean => /^(pruning|toolResultTrimming)\./.test(name);

/** Whether a key only asks a question of a preview: nothing can have run with it. */
export const isWhatIf = (name: string): boolean => findKey(name)?.group === "whatIf";

/** Whether a key says something that no config holds. */
export const isNoSetting = (name: string): boolean => isWhatIf(name) || findKey(name)?.group === "assumptions";

export const isContextPruning = (name: string): boolean => findKey(name)?.group === "contextPruning";
