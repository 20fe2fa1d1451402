import { describeAdvice } from "../../../catalog/advice";
import { adviceOf } from "../../../catalog/overview-advice";
import type { FolderSummaries } from "../../../catalog/types";
import type { SettingInputs } from "../../../inspection/protocol";
import { toInputs } from "../../../inspection/setting-inputs";
import type { OverviewQuery } from "../../../overview/types";
import { t } from "../../../util/translate";
import type { WordedOption } from "../../../wording/advice-options";
import { describeNotice } from "../../../wording/notice";
import { briefly, describeCoverage } from "../../../wording/overview";
import type { Advice, Option } from "../../overview/protocol";
import type { KeyedSessions } from "./sessions";

export interface Advised {
  advice: Advice;
  /** By an option's id. */
  previews: Map<string, SettingInputs>;
}

/** Null until the sessions are analysed, and where none has a cost. */
export function advisedOn(summaries: FolderSummaries, sessions: KeyedSessions, query: OverviewQuery): Advised | null {
  const ranked = adviceOf(summaries, query);
  if (!ranked?.advice.cost) return null;
  const { advice, notices } = describeAdvice(ranked);
  const { options, offers, sentence, drivers } = advice;
  // How a setting is written depends on the config that it goes into.
  const hasOneConfig =
    summaries.folders.filter(({ members }) => members.some(({ summary }) => summary?.ranBy === "openclaw")).length < 2;
  const previews = new Map([...options, ...offers].map(({ id, preview }) => [id, toInputs(preview)]));
  const general = ranked.notices.map(describeNotice);
  // The other notices are about the lines of the first setting, so they stand beside those.
  const [setting, remarks] = [options.find(({ set }) => set), notices.filter((notice) => !general.includes(notice))];

  function optionOf(option: WordedOption): Option {
    const { id, title, saving, low, high, rereadCost, sentences, snippet } = option;
    const target = sessions.targetOf(ranked!.leads[id]);
    return {
      ...{ id, title, saving, low, high, target },
      sentences: option === setting && hasOneConfig ? [...sentences, ...remarks] : sentences,
      brief: briefly(option).slice(rereadCost > 0 ? 0 : 1),
      snippet: (hasOneConfig && snippet) || null,
      canPreview: target !== null && Object.keys(previews.get(id)!).length > 0,
    };
  }

  const saysMore = ranked.ranBy !== "openclaw" || !setting;
  const withheld = !hasOneConfig && options.some(({ snippet }) => snippet);
  return {
    previews,
    advice: {
      lead: saysMore ? [sentence] : [],
      options: options.map(optionOf),
      offers: offers.map(optionOf),
      notes: [
        ...drivers,
        describeCoverage(ranked.covers),
        ...(withheld ? [t("Each folder has its own config. Choose one folder to get the lines for it.")] : []),
        ...general,
      ],
    },
  };
}
