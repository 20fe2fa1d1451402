import type { RouteKind } from "../../providers";
import type { ReleaseSign } from "../../transcript/model";
import type { Rules } from "./rules";

const FIRST_RULES: Rules = {
  prunes: true,
  thresholdsConfigurable: true,
  imageResultsPrunable: false,
  surrogateSafeTrim: false,
  roundsLast: false,
  serverSideClearing: false,
  serverCompaction: "none",
  eligibleRoutes: ["anthropic", "openrouter-anthropic"],
  weights: "none",
  countsSignatures: false,
  countsAssistantImages: false,
  dropsOldThinking: "never",
  markerAt: "run-start",
  markerAfterCompaction: true,
  clockPerModel: false,
  requestsMoveClock: false,
  snapshotsAt: "never",
  keepWarm: false,
  adoptsOrphans: false,
  dropsMirrors: false,
  dropsFailedCalls: false,
  stubs: "kept",
  dropsUnsignedThinking: false,
  compactionVoidsSignatures: false,
  silentReplies: "kept",
  sparesBoundThinking: false,
  heartbeatFilter: "none",
  historyLimit: "exact",
  historyLimitKeepsSummary: false,
  missingResult: "synthetic",
  cleanupAt: "never",
  cleanupInDoubt: false,
  cleanupWindow: "last-reply",
  cleansResults: false,
  cleansReferences: false,
  structuredAttachments: false,
  imagesLastOneRun: false,
  guard: "none",
  guardKeeps: 1,
  guardCountsDetails: true,
  guardBlanks: "never",
  notice: "fixed",
  truncation: "none",
  truncationKeepsPairs: false,
  keepsFailureEndings: false,
  sessionsSendNotice: false,
  sharesOneNotice: false,
  resultCapConfigurable: false,
  budgetScalesWithWindow: false,
  budgetCuts: "all",
  cutsLastOneRun: false,
  longCacheReach: "no-further",
  recordsLongWrites: false,
  promptCacheTtl: false,
  retentionVariable: false,
  compoundDurations: false,
  legacyAgentKey: true,
  defaultContextTokens: "fallback",
  modelContextTokens: "ignored",
  millionTokenModels: false,
  defaultModelParams: false,
  agentModelParams: false,
  modelPolicy: false,
  paramsChooseRuntime: false,
  accountHistoryLimits: false,
  customIdentifierPolicy: true,
  apiKeyCacheRetention: "long",
  seedsSuccessor: false,
  cacheRetentionKey: "cacheControlTtl",
  heartbeatSettings: true,
  identifierPolicyConfigurable: false,
  compactionSwitch: false,
  reserveConfigurable: true,
  compactionTunable: false,
  reserveLimit: "none",
  cautiousEstimate: "never",
  transcriptByteLimit: "none",
  transcriptBytesOf: "file",
  flushesOnTranscriptBytes: false,
};

interface Row extends Partial<Omit<Rules, "eligibleRoutes">> {
  addRoutes?: RouteKind[];
  removeRoutes?: RouteKind[];
  /** Signs in a transcript that first appear with this release, and those that it no longer leaves. */
  starts?: ReleaseSign["sign"][];
  ends?: ReleaseSign["sign"][];
  /** From here on, a release that nothing names is assumed only for a transcript with one of these signs. */
  shownBy?: ReleaseSign["sign"][];
  /** The version of its database's schema, where that is known. */
  schema?: number;
  /** Checked against recordings of a live Gateway, not only read from its source. */
  recorded?: true;
  partlyRead?: true;
}

const LATER_SIGNS: Row["starts"] = ["delta-marker", "system-prompt-pin", "later-entry", "cost-status"];

/** The stable releases, oldest first, each with what it changed. A new release is one more row. */
const TABLE: Record<string, Row> = {
  "2026.1.29": {},
  "2026.1.30": { recorded: true },
  "2026.2.1": {
    prunes: false,
    defaultContextTokens: "cap",
    apiKeyCacheRetention: "short",
    cacheRetentionKey: "cacheRetention",
  },
  "2026.2.2": {},
  "2026.2.3": {},
  "2026.2.6": {},
  "2026.2.9": { recorded: true, ends: ["injected-reply"] },
  "2026.2.12": { markerAt: "run-end", starts: ["marker-after-run"], ends: ["marker-before-prompt"] },
  "2026.2.17": { guard: "collapse", guardBlanks: "oldest-first" },
  "2026.2.19": {},
  "2026.2.21": { prunes: true, compactionTunable: true },
  "2026.2.22": {},
  "2026.2.23": {
    compoundDurations: true,
    addRoutes: ["moonshot", "zai", "kilocode-anthropic", "openrouter-moonshot-zai"],
  },
  "2026.2.24": {},
  "2026.2.25": {},
  "2026.2.26": { cleanupAt: "run-start", markerAfterCompaction: false },
  "2026.3.1": { flushesOnTranscriptBytes: true, identifierPolicyConfigurable: true },
  "2026.3.2": {},
  "2026.3.7": {},
  "2026.3.8": { recorded: true },
  "2026.3.11": { imageResultsPrunable: true, cleansResults: true },
  "2026.3.13": { recorded: true },
  "2026.3.22": { removeRoutes: ["moonshot"], starts: ["response-id"] },
  "2026.3.23": {},
  "2026.3.24": {},
  "2026.3.28": {},
  "2026.3.31": { weights: "A" },
  "2026.4.1": { countsSignatures: true, dropsOldThinking: "all-claude" },
  "2026.4.2": {},
  "2026.4.5": {
    recorded: true,
    cleanupWindow: "three-turns",
    defaultModelParams: true,
    guardKeeps: 0.5,
    guardBlanks: "shorten-first",
    modelContextTokens: "outranks-window",
    addRoutes: ["anthropic-family", "gemini"],
  },
  "2026.4.7": {
    clockPerModel: true,
    guardBlanks: "never",
    notice: "counted",
    heartbeatFilter: "plain-replies",
    dropsOldThinking: "before-claude-4",
    starts: ["bootstrap-context"],
  },
  "2026.4.8": {},
  "2026.4.9": {},
  "2026.4.10": {},
  "2026.4.11": {},
  "2026.4.12": {},
  "2026.4.14": {},
  "2026.4.15": { resultCapConfigurable: true, reserveLimit: "floor-only" },
  "2026.4.20": {},
  "2026.4.21": {},
  "2026.4.22": {},
  "2026.4.23": {},
  "2026.4.24": { dropsFailedCalls: true, addRoutes: ["openrouter-deepseek"] },
  "2026.4.25": {
    cleanupAt: "after-round",
    cleansReferences: true,
    dropsMirrors: true,
    stubs: "labelled",
    dropsUnsignedThinking: true,
    starts: ["runtime-context"],
  },
  "2026.4.26": { transcriptByteLimit: "with-truncate-flag" },
  "2026.4.27": {},
  "2026.4.29": {},
  "2026.5.2": {},
  "2026.5.3": {},
  "2026.5.4": {},
  "2026.5.5": {},
  "2026.5.6": {},
  "2026.5.7": { recorded: true, longCacheReach: "messages-api" },
  "2026.5.12": { stubs: "dropped-at-end", guardCountsDetails: false },
  "2026.5.18": { silentReplies: "dropped-unless-thinking" },
  "2026.5.19": { heartbeatFilter: "with-tools" },
  "2026.5.20": {},
  "2026.5.22": {},
  "2026.5.26": { notice: "counted-with-advice", imagesLastOneRun: true, seedsSuccessor: true },
  "2026.5.27": {},
  "2026.5.28": { recorded: true, truncation: "length", millionTokenModels: true, retentionVariable: true },
  "2026.6.1": { starts: ["response-model"] },
  "2026.6.5": { compactionVoidsSignatures: true },
  "2026.6.6": {},
  "2026.6.8": {},
  "2026.6.9": { adoptsOrphans: true, starts: ["leaf-entry"] },
  "2026.6.10": {},
  "2026.6.11": { recorded: true, budgetCuts: "unsent", cutsLastOneRun: true },
  "2026.6.33": {},
  "2026.6.34": {},
  "2026.6.35": {},
  "2026.7.1": {
    weights: "A+",
    imagesLastOneRun: false,
    truncationKeepsPairs: true,
    budgetScalesWithWindow: true,
    budgetCuts: "sent-first",
    cutsLastOneRun: false,
    historyLimitKeepsSummary: true,
    reserveLimit: "leave-8000",
    cautiousEstimate: "check",
    recordsLongWrites: true,
    starts: ["one-hour-writes", "transcript-api", "context-usage"],
  },
  "2026.7.33": { surrogateSafeTrim: true },
  "2026.7.34": {},
  "2026.7.35": { recorded: true, longCacheReach: "openrouter-too" },
  "2026.8.1": {
    thresholdsConfigurable: false,
    weights: "B",
    countsAssistantImages: true,
    dropsOldThinking: "all-but-newest",
    silentReplies: "dropped",
    historyLimit: "batched",
    cleanupAt: "before-round",
    structuredAttachments: true,
    guard: "keep-images",
    truncation: "size",
    resultCapConfigurable: false,
    budgetCuts: "unsent-and-settled",
    legacyAgentKey: false,
    defaultContextTokens: "rejected",
    modelPolicy: true,
    paramsChooseRuntime: true,
    accountHistoryLimits: true,
    customIdentifierPolicy: false,
    compactionSwitch: true,
    reserveConfigurable: false,
    cautiousEstimate: "never",
    transcriptByteLimit: "alone",
    transcriptBytesOf: "active-part",
    starts: ["reset-entry", "run-id"],
  },
  "2026.8.2": { recorded: true, addRoutes: ["openrouter-aliases"] },
  "2026.9.1": {},
  "2026.9.2": {
    recorded: true,
    roundsLast: true,
    sparesBoundThinking: true,
    serverSideClearing: true,
    serverCompaction: "opt-in",
    snapshotsAt: "run-end",
    starts: ["pruned-list"],
  },
  "2026.9.3": {
    recorded: true,
    requestsMoveClock: true,
    snapshotsAt: "request",
    stubs: "dropped",
    cleanupWindow: "three-closed-turns",
    reserveLimit: "quarter",
    cautiousEstimate: "kept-tail",
    agentModelParams: true,
    starts: ["frozen-list", "checkpoint-for-small-change", "header-v4"],
  },
  "2026.9.4": {},
  "2026.9.5": { missingResult: "reworded" },
  "2026.9.6": {
    recorded: true,
    heartbeatFilter: "with-events",
    modelContextTokens: "capped-by-window",
    addRoutes: ["openrouter-z-ai", "openai"],
  },
  // Only some of the later releases could be read. Each change stands at the first one that is known to have it.
  "2026.9.7": { schema: 24, starts: LATER_SIGNS, shownBy: LATER_SIGNS },
  "2026.10.4": { serverCompaction: "default-on" },
  "2026.10.5": { cleanupInDoubt: true },
  "2026.10.9": { ends: ["checkpoint-for-small-change"] },
  "2026.11.3": {
    cleanupAt: "never",
    schema: 27,
    cleanupInDoubt: false,
    keepsFailureEndings: true,
    sessionsSendNotice: true,
    addRoutes: ["prompt-cache-key"],
  },
  "2026.11.5": { heartbeatSettings: false },
  "2026.11.10": { schema: 42, weights: "C", sharesOneNotice: true, missingResult: "interrupted" },
  "2026.12.10": {
    serverCompaction: "none",
    keepWarm: true,
    promptCacheTtl: true,
    shownBy: ["cost-status"],
    partlyRead: true,
  },
  "2026.12.11": { partlyRead: true },
};

/** What is known of a maintenance release that has no row, since the release that it continues is not known. */
const MAINTENANCE: Record<string, Partial<Rules>> = { "2026.11.33": { promptCacheTtl: true } };

export interface Release {
  /** Such as "2026.9.6". */
  version: string;
  /**
   * "provider-layer": only the part of its source that talks to providers was read. "maintenance": it continues an
   * earlier release, and which one is not known. "later": it is newer than the table, and borrows the newest rules.
   */
  basis: "recordings" | "source" | "provider-layer" | "maintenance" | "later";
  rules: Rules;
  /** The signs that a transcript written by this release can show. */
  leaves(sign: ReleaseSign["sign"]): boolean;
  /** Unless it is empty, the release is not assumed for a transcript that has none of these signs. */
  shownBy: readonly ReleaseSign["sign"][];
  /** A database with an older schema cannot hold its sessions. */
  leastSchema: number;
}

function unfoldTable(): Release[] {
  const rows = Object.entries(TABLE);
  const impossible = new Set(rows.flatMap(([, row]) => row.starts ?? []));
  let rules = FIRST_RULES;
  let shownBy: Release["shownBy"] = [];
  let leastSchema = 0;
  return rows.map(([version, row]) => {
    const {
      addRoutes = [],
      removeRoutes = [],
      starts,
      ends,
      recorded,
      partlyRead,
      shownBy: _,
      schema,
      ...changes
    } = row;
    shownBy = row.shownBy ?? shownBy;
    leastSchema = schema ?? leastSchema;
    const eligibleRoutes = [...rules.eligibleRoutes, ...addRoutes].filter((route) => !removeRoutes.includes(route));
    rules = { ...rules, ...changes, eligibleRoutes };
    starts?.forEach((sign) => impossible.delete(sign));
    ends?.forEach((sign) => impossible.add(sign));
    const absent = [...impossible];
    const basis = recorded ? "recordings" : partlyRead ? "provider-layer" : "source";
    return { version, basis, rules, shownBy, leastSchema, leaves: (sign) => !absent.includes(sign) };
  });
}

/** Oldest first. */
export const RELEASES: readonly Release[] = unfoldTable();
export const NEWEST_RELEASE: Release = RELEASES[RELEASES.length - 1];
/** The newest release that recordings check. It serves where OpenClaw did not run: the library, pi and Claude Code. */
export const DEFAULT_RELEASE: Release = RELEASES.findLast(({ basis }) => basis === "recordings")!;

/** Releases numbered from here up carry fixes to an earlier release, and can be newer than those of the next month. */
const FIRST_MAINTENANCE = 33;

function rankOf(version: string): number {
  const [year, month, patch] = version.split(".").map((part) => parseInt(part, 10));
  return (year * 100 + month) * 1000 + patch;
}

/**
 * The release that a name such as "2026.9.6", "v2026.3.23-2" or "9.6" stands for. One that is not in the table
 * behaves like the one before it. Null for anything that is no version, or is older than the table.
 */
export function findRelease(name: string): Release | null {
  const match = /^v?(?:(\d{4})\.)?(\d{1,2})\.(\d{1,3})(?:-[\w.]+)?$/.exec(name.trim());
  if (!match) return null;
  const version = `${match[1] ?? 2026}.${Number(match[2])}.${Number(match[3])}`;
  const known = RELEASES.findLast((release) => rankOf(release.version) <= rankOf(version));
  if (!known || known.version === version) return known ?? null;
  if (known === NEWEST_RELEASE) return { ...known, version, basis: "later" };
  const isUnplaced = Number(match[3]) >= FIRST_MAINTENANCE && rankOf(version) > rankOf(DEFAULT_RELEASE.version);
  if (!isUnplaced) return { ...known, version, basis: "source" };
  const added = MAINTENANCE[version.replace(/\d+$/, String(FIRST_MAINTENANCE))];
  return { ...known, version, basis: "maintenance", rules: added ? { ...known.rules, ...added } : known.rules };
}

/** The newest release that can have existed at a time. Versions carry their year and month. */
export function newestReleaseAt(time: number): Release {
  const date = new Date(time);
  const endOfMonth = rankOf(`${date.getUTCFullYear()}.${date.getUTCMonth() + 1}.999`);
  return RELEASES.findLast((release) => rankOf(release.version) <= endOfMonth) ?? RELEASES[0];
}
