import { createAdvisor } from "../analysis/advice/advice";
import type { Advice } from "../analysis/advice/types";
import { modelName } from "../config/assumptions/evidence";
import type { Config, Installation } from "../config/types";
import { planChange } from "../config/write/change";
import { configSnippet } from "../config/write/snippet";
import { findRelease } from "../engine";
import type { SessionAdvice } from "../inspection/report/shape";
import type { Member, SessionWeight } from "../overview/summary";
import type { RanBy } from "../transcript/model";
import { distinct } from "../util/distinct";
import { mapStrings } from "../util/strings";
import { wordAdvice } from "../wording/advice";
import { describeRemarks } from "../wording/config-change";
import { describeNotice, type Notice } from "../wording/notice";
import { whereIs } from "./list-folder";
import { asUsed, hidingToolLists } from "./summary/variables";

export interface RankedAdvice {
  advice: Advice;
  /** OpenClaw if it ran any of the sessions, and the library only if it pruned them all. */
  ranBy: RanBy;
  /** That of the latest session, which decides how a setting is written, with the models of them all. */
  installation: Installation | null;
  notices: Notice[];
}

export interface Weighed {
  weight: SessionWeight;
  ranBy: RanBy;
  config: Config | null;
}

/** The sessions come oldest first. */
export function rankAdvice(sessions: readonly Weighed[]): RankedAdvice {
  const advisor = createAdvisor();
  for (const { weight } of sessions) {
    if (weight.weighing) advisor.include(weight.weighing);
    advisor.addCharges(weight.chargeCost, weight.isForeign);
  }
  const weighed = sessions.filter(({ weight }) => weight.weighing);
  const models = new Map(
    weighed.flatMap(({ weight }) => weight.installation.models).map((each) => [modelName(each), each]),
  );
  const programs = new Set(sessions.map(({ ranBy }) => ranBy));
  const latest = weighed.at(-1);
  const requests = sessions.reduce((sum, { weight }) => sum + weight.inherited, 0);
  return {
    advice: advisor.advice(),
    ranBy: programs.has("openclaw") ? "openclaw" : programs.has("library") && programs.size === 1 ? "library" : "other",
    installation: latest
      ? {
          ...latest.weight.installation,
          release: findRelease(latest.weight.installation.release)!,
          config: latest.config?.format === "json5" ? latest.config : null,
          chat: null,
          models: [...models.values()],
        }
      : null,
    notices: requests > 0 ? [{ kind: "weighed-once", requests }] : [],
  };
}

/**
 * No setting of OpenClaw's changes another program's bill, so those sessions count only where there are no others.
 * One in an agent's folder stays in, so that the total equals the listing's.
 */
export function adviceOn(members: readonly Member[]): RankedAdvice & { members: Member[] } {
  const analysed = members.filter(({ summary }) => summary?.analysis);
  const own = analysed.filter(({ summary, session }) => summary!.ranBy === "openclaw" || session.agent);
  const weighed = (own.length > 0 ? own : analysed).sort((a, b) => a.session.updatedAt - b.session.updatedAt);
  const ranked = rankAdvice(
    weighed.map(({ summary, config }) => ({
      weight: asUsed(summary!.analysis!.advice, config),
      ranBy: summary!.ranBy,
      config,
    })),
  );
  const sessions = analysed.length - weighed.length;
  if (sessions > 0) ranked.notices.unshift({ kind: "not-openclaws", sessions });
  return { ...ranked, members: weighed };
}

/** The sessions that cannot be read, and the configs that cannot be used. */
export function problemsOf(members: readonly Member[]): Notice[] {
  const configs = new Set(members.flatMap(({ configProblem }) => configProblem ?? []));
  return [
    ...members.flatMap(({ session, problem }): Notice[] =>
      problem === null ? [] : [{ kind: "skipped", file: whereIs(session), error: problem }],
    ),
    ...[...configs].map((error): Notice => ({ kind: "config-unused", error })),
  ];
}

/** `earlier` are the notices that come before the advice's own. */
export function describeAdvice(ranked: RankedAdvice, earlier: Notice[] = []): SessionAdvice {
  const { ranBy, installation } = ranked;
  const advice = wordAdvice(ranked.advice, ranBy);
  const recommended = advice.options.find((option) => option.set);
  const notices = distinct([...earlier, ...ranked.notices]).map(describeNotice);
  const hide = hidingToolLists(installation?.config ?? null);
  if (!installation || ranBy !== "openclaw") return mapStrings({ advice, snippet: "", notices }, hide);
  for (const option of [...advice.options, ...advice.offers]) {
    if (!option.set) continue;
    const change = planChange(option.set, installation);
    option.snippet = configSnippet(change.writes);
    if (option === recommended) notices.push(...describeRemarks(change));
    else option.sentences.push(...describeRemarks(change));
  }
  return mapStrings({ advice, snippet: recommended?.snippet ?? "", notices }, hide);
}
