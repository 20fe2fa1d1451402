// How long each request's prompt stays cached, and whether it pays for that, as it ran and in a preview.
import type { Conditions, Replay } from "../../engine";
import type { CacheParams } from "../../providers";
import { cacheOf, cacheTerms, countsLongWrites, HOUR_MS, longCacheOffer } from "../../providers";
import type { Model } from "../../transcript/model";
import { modelsOf } from "../../transcript/per-model";
import { remembered } from "../../util/remembered";
import { longWritesOf } from "../cost/prices";
import type { Analysis, Columns } from "../model";
import { shownLifetime, type CacheHabits } from "./habits";

export type Lifetimes = Pick<Columns, "lifetimeMs" | "writesLong">;

/** Remembers an answer for each model under each set of conditions. */
function perRun<T>(answer: (model: Model, conditions: Conditions) => T): (model: Model, conditions: Conditions) => T {
  const answers = remembered((_: Conditions["settings"]): { model: Model; conditions: Conditions; value: T }[] => []);
  let latest: ReturnType<typeof answers>[number] | undefined;
  let asked: Conditions | undefined;
  return (model, conditions) => {
    if (latest?.model === model && asked === conditions) return latest.value;
    const { settings, rules, route } = (asked = conditions);
    const known = answers(settings);
    latest = known.find(
      (each) => each.model === model && each.conditions.rules === rules && each.conditions.route === route,
    );
    if (!latest) known.push((latest = { model, conditions, value: answer(model, conditions) }));
    return latest.value;
  };
}

export function recordedLifetimes({ transcript, conditionsAt }: Replay, habits: Map<Model, CacheHabits>): Lifetimes {
  const { requests, info } = transcript;
  const termsOf = perRun((model, conditions) => {
    const { settings, rules, route } = conditions;
    const own = habits.get(model)!;
    // A record that shows caching outranks a config that turns it off.
    const cacheRetention = settings.cacheRetention === "none" && own.writes ? "short" : settings.cacheRetention;
    const expected = cacheTerms(model, conditions, { ...settings, cacheRetention });
    const lifetimeMs = shownLifetime(model, own, expected.lifetimeMs);
    const offer = longCacheOffer(model, conditions);
    const isMarked = cacheOf(model).kind === "marked";
    const hasHour = lifetimeMs === HOUR_MS && typeof offer === "object" && offer.isDearer;
    const isLong = isMarked ? hasHour : expected.writesLong;
    // Where a long write would show in the record, one that does not was short.
    const wouldShow =
      !isMarked || !info.writtenByOpenClaw || (rules.recordsLongWrites && countsLongWrites(model, route));
    const longMs = typeof offer === "object" && offer.isDearer ? offer.lifetimeMs : HOUR_MS;
    return { lifetimeMs, isLong, wouldShow, longMs };
  });
  const found = { lifetimeMs: new Float64Array(requests.length), writesLong: new Uint8Array(requests.length) };
  let wroteLong = false;
  for (const { index, model, usage } of requests) {
    const { lifetimeMs, isLong, wouldShow, longMs } = termsOf(model, conditionsAt(index));
    if (index > 0 && requests[index - 1].model !== model) wroteLong = false;
    if (usage?.cacheWrite) wroteLong = longWritesOf(usage, model) > 0;
    found.lifetimeMs[index] = wroteLong ? longMs : lifetimeMs;
    found.writesLong[index] = wroteLong || (isLong && !(usage?.cacheWrite && wouldShow)) ? 1 : 0;
  }
  return found;
}

/** Where a request asks what it asked as it ran, its lifetime stays, since the record may have shown it. */
export function previewLifetimes(
  { conditionsAt }: Replay,
  { replay: past, columns }: Analysis,
  params: Partial<CacheParams> = {},
): Lifetimes {
  const termsUnder = perRun((model, conditions) => cacheTerms(model, conditions, conditions.settings));
  const wantedUnder = perRun((model, conditions) => {
    const asked = { ...conditions.settings, ...params };
    const offer = longCacheOffer(model, conditions);
    const key = typeof offer === "object" ? offer.key : null;
    return { ...cacheTerms(model, conditions, asked), key, value: key && asked[key] };
  });
  const found = { lifetimeMs: columns.lifetimeMs.slice(), writesLong: columns.writesLong.slice() };
  const models = modelsOf(past.transcript);
  for (let index = 0; index < models.length; index++) {
    const model = models[index];
    const ran = past.conditionsAt(index);
    const before = termsUnder(model, ran);
    const { lifetimeMs, writesLong, key, value } = wantedUnder(model, conditionsAt(index));
    // Naming the short cache also ends a long one that only the record showed.
    const isNamed = key !== null && value !== ran.settings[key];
    const isChosen = isNamed && (columns.writesLong[index] === 1 || cacheOf(model).kind === "marked");
    if (lifetimeMs === before.lifetimeMs && !isChosen) continue;
    found.lifetimeMs[index] = lifetimeMs;
    found.writesLong[index] = writesLong ? 1 : 0;
  }
  return found;
}
