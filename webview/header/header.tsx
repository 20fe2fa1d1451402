import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Button, Icon, IconButton } from "../controls";
import { formatTime } from "../shared/dates";
import { closeSettings, run } from "../state/actions";
import { setState, useStore } from "../state/store";
import { Assumptions, CONDITIONS_BUTTON } from "./assumptions";
import "./header.css";
import "./assumptions.css";
import "./notices.css";
import "./summary.css";
import { MoreMenu } from "./more-menu";
import { standingText } from "./stretches";

const STANDING_ICONS = { recorded: "pass", fits: "check", unknown: "question" };

export function Header({ overview }: { overview: Overview }): ReactElement {
  const title = useStore(({ fileName }) => overview.title || fileName);
  const settingsOpen = useStore((state) => state.settingsOpen);
  const branch = useStore((state) => state.branch !== null && overview.branch);
  const about = [
    overview.branches.find(({ leaf }) => leaf === branch)?.label,
    overview.agent,
    formatTime(overview.startedAt ?? 0, "date"),
    overview.models.join(", "),
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <header className={overview.effect ? "header previewing" : "header"}>
      <div className="identity">
        <h1 title={`${title}\n${about}`}>{title}</h1>
        {overview.effect ? (
          <PreviewNote overview={overview} />
        ) : (
          <span className="about muted" title={about}>
            {about}
          </span>
        )}
      </div>
      <Conditions overview={overview} />
      <Assumptions overview={overview} />
      {overview.requests > 0 && (
        <Button
          primary
          id="what-if"
          expanded={settingsOpen}
          title={t("Try other settings on this session")}
          onClick={() => (settingsOpen ? closeSettings() : run("focusSettings"))}
        >
          {t("What if…")}
        </Button>
      )}
      <MoreMenu overview={overview} />
    </header>
  );
}

function PreviewNote({ overview: { effect, settings } }: { overview: Overview }): ReactElement {
  const set = useStore((state) => state.set);
  const values = Object.entries(set)
    .map(([key, value]) => {
      // These are no keys of the config, so their names would mean nothing.
      const whatIf = settings.find(({ name, group }) => name === key && group === "whatIf");
      if (!whatIf) return `${key} = ${value}`;
      return value === "true" ? whatIf.label : `${whatIf.label}: ${value}`;
    })
    .join(", ");
  const about = values || t("The config file holds comparison settings.");
  function clear(): void {
    run("clearPreview");
    document.getElementById("what-if")?.focus();
  }
  return (
    <>
      <strong className="preview-label" title={about}>
        <Icon name="beaker" /> {effect?.isComparison ? t("Comparison only") : t("Preview")}
        {values && <IconButton icon="close" label={t("Back to as it ran")} onClick={clear} />}
      </strong>
      <span className="about muted" title={about}>
        {about}
      </span>
    </>
  );
}

/** The conditions of the last run, and how sure the session's past is. */
function Conditions({
  overview: { leastSure, stretchCount, followsRules, briefs },
}: {
  overview: Overview;
}): ReactElement {
  const isOpen = useStore((state) => state.assumption !== null);
  const isCorrected = useStore((state) => Object.keys(state.assume).length > 0);
  const howSure = [
    followsRules && standingText(leastSure),
    followsRules && stretchCount > 1 && t("last of {0} parts", formatCount(stretchCount)),
    isCorrected && t("corrected"),
  ].filter(Boolean);
  return (
    <button
      id={CONDITIONS_BUTTON}
      type="button"
      className="conditions"
      aria-haspopup="dialog"
      aria-expanded={isOpen}
      title={followsRules ? leastSure.sentence : undefined}
      onClick={() => setState({ assumption: isOpen ? null : "release", scope: null })}
    >
      {followsRules && <Icon name={STANDING_ICONS[leastSure.standing]} />}
      <span className="conditions-text">
        {followsRules ? (briefs?.conditions ?? t("Conditions")) : t("No sign of OpenClaw")}
        {howSure.length > 0 && <span className="standing muted"> · {howSure.join(" · ")}</span>}
      </span>
      <Icon name="chevron-down" />
    </button>
  );
}
