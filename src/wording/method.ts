import { modelsOnPlan } from "../analysis/cost/figures";
import { UNBILLED, type Analysis, type PriceSource } from "../analysis/model";
import { modelName } from "../config/assumptions/evidence";
import type { Release } from "../engine";
import { paymentOf } from "../providers";
import type { Model } from "../transcript/model";
import { distinct } from "../util/distinct";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

export function describeBasis({ basis, version }: Pick<Release, "basis" | "version">): string {
  if (basis === "recordings") return t("The rules of {0} are checked against recordings of that release.", version);
  if (basis === "source") return t("The rules of {0} are taken from its source; no recording checks them.", version);
  if (basis === "provider-layer")
    return t("Only part of the source of {0} could be read. Its pruning is taken to be that of 2026.11.10.", version);
  if (basis === "maintenance")
    return t(
      "{0} is a maintenance release, and which release it continues is not known. The rules are those of the last one of its month.",
      version,
    );
  return t("{0} is newer than any release known here, so the newest known rules are used.", version);
}

function describePrice(model: string, source: PriceSource, isOpenClaws: boolean): string {
  switch (source) {
    case "record":
      return t("Prices for {0} come from the costs that the transcript records.", model);
    case "config":
      return t("Prices for {0} come from the configuration.", model);
    case "library":
      return t("Prices for {0} are list prices, as the transcript records none.", model);
    case "library-assumed":
      return t("The provider of {0} is not known, so its maker's list prices are assumed.", model);
    case "local":
      return t("{0} runs locally, so it has no price.", model);
    case "unknown":
      return isOpenClaws
        ? t("No price is known for {0}. Give it a cost under models.providers in openclaw.json.", model)
        : t("No price is known for {0}.", model);
  }
}

/** Where a view's rules, token estimates and prices come from. */
export function describeMethod(analysis: Analysis, release: Release): string[] {
  const { runs, transcript } = analysis.replay;
  const sentences = [describeBasis(release)];
  if (transcript.info.writtenByOpenClaw) {
    sentences.push(
      t(
        "{0} of {1} runs left the marker that shows pruning was on.",
        formatCount(runs.marked),
        formatCount(runs.total),
      ),
    );
  } else if (transcript.info.host) {
    sentences.push(t("An agent recorded this session through the library, with the settings that it pruned by."));
  } else {
    sentences.push(t("Nothing shows that OpenClaw wrote this session, so the replay is a what-if."));
  }
  // A model whose requests all failed has no figures to explain.
  const billed = new Set<Model>();
  for (const { index, model } of transcript.requests) if (analysis.columns.basis[index] !== UNBILLED) billed.add(model);
  // One model can be reached through several providers, and is named by its id alone.
  const ratios = analysis.calibration
    .filter(({ model }) => billed.has(model))
    .map(({ model, charsPerToken, fitted }) => ({ id: model.id, ratio: charsPerToken.toFixed(1), fitted }));
  for (const { model } of transcript.charges) if (model) billed.add(model);
  const prices = analysis.prices.models
    .filter(({ model }) => billed.has(model))
    .map(({ model, source }) => ({ id: model.id, source }));
  return [
    ...sentences,
    ...distinct(ratios).map(({ id, ratio, fitted }) =>
      fitted
        ? t("Estimates for {0} use {1} characters per token, fitted to this session's usage.", id, ratio)
        : t(
            "Estimates for {0} use a typical {1} characters per token, as the session has too little usage.",
            id,
            ratio,
          ),
    ),
    ...distinct(prices).map(({ id, source }) => describePrice(id, source, transcript.info.writtenByOpenClaw)),
    ...describePayment(analysis, [...billed]),
  ];
}

/** A provider's name can prove a plan. Anthropic's does not, so there the sentence holds only for the assumed route. */
function describePayment(analysis: Analysis, models: Model[]): string[] {
  const { totals } = analysis;
  if (totals.cost === null) return [];
  const planned = models.filter((model) => modelsOnPlan(analysis).includes(model));
  const sentences = planned.map((model) =>
    paymentOf(model) === "plan"
      ? t("A subscription covers {0}, so its dollars are what the API would charge, not money paid.", modelName(model))
      : t("If the connection is a subscription login, the dollars are what the API would charge, not money paid."),
  );
  if (totals.hitRate === null)
    sentences.push(t("No request records its usage, so the cost assumes that the cache worked."));
  return distinct(sentences);
}
