import type { ReactElement, ReactNode } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { formatCompact, formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Dropdown, Icon, IconButton, Link } from "../controls";
import { choiceLabel, sourceLabel } from "../settings/wording";
import { formatTime } from "../shared/dates";
import { run } from "../state/actions";
import { act } from "../state/host";
import { setState, useStore } from "../state/store";
import "./header.css";
import { standingText } from "./stretches";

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
      <Conditions overview={overview} />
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

/** How sure the session's past is, and the conditions of its last run. */
function Conditions({ overview }: { overview: Overview }): ReactElement {
  const { leastSure, stretches, stretchCount, isOpenClaws } = overview;
  const isCorrected = useStore((state) => Object.keys(state.assume).length > 0);
  const last = stretches[stretches.length - 1];
  const { window, ttl, standing } = last;
  const chip = (name: string, label: (field: Field) => string): ReactElement => {
    const field = overview.assumed.find((each) => each.name === name)!;
    return (
      <Chip opens={name} title={field.reason ?? `${field.help} (${sourceLabel(field.source)})`}>
        {label(field)}
      </Chip>
    );
  };
  const named = ({ name, label, value, shownAs }: Field): string => `${label} ${shownAs ?? choiceLabel(name, value)}`;
  const summary = [
    isOpenClaws ? standingText(leastSure) : t("no sign of OpenClaw"),
    stretchCount > 1 && t("{0} stretches", formatCount(stretchCount)),
    isCorrected && t("corrected"),
  ];
  return (
    <div className="chips" role="group" aria-label={t("Conditions")}>
      <Chip opens="standing" title={leastSure.sentence}>
        <span className="standing" data-standing={leastSure.standing}>
          {summary.filter(Boolean).join(" · ")}
        </span>
      </Chip>
      {isOpenClaws && chip("release", named)}
      {chip("route", (field) => (last.isRouteGuessed ? t("{0} (assumed)", named(field)) : named(field)))}
      {chip(
        "window",
        ({ label, value, source }) => `${label} ${source === "fit" ? window : formatCompact(Number(value))}`,
      )}
      {ttl === null
        ? isOpenClaws && chip("mode", () => t("Pruning off"))
        : chip("ttl", ({ value, source }) => t("ttl {0}", source === "config" && standing !== "unknown" ? value : ttl))}
    </div>
  );
}

function Chip({ opens, title, children }: { opens: string; title: string; children: ReactNode }): ReactElement {
  const open = useStore((state) => state.assumption);
  return (
    <button
      type="button"
      className="chip"
      aria-expanded={open !== null}
      title={title}
      onClick={() => setState({ assumption: open === opens ? null : opens, ...(open === null && { scope: null }) })}
    >
      {children}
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
