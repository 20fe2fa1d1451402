import { weigh, type Weighing } from "../analysis/advice/weighing";
import { chargeBills } from "../analysis/cost/bills";
import type { Overrides } from "../config/types";
import type { Inspection } from "../inspection/inspection";
import { pause } from "../inspection/pause";
import { noticesOf } from "../inspection/report/report";
import type { SessionAdvice } from "../inspection/report/shape";
import { todayOf } from "../inspection/today";
import type { View } from "../inspection/view";
import type { SessionWeight } from "../overview/summary";
import { whoRan } from "../transcript/model";
import { describeAdvice, rankAdvice } from "./advice";

export async function adviseSession(inspection: Inspection, assume: Overrides = {}): Promise<SessionAdvice> {
  const weight = await weightOf(inspection, await inspection.view({ assume }), () => true, { isAlone: true });
  const { config, transcript } = inspection;
  const ranked = rankAdvice([{ weight, config, ranBy: whoRan(transcript.info) }]);
  return { ...describeAdvice(ranked), notices: noticesOf(inspection) };
}

/** `isOwn` takes a request's index, with the charges numbered on from the last request. */
export async function weightOf(
  inspection: Inspection,
  { asRan: { analysis, resolution }, past, assume }: View,
  isOwn: (call: number) => boolean,
  { signal, isAlone = false }: { signal?: AbortSignal; isAlone?: boolean },
): Promise<SessionWeight> {
  const { transcript } = inspection;
  const { requests, foreignTurns } = transcript;
  let inherited = 0;
  while (inherited < requests.length && !isOwn(inherited)) inherited++;
  let weighing: Weighing | null = null;
  if (inherited < requests.length) {
    const trials = weigh(analysis, todayOf({ ...inspection.evidence, assume, fits: past.fits }), inherited, isAlone);
    let step;
    while (!(step = trials.next()).done) {
      await pause();
      signal?.throwIfAborted();
    }
    weighing = step.value;
  }
  const charged = chargeBills(transcript, analysis.prices).filter(
    (bill, place) => bill && isOwn(requests.length + place),
  );
  const { release, config, chat, ...installation } = resolution.installation;
  return {
    weighing,
    inherited,
    chargeCost: charged.length > 0 ? charged.reduce((sum, bill) => sum + bill!.total, 0) : null,
    isForeign: foreignTurns > 0 && requests.length === 0,
    installation: { ...installation, release: release.version },
  };
}
