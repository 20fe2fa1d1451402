import { useEffect, type ReactElement } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Dropdown, IconButton, Link } from "../controls";
import { Popover } from "../controls/popover";
import { FieldControl, fieldId } from "../settings/field-control";
import { sourceLabel } from "../settings/wording";
import { assume } from "../state/actions";
import { FOR_EVER, keyCovering, soFar, withCorrection, without, type Scope } from "../state/corrections";
import { act } from "../state/host";
import { setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Corrections } from "./corrections";
import { scopeLabel, Stretches } from "./stretches";

export const CONDITIONS_BUTTON = "conditions";
const MAIN_SETTINGS = ["mode", "ttl", "cacheRetention"];
const NEVER_RAN = ["assumptions", "pruning", "toolResultTrimming", "whatIf"];

const close = (): void => setState({ assumption: null });

const idOf = ({ from, until }: Scope): string => `${from}-${until}`;

/** Corrects what is taken to have run. Asking "what if?" is the settings panel's job. */
export function Assumptions({ overview }: { overview: Overview }): ReactElement | null {
  const open = useStore((state) => state.assumption);
  return open === null ? null : <Panel overview={overview} focused={open} />;
}

function Panel({ overview, focused }: { overview: Overview; focused: string }): ReactElement {
  const inputs = useStore((state) => state.assume);
  const scope = useStore((state) => state.scope) ?? soFar(overview.requests);
  const isLatest = scope.until >= overview.requests;
  const { answer: earlier } = useAnswer("assumed", isLatest ? null : { request: scope.until - 1 }, { asRan: true });
  const fields = earlier ?? overview.assumed;
  useEffect(() => {
    requestAnimationFrame(() => document.getElementById(fieldId("assume", focused))?.focus({ preventScroll: true }));
  }, [focused]);

  const control = (field: Field): ReactElement => {
    const key = keyCovering(inputs, field.name, scope);
    return (
      <FieldControl
        key={field.name}
        purpose="assume"
        field={{ ...field, error: (key && overview.refusedCorrections[key]) ?? null }}
        releases={overview.releases}
        input={key && inputs[key]}
        onChange={(name, text) => {
          // "So far" grows with the session, which would take a half-typed value out of its field.
          setState({ scope });
          assume(text === null ? without(inputs, key) : withCorrection(inputs, name, scope, text));
        }}
        note={field.reason ?? sourceLabel(field.source)}
      />
    );
  };
  const settings = fields.filter(({ group }) => !NEVER_RAN.includes(group));
  // A correction can join two stretches, and the chosen one must not vanish while the user types.
  const offered = [soFar(overview.requests), ...overview.stretches.filter(({ until }) => until > 0), scope, FOR_EVER];
  const scopes = new Map(offered.map(({ from, until }) => [idOf({ from, until }), { from, until }]));
  const { sentence } = overview.stretches.find((each) => idOf(each) === idOf(scope)) ?? overview.leastSure;
  return (
    <Popover
      className="assumptions"
      role="dialog"
      label={t("What really ran")}
      opener={CONDITIONS_BUTTON}
      onClose={close}
    >
      <div className="toolbar">
        <h2>{t("What really ran")}</h2>
        <span className="spacer muted">
          {overview.followsRules
            ? sentence
            : t("Nothing shows that OpenClaw ran this session. Previews start from these values.")}
        </span>
        <IconButton icon="close" label={t("Close")} onClick={close} />
      </div>
      {overview.stretchCount > 1 && <Stretches overview={overview} scope={scope} />}
      <div className="toolbar scope">
        <span aria-hidden="true">{t("Correct for")}</span>
        <Dropdown
          id="correction-scope"
          label={t("Correct for")}
          value={idOf(scope)}
          choices={[...scopes].map(([value, each]) => ({ value, label: scopeLabel(each) }))}
          onChange={(id) => setState({ scope: scopes.get(id) })}
        />
        {overview.stretches.filter(({ from, until }) => from < scope.until && until > scope.from).length > 1 && (
          <span className="muted">{t("The fields show the last part of these requests.")}</span>
        )}
      </div>
      <div className="assumption-grid">
        {fields.filter(({ group }) => group === "assumptions").map(control)}
        {settings.filter(({ name }) => MAIN_SETTINGS.includes(name)).map(control)}
      </div>
      <details>
        <summary>{t("Other settings that ran")}</summary>
        <div className="assumption-grid">
          {settings.filter(({ name }) => !MAIN_SETTINGS.includes(name)).map(control)}
        </div>
      </details>
      <Corrections overview={overview} />
      <p>
        {overview.configFile
          ? t("Settings are read from {0}.", overview.configFile)
          : t("No openclaw.json was found for this session.")}{" "}
        <Link onClick={() => act({ name: "chooseConfig" })}>{t("Choose a config file…")}</Link>
      </p>
      <details>
        <summary>{t("How the figures were arrived at")}</summary>
        <p className="muted">{[overview.pruning, ...overview.cost, ...overview.method.slice(1)].join(" ")}</p>
      </details>
    </Popover>
  );
}
