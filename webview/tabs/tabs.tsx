import { useRef, type ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { IconButton } from "../controls";
import { TabList } from "../controls/tab-list";
import { Conversation } from "../conversation/conversation";
import { ConversationTools } from "../conversation/filters";
import { useWidth } from "../shared/use-width";
import { setState, useStore, type Tab } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { AdviceTab } from "./advice-tab";
import { CompactionsTab } from "./compactions-tab";
import { FindingsTab } from "./findings-tab";
import { RequestsTab } from "./requests-tab";
import "./tabs.css";
import { useKeptFocus } from "./use-kept-focus";
import { WindowTab } from "./window-tab";

/** Below this width, the longest labels give way to short ones, so that the bar keeps to one row. */
const NARROW = 780;

export function Tabs({ overview }: { overview: Overview | undefined }): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const isNarrow = useWidth(frame) < NARROW;
  useKeptFocus(frame);
  const chosen = useStore((state) => state.tab);
  const expanded = useStore((state) => state.expanded);
  const { answer: findings } = useAnswer("findings", {}, { delayMs: 300 });
  const tabs: [Tab, string, number?][] = [
    ["conversation", t("Conversation")],
    ["window", isNarrow ? t("Window") : t("What fills the window")],
    ["findings", t("Findings"), findings?.length],
    ["advice", t("Advice")],
    ["requests", t("Requests")],
  ];
  if (overview?.compactions) tabs.push(["compactions", t("Compactions"), overview.compactions]);
  const [tab] = tabs.find(([name]) => name === chosen) ?? tabs[0];

  return (
    <div ref={frame} className="tabs">
      <div className="tab-bar">
        <TabList
          id="tab"
          label={t("Details")}
          tabs={tabs.map(([name, label, count]) => ({
            name,
            face: (
              <>
                {label} {count ? <span className="badge">{count}</span> : null}
              </>
            ),
          }))}
          chosen={tab}
          onChoose={(name) => setState({ tab: name })}
        />
        {tab === "conversation" && <ConversationTools isNarrow={isNarrow} />}
        <IconButton
          icon={expanded ? "chevron-down" : "chevron-up"}
          label={expanded ? t("Show the timeline") : t("Enlarge this panel")}
          onClick={() => setState({ expanded: !expanded })}
        />
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "conversation" && <Conversation />}
        {tab === "findings" && <FindingsTab findings={findings} />}
        {tab === "advice" && <AdviceTab />}
        {tab === "window" && <WindowTab />}
        {tab === "compactions" && <CompactionsTab />}
        {tab === "requests" && <RequestsTab />}
      </div>
    </div>
  );
}
