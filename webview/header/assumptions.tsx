import { useEffect, type ReactElement } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { IconButton, Link } from "../controls";
import { FieldControl, fieldId } from "../settings/field-control";
import { sourceLabel } from "../settings/wording";
import { assume, assumeValue } from "../state/actions";
import { act } from "../state/host";
import { setState, useStore } from "../state/store";

const MAIN_SETTINGS = ["mode", "ttl", "cacheRetention"];
const NEVER_RAN = ["assumptions", "pruning", "toolResultTrimming"];

/** Corrects what is taken to have run. Asking "what if?" is the settings panel's job. */
export function Assumptions({ overview }: { overview: Overview }): ReactElement | null {
  const open = useStore((state) => state.assumption);
  const inputs = useStore((state) => state.assume);
  useEffect(() => {
    if (open) requestAnimationFrame(() => document.getElementById(fieldId("assume", open))?.focus());
  }, [open]);
  if (open === null) return null;

  const close = (): void => setState({ assumption: null });
  const control = (field: Field): ReactElement => (
    <FieldControl
      key={field.name}
      purpose="assume"
      field={field}
      releases={overview.releases}
      input={inputs[field.name]}
      onChange={assumeValue}
      note={field.reason ?? sourceLabel(field.source)}
    />
  );
  const settings = overview.assumed.filter(({ group }) => !NEVER_RAN.includes(group));
  return (
    <section
      className="assumptions"
      aria-label={t("What really ran")}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <div className="toolbar">
        <h2>{t("What really ran")}</h2>
        <span className="spacer muted">
          {t("A transcript does not record these. Corrections are remembered for this session.")}
        </span>
        {Object.keys(inputs).length > 0 && <Link onClick={() => assume({})}>{t("Forget corrections")}</Link>}
        <IconButton icon="close" label={t("Close")} onClick={close} />
      </div>
      <div className="assumption-grid">
        {overview.assumed.filter(({ group }) => group === "assumptions").map(control)}
        {settings.filter(({ name }) => MAIN_SETTINGS.includes(name)).map(control)}
      </div>
      <details>
        <summary>{t("Other settings that ran")}</summary>
        <div className="assumption-grid">
          {settings.filter(({ name }) => !MAIN_SETTINGS.includes(name)).map(control)}
        </div>
      </details>
      <p>
        {overview.configFile
          ? t("Settings are read from {0}.", overview.configFile)
          : t("No openclaw.json was found for this session.")}{" "}
        <Link onClick={() => act({ name: "chooseConfig" })}>{t("Choose a config file…")}</Link>
      </p>
      <p className="muted">{overview.method.slice(1).join(" ")}</p>
    </section>
  );
}
