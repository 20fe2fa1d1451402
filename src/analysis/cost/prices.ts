import type { calcPrice, ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import { hasFailed, isClaude } from "../../engine";
import { premiumMultiple } from "../../providers";
import type { Model, Request, Transcript, Usage } from "../../transcript/model";
import type { Prices, PriceSource, Rates } from "../model";

/** A model's `cost` in openclaw.json, in US dollars per million tokens. */
export type ConfigPrices = (model: Model) => Partial<Rates> | null | undefined;

/** Rates by prompt size, the highest tier first. */
type RateCard = { above: number; rates: Rates }[];

/** A request, or a charge under the index that `Prices.ratesAt` gives it. */
type Call = Pick<Request, "index" | "model" | "usage" | "startedAt" | "stopReason">;

interface Tariff {
  source: PriceSource;
  cardFor(call: Call): RateCard | null;
}

const MILLION = 1e6;
const DAY_MS = 86_400_000;
const HALF_HOUR_MS = 1_800_000;
/** Usual multiples of the input rate, for the parts that a source leaves out. */
const USUAL = { output: 5, cacheRead: 0.1, claudeWrite: 1.25, cacheWrite1h: 2 };
const NO_TARIFF: Tariff = { source: "unknown", cardFor: () => null };

/** Takes each model's rates from the record, else the config, else the price library, which loads only then. */
export async function loadPrices(
  { requests, charges }: Transcript,
  configPrices: ConfigPrices = () => null,
): Promise<Prices> {
  const byModel = new Map<Model, Call[]>();
  const charged = charges.flatMap(({ model, usage, startedAt }, place): Call[] =>
    model ? [{ index: requests.length + place, model, usage, startedAt, stopReason: "" }] : [],
  );
  for (const request of [...requests, ...charged]) {
    const own = byModel.get(request.model);
    if (own) own.push(request);
    else byModel.set(request.model, [request]);
  }
  const cards = new Array<RateCard | null>(requests.length + charges.length).fill(null);
  const models: Prices["models"][number][] = [];
  for (const [model, own] of byModel) {
    const tariff =
      recordedTariff(completeRates(model, recordedRates(own), 1)) ??
      configuredTariff(completeRates(model, configPrices(model) ?? {}, MILLION)) ??
      (own.some(isBilled) ? libraryTariff((await import("@pydantic/genai-prices")).calcPrice, model) : NO_TARIFF);
    for (const request of own) cards[request.index] = withPremiums(tariff.cardFor(request), request);
    models.push({ model, source: tariff.source, rates: cards[own[0].index]?.at(-1)?.rates ?? null });
  }
  return {
    models,
    ratesAt(request, promptTokens) {
      const card = cards[request];
      if (!card) return null;
      let tier = 0;
      while (promptTokens <= card[tier].above) tier++;
      return card[tier].rates;
    },
  };
}

/** A request that failed without usage cost nothing that can be known. */
export function isBilled(request: Call): boolean {
  return request.usage !== null || !hasFailed(request);
}

export function writeCost(rates: Rates, cacheWrite: number, cacheWrite1h: number): number {
  return (cacheWrite - cacheWrite1h) * rates.cacheWrite + cacheWrite1h * rates.cacheWrite1h;
}

export function promptCost(rates: Rates, { input, cacheRead, cacheWrite, cacheWrite1h }: Usage): number {
  return input * rates.input + cacheRead * rates.cacheRead + writeCost(rates, cacheWrite, cacheWrite1h);
}

function recordedRates(requests: readonly Call[]): Partial<Rates> {
  const rates: Partial<Rates> = {};
  for (const { usage } of requests) {
    if (!usage?.cost) continue;
    const { cost, cacheWrite, cacheWrite1h } = usage;
    if (usage.input > 0) rates.input ||= cost.input / usage.input;
    if (usage.output > 0) rates.output ||= cost.output / usage.output;
    if (usage.cacheRead > 0) rates.cacheRead ||= cost.cacheRead / usage.cacheRead;
    if (cacheWrite > 0 && cacheWrite1h === 0) rates.cacheWrite ||= cost.cacheWrite / cacheWrite;
    if (cacheWrite > 0 && cacheWrite1h === cacheWrite) rates.cacheWrite1h ||= cost.cacheWrite / cacheWrite;
  }
  return rates;
}

function scaledRates(rates: Rates, multiple: number): Rates {
  const scaled = { ...rates };
  for (const part of Object.keys(scaled) as (keyof Rates)[]) scaled[part] *= multiple;
  return scaled;
}

/** A premium of unknown size leaves the call without a price. A recorded cost holds its premiums already. */
function withPremiums(card: RateCard | null, { model, usage, startedAt }: Call): RateCard | null {
  if (!card || !usage?.premiums || usage.cost?.input) return card;
  const multiple = premiumMultiple(model, usage.premiums, startedAt);
  return multiple === null ? null : card.map(({ above, rates }) => ({ above, rates: scaledRates(rates, multiple) }));
}

const flatCard = (rates: Rates): RateCard => [{ above: -Infinity, rates }];

/** A request billed at another tier or date than the model's first gets those rates in proportion. */
function recordedTariff(usual: Rates): Tariff | null {
  if (usual.input <= 0) return null;
  const cards = new Map([[100, flatCard(usual)]]);
  return {
    source: "record",
    cardFor({ usage }) {
      if (!usage?.cost) return cards.get(100)!;
      const paid = usage.cost.input + usage.cost.cacheRead + usage.cost.cacheWrite;
      const percent = Math.round((100 * paid) / (promptCost(usual, usage) || Infinity)) || 100;
      if (!cards.has(percent)) cards.set(percent, flatCard(scaledRates(usual, percent / 100)));
      return cards.get(percent)!;
    },
  };
}

function configuredTariff(rates: Rates): Tariff | null {
  const card = flatCard(rates);
  return rates.input <= 0 ? null : { source: "config", cardFor: () => card };
}

function completeRates(model: Model, known: Partial<Rates>, perTokens: number): Rates {
  const writePremium = isClaude(model) ? USUAL.claudeWrite : 1;
  const input = known.input || (known.cacheWrite ?? 0) / writePremium || (known.cacheWrite1h ?? 0) / USUAL.cacheWrite1h;
  return {
    input: input / perTokens,
    output: (known.output ?? input * USUAL.output) / perTokens,
    cacheRead: (known.cacheRead ?? input * USUAL.cacheRead) / perTokens,
    cacheWrite: (known.cacheWrite || input * writePremium) / perTokens,
    cacheWrite1h: (known.cacheWrite1h || input * USUAL.cacheWrite1h) / perTokens,
  };
}

function libraryTariff(calculate: typeof calcPrice, model: Model): Tariff {
  const lookUp = (exact: boolean, time: number): PriceCalculation | null =>
    calculate({ input_tokens: 0 }, exact ? model.id : model.id.slice(model.id.lastIndexOf("/") + 1), {
      providerId: exact ? model.provider : undefined,
      timestamp: new Date(time),
    });
  const listed = lookUp(true, 0);
  const prices = (listed ?? lookUp(false, 0))?.model.prices;
  if (!prices) return NO_TARIFF;

  // Prices change on a date or with the time of day, so one look-up serves a whole period.
  const byTimeOfDay = Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
  const periodMs = byTimeOfDay ? HALF_HOUR_MS : Array.isArray(prices) ? DAY_MS : Infinity;
  const cards = new Map<number, RateCard>();
  return {
    source: listed ? "library" : "library-assumed",
    cardFor({ startedAt: time }) {
      const period = Math.floor(time / periodMs);
      if (!cards.has(period)) cards.set(period, libraryCard(model, lookUp(listed !== null, time)!.model_price));
      return cards.get(period)!;
    },
  };
}

function libraryCard(model: Model, price: ModelPrice): RateCard {
  const starts = Object.values(price).flatMap((rate) =>
    typeof rate === "object" ? rate.tiers.map(({ start }) => start) : [],
  );
  return [...[...new Set(starts)].sort((a, b) => b - a), -Infinity].map((above) => {
    const rateOf = (key: string): number | undefined => {
      const rate = price[key];
      return typeof rate === "object" ? (rate.tiers.findLast(({ start }) => start <= above)?.price ?? rate.base) : rate;
    };
    const known = {
      input: rateOf("input_mtok"),
      output: rateOf("output_mtok"),
      cacheRead: rateOf("cache_read_mtok") ?? rateOf("input_mtok"),
      cacheWrite: rateOf("cache_write_mtok"),
      cacheWrite1h: rateOf("cache_write_1h_mtok"),
    };
    return { above, rates: completeRates(model, known, MILLION) };
  });
}
