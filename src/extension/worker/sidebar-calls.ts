import { failureOf } from "../failure";
import type { SidebarCalls, WorkerEvent } from "./messages";
import { SessionList } from "./session-list";

export function sidebarCalls(tell: (event: WorkerEvent) => void): SidebarCalls {
  let list: SessionList | undefined;
  return {
    async lookAtSessions(options) {
      list ??= new SessionList(options, (listing) => tell({ type: "listing", listing }));
      await list.look();
      list.price().catch((error: unknown) => tell({ type: "broken", failure: failureOf(error) }));
    },
  };
}
