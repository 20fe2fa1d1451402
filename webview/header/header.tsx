import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { formatCompact } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Dropdown, Icon, IconButton, Link } from "../controls";
import { choiceLabel, sourceLabel } from "../settings/wording";
import { formatTime } from "../shared/dates";
import { run } from "../state/actions";
import { act } from "../state/host";
import { setState, useStore } from "../state/store";
import "./header.css";

export function Header({ overview }: { overview: Overview }): ReactElement {
  const fileName = useStore((state) => state.fileName);
  const canOpenAsText = useStore(({ status }) => status?.phase === "open" && status.canOpenAsText);
  const about = [formatTime(overview.startedAt ?? 0, "date"), overview.models.join(", ")].filter(Boolean).join(" · ");
  return (
    <header className={overview.effect ? "header toolbar previewing" : "header toolbar"}>
      <div className="identity">
        <h1>{overview.title || fileName}</h1>
        {overview.effect ? (
          <PreviewNote />
        ) : (
          <span className="muted" title={about}>
            {about}
          </span>
        )}
      </div>
      <Choosers overview={overview} />
      <div className="chips" role="group" aria-label={t("Assumptions")}>
        <span
          className="muted"
          title={t("A transcript does not record these. Click one to see where it comes from, or to correct it.")}
        >
          {t("Assumed:")}
        </span>
        {["release", "route", "window", "ttl"].map((name) => (
          <Chip key={name} overview={overview} name={name} />
        ))}
      </div>
      <div className="actions">
        <Link
          title={t("Markdown for a bug report: figures and findings, with no message text")}
          onClick={() => run("copyReport")}
        >
          {t("Copy report")}
        </Link>
        <IconButton icon="table" label={t("Export CSV")} onClick={() => run("exportCsv")} />
        {canOpenAsText && (
          <IconButton icon="go-to-file" label={t("Open as text")} onClick={() => act({ name: "reopenAsText" })} />
        )}
      </div>
    </header>
  );
}

function PreviewNote(): ReactElement {
  const set = useStore((state) => state.set);
  const values = Object.entries(set)
    .map(([key, value]) => `${key} = ${value}`)
    .join(", ");
  return (
    <>
      <strong className="preview-label" title={values || t("The config file holds comparison settings.")}>
        <Icon name="beaker" /> {t("Preview")}
      </strong>
      {values && <Link onClick={() => run("clearPreview")}>{t("Back to as it ran")}</Link>}
    </>
  );
}

function Chip({ overview, name }: { overview: Overview; name: string }): ReactElement {
  const open = useStore((state) => state.assumption);
  const find = (key: string): Overview["assumed"][number] => overview.assumed.find((field) => field.name === key)!;
  const isOff = name === "ttl" && find("mode").value === "off";
  const field = find(isOff ? "mode" : name);
  const value =
    name === "window" ? formatCompact(Number(field.value)) : (field.shownAs ?? choiceLabel(field.name, field.value));
  const label = isOff ? t("Pruning off") : name === "ttl" ? t("ttl {0}", value) : `${field.label} ${value}`;
  return (
    <button
      type="button"
      className="chip"
      aria-expanded={open !== null}
      title={field.reason ?? `${field.help} (${sourceLabel(field.source)})`}
      onClick={() => setState({ assumption: open === field.name ? null : field.name })}
    >
      {label}
      <Icon name={open === null ? "chevron-down" : "chevron-up"} />
    </button>
  );
}

function Choosers({ overview: { branches, branch, sessions } }: { overview: Overview }): ReactElement {
  const chosen = useStore((state) => state.branch);
  const hasMoved = chosen !== null && !branches.some(({ leaf }) => leaf === chosen);
  return (
    <>
      {branches.length > 0 && (
        <Dropdown
          label={t("Branch")}
          value={String((hasMoved ? branch : chosen) ?? "all")}
          choices={[
            { value: "all", label: t("All branches") },
            ...branches.map(({ leaf, label }) => ({ value: String(leaf), label })),
          ]}
          onChange={(leaf) => setState({ branch: leaf === "all" ? null : Number(leaf), request: null, range: null })}
        />
      )}
      {sessions.length > 0 && (
        <Dropdown
          label={t("Other sessions in this file")}
          value="this"
          choices={[
            { value: "this", label: t("Other sessions…") },
            ...sessions.map(({ id, label, updatedAt }) => ({
              value: id,
              label: `${formatTime(updatedAt, "full")} ${label}`,
            })),
          ]}
          onChange={(session) => session !== "this" && act({ name: "openSession", session })}
        />
      )}
    </>
  );
}
