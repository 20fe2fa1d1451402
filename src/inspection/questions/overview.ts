import { isDeepStrictEqual } from "node:util";
import { compactionIndexOf } from "../../analysis/compaction/stretches";
import { toolTotals } from "../../analysis/cost/composition";
import { pauses } from "../../analysis/cost/figures";
import { mostChangedRequest } from "../../analysis/effect";
import type { Analysis } from "../../analysis/model";
import type { Preview } from "../../analysis/preview";
import { furthestGate, prunerOf, type Pruner } from "../../analysis/pruning";
import { hidingVariables } from "../../config/file/variables";
import { problemMessage } from "../../config/key-errors";
import type { Contradiction, KeyProblem, SettingWarning } from "../../config/types";
import { changeFor } from "../../config/write/change";
import { strategyYaml } from "../../config/write/snippet";
import { RELEASES, type Replay } from "../../engine";
import type { Stretch } from "../../past/types";
import { whoRan, type Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { formatCount } from "../../util/format";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { describeContradiction } from "../../wording/assumptions";
import { briefComparison, briefCost, briefPruning } from "../../wording/brief";
import { briefConditions } from "../../wording/brief-conditions";
import { comparisonHeadline } from "../../wording/comparison";
import { describeRemarks } from "../../wording/config-change";
import { describeEffect } from "../../wording/effect";
import { headline } from "../../wording/headline";
import { describeMethod } from "../../wording/method";
import { describeNotice } from "../../wording/notice";
import { describeWarning } from "../../wording/setting-warning";
import type { Overview, PreviewEffect } from "../answers";
import { firstDisagreement } from "../disagreement";
import { nameOf } from "../glimpse";
import { toInputs } from "../setting-inputs";
import type { View } from "../view";
import { branchChoices } from "./branch-requests";
import { leastSure, stretchRow } from "./conditions";
import type { QuestionContext } from "./context";
import { fieldsOf, idleKeys, varyingKeys } from "./fields";
import { toolChoices } from "./tool-choices";

const NEAR_EQUAL = 0.95;
const MOST_STRETCHES = 100;
const MOST_TOOLS = 40;
const MOST_SESSIONS = 100;

/** What no preview changes. */
const sessionFacts = remembered((asRan: Analysis) => {
  const { transcript } = asRan.replay;
  const lengths = Float64Array.from(pauses(asRan), ({ ms }) => ms)
    .sort()
    .reverse();
  let last = Infinity;
  return {
    tools: toolTotals(asRan).slice(0, MOST_TOOLS),
    pauses: lengths,
    distinctPauses: [...lengths.filter((ms) => ms > 0 && ms < last * NEAR_EQUAL && (last = ms))],
    name: nameOf(transcript),
    branches: branchesOf(transcript),
    compactions: compactionIndexOf(transcript).compactions.length,
  };
});

export function overview({ inspection, view, branchRequests, problems }: QuestionContext): Overview {
  const { asRan, shown } = view;
  const { analysis } = shown;
  const { transcript, latest, totals } = analysis.replay;
  const { info, requests } = transcript;
  const stretches = view.past.stretches();
  const { pruning, cost } = headline(analysis, stretches);
  const facts = sessionFacts(asRan.analysis);
  const { name } = facts;
  // A list is joined here, after which a short item could no longer be told from a word.
  const hide = hidingVariables(inspection.config);
  const pruner = sessionPruner(analysis.replay);
  const couldPrune = shown === asRan && !inspection.pasts.isSearching && requests.length > 0 && totals.rounds === 0;
  return {
    title: name ?? info.agent ?? "",
    agent: (name && info.agent) ?? null,
    startedAt: requests[0]?.startedAt || null,
    models: [...new Set(analysis.prices.models.map(({ model }) => model.id))],
    requests: requests.length,
    turns: requests.at(-1)?.turn ?? 0,
    rounds: totals.rounds,
    compactions: facts.compactions,
    pruning,
    cost,
    briefs: briefsOf(view, stretches),
    dearestRequest: analysis.totals.dearestRequest,
    worstMiss: analysis.missGroups[0]?.worstRequest ?? null,
    notices: inspection.notices.map(describeNotice),
    contradictions: asRan.resolution.contradictions().map(contradictionAnswer),
    roundsDisagree: firstDisagreement(view.past) !== null,
    isOpenClaws: info.writtenByOpenClaw,
    followsRules: whoRan(info) !== "other",
    stretches: stretches.slice(-MOST_STRETCHES).map(stretchRow),
    stretchCount: stretches.length,
    leastSure: stretchRow(leastSure(stretches)),
    refusedCorrections: Object.fromEntries(
      Object.entries(problems.assume).map(([key, problem]) => [key, problemMessage(problem)]),
    ),
    assumed: fieldsOf(asRan.resolution, [], hide),
    settings: fieldsOf(shown.resolution, problems.set, hide),
    varyingKeys: varyingKeys(stretches),
    idleKeys: idleKeys(analysis, pruner),
    releases: RELEASES.map(({ version, basis }) => ({ version, basis })).reverse(),
    configFile: inspection.config?.file ?? null,
    method: describeMethod(analysis, shown.resolution.release),
    tools: toolChoices(facts.tools, latest.settings.tools),
    pauses: facts.distinctPauses,
    longPauses: firstIndex(facts.pauses.length, (i) => facts.pauses[i] < latest.settings.ttlMs),
    ttlMs: latest.settings.ttlMs,
    pruner,
    tryPruning:
      couldPrune && (pruner === "openclaw" || pruner === "off") ? pruningToTry(view, facts.pauses[0] ?? 0) : null,
    effect: shown === asRan ? null : effectOf(view, problems.set),
    branches: facts.branches,
    branch: branchRequests.leaf,
    sessions: inspection.sessions
      .slice(0, MOST_SESSIONS)
      .map(({ id, title, updatedAt }) => ({ id, label: title ?? id, updatedAt })),
  };
}

export const contradictionAnswer = (found: Contradiction): Overview["contradictions"][number] => ({
  sentence: describeContradiction(found),
  assume: found.fix && toInputs(found.fix),
});

/** OpenClaw's own five minutes, unless that is what ran. */
function pruningToTry({ asRan }: View, longestPauseMs: number): Overview["tryPruning"] {
  const { mode, ttlMs } = asRan.resolution.scenario.settings;
  if (mode === "off" || ttlMs > 300_000 || ttlMs === 0) return { mode: "cache-ttl", ttl: "5m" };
  const shorterSeconds = Math.floor(Math.min(longestPauseMs, ttlMs) / 2000);
  return shorterSeconds > 0 ? { mode: "cache-ttl", ttl: `${shorterSeconds}s` } : null;
}

/** OpenClaw if it could prune anywhere in the session, unless the server has taken over since. */
const sessionPruner = (replay: Replay): Pruner =>
  replay.outcomes.serverSide.at(-1) ? "server" : prunerOf(furthestGate(replay));

function briefsOf({ shown, asRan }: View, stretches: readonly Stretch[]): Overview["briefs"] {
  const { analysis } = shown;
  const { replay } = asRan.analysis;
  if (replay.outcomes.length === 0) return null;
  return {
    pruning: comparisonHeadline(analysis) ? briefComparison(analysis) : briefPruning(analysis, stretches),
    cost: briefCost(analysis),
    conditions: briefConditions(stretches.at(-1)!, prunerOf(replay.outcomes.verdict.at(-1)!)),
  };
}

function effectOf({ shown, asRan, set }: View, problems: KeyProblem[]): PreviewEffect {
  const preview = shown.analysis as Preview;
  const known = asRan.resolution.warnings();
  const isNew = (warning: SettingWarning): boolean => !known.some((other) => isDeepStrictEqual(other, warning));
  // The effect's own sentences already say that the server does the clearing.
  const warnings = shown.resolution.warnings().filter((warning) => warning.id !== "server-side" && isNew(warning));
  const rejected = problems.filter(({ key }) => !(key in shown.resolution.values));
  const change = changeFor(set, asRan.resolution);
  // Without a config the cautions are only maybes, which can wait until the settings are copied.
  const remarks = describeRemarks(asRan.resolution.installation.config ? change : { ...change, cautions: [] });
  const { writtenByOpenClaw } = preview.replay.transcript.info;
  return {
    tokensSaved: preview.effect.tokensSaved.value,
    saving: preview.effect.saving?.value ?? null,
    changesNothing: preview.effect.changedRequests === 0,
    request: mostChangedRequest(preview),
    sentences: describeEffect(preview),
    warnings: [
      ...warnings.map(describeWarning),
      ...rejected.map(problemMessage),
      ...(writtenByOpenClaw ? remarks : []),
    ],
    isConfig: writtenByOpenClaw && change.writes.length > 0,
    isComparison: strategyYaml(set) !== "",
  };
}

function branchesOf(transcript: Transcript): Overview["branches"] {
  return branchChoices(transcript).map(({ leaf, active, requests }) => ({
    leaf,
    label: active
      ? t("Active branch ({0} requests)", formatCount(requests))
      : t(
          "Branch ending on line {0} ({1} requests)",
          formatCount(transcript.entries[leaf].line),
          formatCount(requests),
        ),
  }));
}
