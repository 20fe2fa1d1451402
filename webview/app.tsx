import { useRef, type ReactElement } from "react";
import "./app.css";
import { Assumptions } from "./header/assumptions";
import { Header } from "./header/header";
import { Notices } from "./header/notices";
import { Summary } from "./header/summary";
import { RequestPanel } from "./request/request-panel";
import { SettingsPanel } from "./settings/settings-panel";
import { useWidth } from "./shared/use-width";
import { useStore } from "./state/store";
import { useAnswer } from "./state/use-answer";
import { EmptySession, StatusScreen } from "./status-screen";
import { Tabs } from "./tabs/tabs";
import { Timeline } from "./timeline/timeline";

/** Below this width the settings become a tab. */
const ROOM_FOR_SETTINGS = 880;

export function App(): ReactElement {
  const status = useStore((state) => state.status);
  return status?.phase === "open" ? <Inspector key={status.session} /> : <StatusScreen status={status} />;
}

function Inspector(): ReactElement {
  const page = useRef<HTMLDivElement>(null);
  const isWide = useWidth(page) >= ROOM_FOR_SETTINGS;
  const expanded = useStore((state) => state.expanded);
  const { answer: overview, current } = useAnswer("overview", {});
  return (
    <div ref={page} className="page" aria-busy={!current}>
      {overview && (
        <>
          <Header overview={overview} />
          <Assumptions overview={overview} />
          <Notices overview={overview} />
        </>
      )}
      {overview?.requests === 0 ? (
        <EmptySession overview={overview} />
      ) : (
        <div className="columns">
          <main className={expanded ? "expanded" : undefined}>
            {overview ? <Summary overview={overview} /> : <StatusScreen status={null} />}
            <div className="replay" hidden={!overview}>
              <Timeline />
              <RequestPanel overview={overview} />
              <Tabs overview={overview} />
            </div>
          </main>
          {overview && isWide && <SettingsPanel overview={overview} />}
        </div>
      )}
    </div>
  );
}
