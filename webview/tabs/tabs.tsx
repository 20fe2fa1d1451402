import { useRef, type KeyboardEvent, type ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { IconButton } from "../controls";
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
  const index = Math.max(
    0,
    tabs.findIndex(([name]) => name === chosen),
  );
  const [tab] = tabs[index];

  function handleKey(event: KeyboardEvent): void {
    const target = { ArrowLeft: index + tabs.length - 1, ArrowRight: index + 1, Home: 0, End: tabs.length - 1 }[
      event.key
    ];
    if (target === undefined) return;
    event.preventDefault();
    const [next] = tabs[target % tabs.length];
    setState({ tab: next });
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <div ref={frame} className="tabs">
      <div className="tab-bar">
        <div role="tablist" aria-label={t("Details")} onKeyDown={handleKey}>
          {tabs.map(([name, label, count]) => (
            <button
              key={name}
              id={`tab-${name}`}
              type="button"
              role="tab"
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => setState({ tab: name })}
            >
              {label} {count ? <span className="badge">{count}</span> : null}
            </button>
          ))}
        </div>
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
