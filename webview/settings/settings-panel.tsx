import { useState, type ReactElement, type ReactNode } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Checkbox, Icon, IconButton } from "../controls";
import { closeSettings, preview } from "../state/actions";
import { getState, useStore } from "../state/store";
import { withEdits } from "./edits";
import { PreviewEffect } from "./effect";
import { FieldControl, fieldId } from "./field-control";
import "./settings.css";
import { ToolList } from "./tool-list";
import { TtlChart } from "./ttl-chart";

const SHOWN_FIRST = ["mode", "ttl", "tools.allow", "tools.deny"];

function moreGroups(): { title: string; groups: Field["group"][]; note?: string }[] {
  const comparison = t(
    "No OpenClaw release has these. They show how another way of pruning compares, and are never written to openclaw.json.",
  );
  return [
    { title: t("Trimming and clearing"), groups: ["contextPruning"] },
    { title: t("Cache and heartbeat"), groups: ["cache"] },
    {
      title: t("Another release, connection or window"),
      groups: ["assumptions"],
      note: t("Choose a release to see what an upgrade would change."),
    },
    { title: t("Size limits"), groups: ["limits"] },
    {
      title: t("Compaction"),
      groups: ["compaction"],
      note: t("These change the forecast on the Compactions tab. Recorded compactions stay where they are."),
    },
    { title: t("Compare: drop old messages"), groups: ["pruning"], note: comparison },
    { title: t("Compare: trim every result"), groups: ["toolResultTrimming"], note: comparison },
    { title: t("What if"), groups: ["whatIf"] },
  ];
}

type Edit = (edits: Record<string, string | null>) => void;

/** Previews settings as they are typed. It offers the keys that the release accepts and that can do something. */
export function SettingsPanel({ overview }: { overview: Overview }): ReactElement {
  const inputs = useStore((state) => state.set);
  const edit: Edit = (edits) => preview(withEdits(getState().set, edits, overview));
  const fields = overview.settings
    .filter(({ name }) => name in inputs || !overview.idleKeys.includes(name))
    // Until the next answer comes, a key that has left the preview still has its previewed value.
    .map((field) =>
      field.source === "user" && !(field.name in inputs)
        ? (overview.assumed.find(({ name }) => name === field.name) ?? field)
        : field,
    );
  const others = fields.filter(({ name }) => !SHOWN_FIRST.includes(name));
  return (
    <section id="settings" className="settings" aria-label={t("Try other settings")} tabIndex={-1}>
      <PreviewEffect overview={overview}>
        <IconButton icon="close" label={t("Close the settings")} onClick={closeSettings} />
      </PreviewEffect>
      <div className="settings-fields">
        <Pruning overview={overview} mode={fields.find(({ name }) => name === "mode")} onEdit={edit} />
        <div>
          {moreGroups().map(({ title, groups, note }) => {
            const own = others.filter(({ group }) => groups.includes(group));
            return (
              own.length > 0 && (
                <Group key={title} title={title} inUse={own.some(({ name }) => name in inputs)}>
                  {note && <p className="field-note">{note}</p>}
                  {own.map((field) => (
                    <FieldControl
                      key={field.name}
                      purpose="set"
                      field={field}
                      releases={overview.releases}
                      input={inputs[field.name]}
                      onChange={(name, text) => edit({ [name]: text })}
                    />
                  ))}
                </Group>
              )
            );
          })}
        </div>
      </div>
    </section>
  );
}

/** Whether, when and what OpenClaw prunes. */
function Pruning({ overview, mode, onEdit }: { overview: Overview; mode?: Field; onEdit: Edit }): ReactElement {
  const inputs = useStore((state) => state.set);
  const { pruner, settings, assumed } = overview;
  const isOff = (inputs.mode ?? (pruner === "off" ? "off" : "cache-ttl")) === "off";
  const isOn = "mode" in inputs ? !isOff : !isOff && mode?.value !== "off";
  const shownTtl = settings.find(({ name }) => name === "ttl");
  const ttl = shownTtl?.source === "user" && !("ttl" in inputs) ? assumed.find(({ name }) => name === "ttl") : shownTtl;
  const hasTtl = pruner === "openclaw" || pruner === "off" || "ttl" in inputs;
  const setTtl = (text: string | null): void => onEdit({ ...(isOff && text && { mode: "cache-ttl" }), ttl: text });
  const why = {
    server: t("Anthropic's server clears old tool results here, so the pause and hard clear do nothing."),
    unable: t("This release does not prune this session, whatever the settings."),
  };
  return (
    <>
      {mode && (
        <div className={"mode" in inputs ? "field changed" : "field"} title={`mode: ${mode.help}`}>
          <Checkbox
            id={fieldId("set", "mode")}
            label={t("Prune old tool results")}
            value={isOn}
            onChange={(on) => on !== isOn && onEdit({ mode: on ? "cache-ttl" : "off" })}
          />
        </div>
      )}
      {(pruner === "server" || pruner === "unable") && (
        <p className="line">
          <Icon name="info" />
          {why[pruner]}
        </p>
      )}
      {ttl && hasTtl && (
        <>
          <FieldControl
            purpose="set"
            field={isOff ? { ...ttl, value: "" } : ttl}
            placeholder={isOff ? t("Off. Type a pause, like 5m") : undefined}
            releases={overview.releases}
            input={inputs.ttl}
            onChange={(_, text) => setTtl(text)}
          />
          <TtlChart overview={overview} onChoose={setTtl} />
        </>
      )}
      {pruner !== "unable" && <ToolList overview={overview} onEdit={onEdit} />}
    </>
  );
}

/** Its controls are made only once it is opened, since the toolkit's are slow to make. */
function Group({ title, inUse, children }: { title: string; inUse: boolean; children: ReactNode }): ReactElement {
  const [open, setOpen] = useState(inUse);
  return (
    <details className="group" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title} {inUse && <span className="tag">{t("changed")}</span>}
      </summary>
      {open && <div className="group-fields">{children}</div>}
    </details>
  );
}
