// What only a replay can add to a summary: the causes of misses, what pruning did, the main finding and the advice.
import { lossesOf } from "../../analysis/advice/losses";
import { lostTokensAt, premiumAt } from "../../analysis/cache/misses";
import type { PartChange } from "../../analysis/cache/preambles";
import type { Finding } from "../../analysis/findings/types";
import { MISS_CAUSES, RECORDED, type Analysis } from "../../analysis/model";
import { analysePreview } from "../../analysis/preview";
import type { Inspection } from "../../inspection/inspection";
import { foundedFindings, type View } from "../../inspection/view";
import { hidesCounts } from "../../past/types";
import { weightOf } from "../session-advice";
import { observe } from "./conditions";
import type { Costed } from "./costs";
import { higher, type Slots } from "./slots";
import { asWritten } from "./variables";
import type { Slot, SummaryAnalysis } from "../../overview/summary";

/** The workspace files that every OpenClaw has. The name of any other is the user's own text, and is not kept. */
const OWN_FILE = /^(AGENTS|SOUL|TOOLS|IDENTITY|USER|HEARTBEAT|BOOTSTRAP|MEMORY)\.md$/;

const isPublic = ({ kind, name }: PartChange): boolean => kind !== "files" || OWN_FILE.test(name);

/** Also fills in the slots. */
export async function summariseAnalysis(
  inspection: Inspection,
  view: View,
  costed: Costed,
  slots: Slots,
  signal?: AbortSignal,
): Promise<SummaryAnalysis> {
  const advice = await weightOf(inspection, view, costed.isOwn, { signal });
  for (const { traits } of Object.values(advice.weighing?.priced?.spent.misses ?? {}))
    traits.parts = traits.parts.filter(isPublic);
  const isPruningKnown = !view.past.standings().some(hidesCounts);
  addMisses(view.asRan.analysis, costed, slots);
  if (isPruningKnown) await addPruning(inspection, view, advice.inherited, slots);
  return {
    advice: asWritten(advice, inspection.config),
    // A finding counts copied requests too, and so would overstate what a fork paid.
    finding: advice.inherited === 0 ? mainFinding(view) : null,
    isPruningKnown,
    conditions: observe(view, inspection.records, advice.inherited, slots.trigger),
    replays: {},
  };
}

function addMisses({ replay, columns, prices, misses }: Analysis, { bills, isOwn }: Costed, slots: Slots): void {
  const { requests } = replay.transcript;
  for (const request of requests) {
    const bill = bills[request.index];
    if (!bill || !request.usage?.cost || columns.basis[request.index] !== RECORDED) continue;
    const shortfall = columns.cost[request.index] - bill.total;
    if (!(shortfall > 0 && isOwn(request.index))) continue;
    const slot = slots.of(request);
    slot.underpriced = (slot.underpriced ?? 0) + shortfall;
  }
  for (const index of misses.filter(isOwn)) {
    const cause = MISS_CAUSES[columns.miss[index]];
    // Where the record underprices a request, its miss is a part of the recorded cost too.
    const share = Math.min(1, (bills[index]?.total ?? 0) / columns.cost[index] || 0);
    const cost = share * lostTokensAt(columns, index) * (premiumAt(columns, prices, index) ?? 0);
    const groups = (slots.of(requests[index]).misses ??= []);
    const group = groups.find((each) => each.cause === cause);
    if (!group) groups.push({ cause, count: 1, cost, top: [index, cost] });
    else Object.assign(group, { count: group.count + 1, cost: group.cost + cost, top: higher(group.top, index, cost) });
  }
}

async function addPruning(inspection: Inspection, view: View, inherited: number, slots: Slots): Promise<void> {
  const { analysis } = view.asRan;
  const { replay, columns } = analysis;
  if (replay.totals.rounds === 0 && !columns.serverCleared.some(Boolean)) return;
  const unpruned = (await inspection.view({ assume: view.assume, set: { mode: "off" } })).shown.analysis.columns;
  const own = replay.transcript.requests.slice(inherited);
  const ran = (index: number): boolean =>
    Boolean(replay.outcomes.round[index]) || columns.serverCleared[index] > (columns.serverCleared[index - 1] ?? 0);
  const runs = own.filter(({ index }) => ran(index)).length;
  const losses = [...lossesOf(analysePreview(replay, analysis), inherited).values()];
  const perRun = (name: "readAgain" | "rereadCost"): number => losses.reduce((sum, loss) => sum + loss[name], 0) / runs;
  for (const request of own) {
    const { index } = request;
    const saved = unpruned.cost[index] - columns.cost[index] || 0;
    if (saved === 0 && !ran(index)) continue;
    const none: Slot["pruning"] = { runs: 0, saved: 0, readAgain: 0, rereadCost: 0, top: [index, saved] };
    const pruning = (slots.of(request).pruning ??= none);
    pruning.saved += saved;
    if (!ran(index)) continue;
    pruning.top = higher(pruning.runs > 0 ? pruning.top : null, index, saved);
    pruning.runs++;
    pruning.readAgain += perRun("readAgain");
    pruning.rereadCost += perRun("rereadCost");
  }
}

/** Once pruning has been turned on, every earlier session lacks its markers. */
const ranBeforePruning = (finding: Finding): boolean => finding.kind === "markers-missing" && !finding.isOtherRuntime;

/** What is wrong with the settings, rather than the session, is left out. */
function mainFinding(view: View): Finding | null {
  const [finding = null] = foundedFindings({ ...view, shown: view.asRan }).flatMap(({ finding, isAssumed }) =>
    isAssumed ||
    finding.kind === "setting" ||
    ranBeforePruning(finding) ||
    (finding.kind === "workspace-file-cut" && !OWN_FILE.test(finding.name))
      ? []
      : finding,
  );
  return finding?.kind === "misses" ? { ...finding, parts: finding.parts.filter(isPublic) } : finding;
}
