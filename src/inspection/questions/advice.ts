import type { Advice, Option } from "../../analysis/advice/types";
import type { RanBy } from "../../transcript/model";
import { wordAdvice } from "../../wording/advice";
import { wordOption } from "../../wording/advice-options";
import { briefAdvice } from "../../wording/brief";
import type { AdviceAnswer, AdviceOption } from "../answers";
import { toInputs } from "../setting-inputs";

export function adviceAnswer(advice: Advice, ranBy: RanBy): AdviceAnswer {
  const { sentence, recommendation, drivers, curve } = wordAdvice(advice, ranBy);
  return {
    brief: briefAdvice(advice, ranBy === "other"),
    sentence,
    set: recommendation && toInputs(recommendation.set),
    drivers,
    options: advice.options.map(optionAnswer),
    offers: advice.offers.map(optionAnswer),
    curve: curve.map(({ saving, ...point }) => ({ ...point, saving: saving.value })),
  };
}

function optionAnswer(option: Option): AdviceOption {
  const { title, sentences, saving, rereadCost, preview } = wordOption(option);
  const request = option.lever.kind === "misses" ? option.lever.worstRequest : null;
  return { title, sentences, net: saving - rereadCost, preview: toInputs(preview), request };
}
