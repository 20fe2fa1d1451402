import { hash } from "node:crypto";
import { chargeBills, requestBills } from "../analysis/cost/bills";
import type { Prices } from "../analysis/model";
import { Inspection, type OpenOptions } from "../inspection/inspection";
import type { ListedSession } from "../sources/discovery/list-sessions";
import { identityOf } from "../transcript/identity";
import type { Transcript } from "../transcript/model";
import { isUsersError } from "../util/errors";
import type { PaidCall, SessionBill } from "./family";

export interface ReadBills {
  /** That of the listed session, then those of the others inside its file. None if it could not be read. */
  bills: SessionBill[];
  problem?: string;
}

interface BillOptions extends Pick<OpenOptions, "config" | "pass"> {
  /** Gives a session the config that was chosen for it. */
  prepare?(inspection: Inspection): Promise<void>;
}

/** A bill is cached, so it holds numbers in place of names that can be private. Thirteen digits fit a number exactly. */
const digest = (text: string): number => parseInt(hash("sha1", text).slice(0, 13), 16);

/** What a session's calls cost, from their recorded usage, without a replay. */
export async function readBills(
  { file, id, listedBy }: Pick<ListedSession, "file" | "id" | "listedBy">,
  { config, pass, prepare }: BillOptions = {},
): Promise<ReadBills> {
  let inspection: Inspection | undefined;
  try {
    inspection = await Inspection.open(file, { session: id, listedBy, config, pass, records: false });
    const bills: SessionBill[] = [];
    for (const each of [inspection, ...inspection.neighbours()]) {
      await prepare?.(each);
      bills.push(billOf(each.transcript, await each.loadPrices()));
    }
    return { bills };
  } catch (error) {
    if (!isUsersError(error)) throw error;
    return { bills: [], problem: error.message };
  } finally {
    inspection?.close();
  }
}

/** Whether the session may begin with requests that another one paid for. */
export function mayHoldCopies({ info, requests, charges }: Transcript): boolean {
  return info.origin !== null || [requests[0], charges[0]].some((first) => first && first.startedAt < info.createdAt);
}

function billOf(transcript: Transcript, prices: Prices): SessionBill {
  const { info, requests, charges, entries } = transcript;
  const [ofRequests, ofCharges] = [requestBills(transcript, prices), chargeBills(transcript, prices)];
  const paid = requests
    .filter(({ usage }) => usage)
    .map((request) => ({
      entry: request.entry,
      identity: identityOf(request, info.format),
      bill: ofRequests[request.index],
    }))
    .concat(charges.map(({ entry, identity }, place) => ({ entry, identity, bill: ofCharges[place] })));
  const calls = paid
    .sort((a, b) => a.entry.index - b.entry.index)
    .map(({ identity, bill }): PaidCall => [digest(identity), bill?.total ?? null, bill?.writes ?? 0]);
  return {
    id: info.id,
    title: info.title,
    createdAt: info.createdAt,
    updatedAt: entries.at(-1)?.storedAt ?? 0,
    origin: info.origin,
    key: info.sessionKey === null ? null : digest(info.sessionKey),
    spawnedBy: info.spawnedBy === null ? null : digest(info.spawnedBy),
    mayHoldCopies: mayHoldCopies(transcript),
    hasResponseIds: requests.some(({ responseId }) => responseId),
    calls,
  };
}
