import { useState, type ReactElement, type ReactNode } from "react";
import type { Dates, Folder, Preset, Report } from "../../src/extension/overview/protocol";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Button, Checkbox, Icon, IconButton, Link } from "../controls";
import { Menu, Popover } from "../controls/popover";
import { groupingIn } from "./chart";
import { formatDates } from "./dates";
import { act, readFolders, refresh, select, selection, useOverview } from "./state";

const presetLabels = (): Record<Preset, string> => ({
  "7d": t("Last 7 days"),
  "30d": t("Last 30 days"),
  month: t("This month"),
  lastMonth: t("Last month"),
  all: t("All time"),
});

export function Header({ report }: { report: Report | undefined }): ReactElement {
  const folders = useOverview(({ reading }) => reading?.folders) ?? [];
  const by = useOverview((state) => (report?.chart ? groupingIn(report.chart, state.by).by : state.by));
  const about = [
    folders.length === 1 && folders[0].name,
    report?.dates && typeof report.period === "string" && formatDates(report.dates),
    report?.datesBefore && t("compared with {0}", formatDates(report.datesBefore)),
  ]
    .filter(Boolean)
    .join(" · ");
  const exports = [
    {
      label: t("Copy as Markdown"),
      title: t("To share: it holds no message text, titles or paths"),
      run: () => act({ name: "copyMarkdown", selection: selection(), by }),
    },
    { label: t("Export CSV"), run: () => act({ name: "exportCsv", selection: selection(), by }) },
  ];
  return (
    <header className="header">
      <div className="identity">
        <h1>{t("Overview")}</h1>
        <span className="about muted" title={about}>
          {about}
        </span>
      </div>
      {folders.length > 1 && <FolderPicker folders={folders} />}
      {report && (report.agents.length > 1 || report.agent !== null) && <AgentPicker report={report} />}
      {report && <PeriodPicker report={report} />}
      <IconButton icon="refresh" label={t("Refresh")} onClick={refresh} />
      <Menu
        id="more-actions"
        label={t("More actions")}
        groups={[
          { items: report?.isAnalysed && report.sessions > 0 ? exports : [] },
          { items: [{ label: t("Add a folder…"), run: () => act({ name: "addFolder" }) }] },
        ]}
      />
    </header>
  );
}

function Face({ text }: { text: string }): ReactElement {
  return (
    <>
      <span className="conditions-text">{text}</span>
      <Icon name="chevron-down" />
    </>
  );
}

function AgentPicker({ report: { agents, agent } }: { report: Report }): ReactElement {
  const labelOf = (name: string | null): string => name ?? t("All agents");
  const items = [null, ...agents].map((name) => ({
    label: labelOf(name),
    checked: name === agent,
    run: () => select({ agent: name }),
  }));
  return (
    <div className="picker">
      <Menu
        id="agent"
        label={t("Agent: {0}", labelOf(agent))}
        face={<Face text={labelOf(agent)} />}
        groups={[{ items }]}
      />
    </div>
  );
}

function PeriodPicker({ report: { period, dates } }: { report: Report }): ReactElement {
  const [isEditing, setEditing] = useState(false);
  const labels = presetLabels();
  const text = typeof period === "string" ? labels[period] : formatDates(dates ?? period);
  const presets = (Object.keys(labels) as Preset[]).map((preset) => ({
    label: labels[preset],
    checked: preset === period,
    run: () => select({ period: preset }),
  }));
  const own = { label: t("Choose dates…"), checked: typeof period !== "string", run: () => setEditing(true) };
  return (
    <div className="picker">
      <Menu
        id="period"
        label={t("Period: {0}", text)}
        face={<Face text={text} />}
        groups={[{ items: presets }, { items: [own] }]}
      />
      {isEditing && <DatesForm initial={dates ?? { from: "", to: "" }} onClose={() => setEditing(false)} />}
    </div>
  );
}

function DatesForm({ initial, onClose }: { initial: Dates; onClose(): void }): ReactElement {
  const [dates, setDates] = useState(initial);
  const isWhole = Object.values(dates).every((day) => day >= "1971");
  function apply(): void {
    if (!isWhole) return;
    select({ period: dates });
    onClose();
  }
  const field = (end: keyof Dates, label: string): ReactNode => (
    <label>
      {label}
      <input
        type="date"
        max="9999-12-31"
        value={dates[end]}
        onChange={({ target }) => setDates({ ...dates, [end]: target.value })}
        onKeyUp={({ key }) => key === "Enter" && apply()}
      />
    </label>
  );
  return (
    <Popover className="choices" role="dialog" label={t("Period")} opener="period" onClose={onClose}>
      {field("from", t("First day"))}
      {field("to", t("Last day"))}
      <Button primary disabled={!isWhole} onClick={apply}>
        {t("Show")}
      </Button>
    </Popover>
  );
}

function FolderPicker({ folders }: { folders: Folder[] }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const wanted = useOverview((state) => state.folders);
  // The worker tells of a new choice only after it has ended the reading before.
  const asked = folders.filter(({ key }) => wanted.includes(key));
  const chosen = asked.length > 0 ? asked : folders.filter(({ isChosen }) => isChosen);
  const keys = chosen.map(({ key }) => key);
  const text = chosen.length === 1 ? chosen[0].name : t("{0} folders", formatCount(chosen.length));
  return (
    <div className="picker">
      <button
        id="folders"
        type="button"
        className="conditions"
        aria-label={t("Folders: {0}", text)}
        aria-haspopup="dialog"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Face text={text} />
      </button>
      {isOpen && (
        <Popover className="choices" role="dialog" label={t("Folders")} opener="folders" onClose={() => setOpen(false)}>
          {folders.map(({ key, name, path }) => (
            <div key={key} className="folder">
              <Checkbox
                label={name}
                value={keys.includes(key)}
                disabled={keys.join() === key}
                onChange={(isOn) => readFolders(isOn ? [...keys, key] : keys.filter((other) => other !== key))}
              />
              <Link title={t("Show only {0}", name)} onClick={() => readFolders([key])}>
                {t("Only this")}
              </Link>
              <span className="muted">{path}</span>
            </div>
          ))}
        </Popover>
      )}
    </div>
  );
}
