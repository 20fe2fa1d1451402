import { type ReactElement } from "react";
import "./app.css";
import { Header } from "./header/header";
import { Notices } from "./header/notices";
import { Summary } from "./header/summary";
import { RequestPanel } from "./request/request-panel";
import { SettingsPanel } from "./settings/settings-panel";
import { useStore } from "./state/store";
import { useAnswer } from "./state/use-answer";
import { EmptySession, StatusScreen } from "./status-screen";
import { Tabs } from "./tabs/tabs";
import { Timeline } from "./timeline/timeline";

export function App(): ReactElement {
  const status = useStore((state) => state.status);
  return status?.phase === "open" ? <Inspector key={status.session} /> : <StatusScreen status={status} />;
}

function Inspector(): ReactElement {
  const settingsOpen = useStore((state) => state.settingsOpen);
  const expanded = useStore((state) => state.expanded);
  const { answer: overview, current } = useAnswer("overview", {});
  return (
    <div className="page" aria-busy={!current}>
      {overview && (
        <>
          <Header overview={overview} />
          <Notices overview={overview} />
        </>
      )}
      {overview?.requests === 0 ? (
        <EmptySession overview={overview} />
      ) : (
        <div className={settingsOpen ? "columns with-settings" : "columns"}>
          {overview && settingsOpen && <SettingsPanel overview={overview} />}
          <main className={expanded ? "expanded" : undefined}>
            {overview ? <Summary overview={overview} /> : <StatusScreen status={null} />}
            <div className="replay" hidden={!overview}>
              <Timeline />
              <RequestPanel overview={overview} />
              <Tabs overview={overview} />
            </div>
          </main>
        </div>
      )}
    </div>
  );
}
