import { sessionTotals } from "../analysis/cost/totals";
import { Inspection } from "../inspection/inspection";
import type { ListedSession } from "../sources/discovery/list-sessions";
import { isUsersError } from "../util/errors";

export interface SessionCosts {
  cost: number | null;
  cacheWriteShare: number | null;
  /** Why the session could not be read. */
  problem?: string;
}

/** What a session cost, from its recorded usage, without a replay. */
export async function sessionCosts({ file, id }: ListedSession, config?: string): Promise<SessionCosts> {
  let inspection: Inspection | undefined;
  try {
    inspection = await Inspection.open(file, { session: id, config, records: false });
    const { cost, cacheWriteShare } = sessionTotals(inspection.transcript, await inspection.pricesFor());
    return { cost, cacheWriteShare };
  } catch (error) {
    if (!isUsersError(error)) throw error;
    return { cost: null, cacheWriteShare: null, problem: error.message };
  } finally {
    inspection?.close();
  }
}
