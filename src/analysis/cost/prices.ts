import type { calcPrice, ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import { hasFailed } from "../../engine";
import { cacheOf, makersId, paymentOf, premiumMultiple } from "../../providers";
import type { Model, Request, Transcript, Usage } from "../../transcript/model";
import type { Columns, Prices, PriceSource, Rates } from "../model";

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
const ROUNDING_DOLLARS = 1e-5;
const DAY_MS = 86_400_000;
const HALF_HOUR_MS = 1_800_000;
/** The usual multiple of the input rate, for a source that leaves it out. */
const USUAL_OUTPUT = 5;
const NO_TARIFF: Tariff = { source: "unknown", cardFor: () => null };
const LOCAL_TARIFF: Tariff = { ...NO_TARIFF, source: "local" };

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
      (paymentOf(model) === "local" ? LOCAL_TARIFF : null) ??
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

/** The long writes that a record shows. OpenAI's are not counted apart, and show in their price alone. */
export function longWritesOf({ input, cacheWrite, cacheWrite1h, cost }: Usage, model: Model): number {
  if (cacheWrite1h > 0 || !cacheWrite || !cost?.input) return cacheWrite1h;
  const { kind, writePrice, longWritePrice } = cacheOf(model);
  const multiple = cost.cacheWrite / cacheWrite / (cost.input / input);
  return kind === "automatic" && writePrice > 1 && multiple > (writePrice + longWritePrice) / 2 ? cacheWrite : 0;
}

/** What a request's long writes cost beyond its recorded cost, which priced them as short ones. */
export function unrecordedPremium({ index, usage, model }: Request, columns: Columns, prices: Prices): number {
  if (!usage?.cost || !columns.writesLong[index] || longWritesOf(usage, model) > 0) return 0;
  // A total that is more than its parts is what a router billed, and holds the right price already.
  const { input, output, cacheRead, cacheWrite, total } = usage.cost;
  if (total - (input + output + cacheRead + cacheWrite) > ROUNDING_DOLLARS) return 0;
  const rates = prices.ratesAt(index, usage.promptTokens);
  const premium = rates ? usage.cacheWrite * (rates.cacheWrite1h - rates.cacheWrite) : 0;
  return premium > ROUNDING_DOLLARS ? premium : 0;
}

function recordedRates(requests: readonly Call[]): Partial<Rates> {
  const rates: Partial<Rates> = {};
  for (const { usage, model } of requests) {
    if (!usage?.cost) continue;
    const { cost, cacheWrite } = usage;
    const cacheWrite1h = longWritesOf(usage, model);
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
    cardFor({ usage, model }) {
      if (!usage?.cost) return cards.get(100)!;
      const paid = usage.cost.input + usage.cost.cacheRead + usage.cost.cacheWrite;
      const cacheWrite1h = longWritesOf(usage, model);
      const billed = cacheWrite1h === usage.cacheWrite1h ? usage : { ...usage, cacheWrite1h };
      const percent = Math.round((100 * paid) / (promptCost(usual, billed) || Infinity)) || 100;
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
  const { readPrice, writePrice, longWritePrice } = cacheOf(model);
  const input = known.input || (known.cacheWrite ?? 0) / writePrice || (known.cacheWrite1h ?? 0) / longWritePrice;
  return {
    input: input / perTokens,
    output: (known.output ?? input * USUAL_OUTPUT) / perTokens,
    cacheRead: (known.cacheRead ?? input * readPrice) / perTokens,
    cacheWrite: (known.cacheWrite || input * writePrice) / perTokens,
    cacheWrite1h: (known.cacheWrite1h || input * longWritePrice) / perTokens,
  };
}

function libraryTariff(calculate: typeof calcPrice, model: Model): Tariff {
  const lookUp = (exact: boolean, time: number): PriceCalculation | null =>
    calculate({ input_tokens: 0 }, exact ? model.id : makersId(model.id.slice(model.id.lastIndexOf("/") + 1)), {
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
