import { useState, type ReactElement, type ReactNode } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { IconButton } from "../controls";
import { closeSettings, preview } from "../state/actions";
import { getState, useStore } from "../state/store";
import { fallsBackToPast, withEdits, type Edit } from "./edits";
import { PreviewEffect } from "./effect";
import { FieldControl } from "./field-control";
import { PruningFields } from "./pruning-fields";
import "./settings.css";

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
    { title: t("Other assumptions"), groups: ["whatIf"] },
  ];
}

/** Previews settings as they are typed. It offers the keys that the release accepts and that can do something. */
export function SettingsPanel({ overview }: { overview: Overview }): ReactElement {
  const inputs = useStore((state) => state.set);
  const edit: Edit = (edits) => preview(withEdits(getState().set, edits, overview));
  // Until the next answer comes, a key that has left the preview still has its previewed value.
  const fields = overview.settings.map((field) =>
    field.source === "user" && !(field.name in inputs) && fallsBackToPast(inputs, field.name)
      ? (overview.assumed.find(({ name }) => name === field.name) ?? field)
      : field,
  );
  const others = fields.filter(
    ({ name }) => !SHOWN_FIRST.includes(name) && (name in inputs || !overview.idleKeys.includes(name)),
  );
  return (
    <section id="settings" className="settings" aria-label={t("Try other settings")} tabIndex={-1}>
      <PreviewEffect overview={overview}>
        <IconButton icon="close" label={t("Close the settings")} onClick={closeSettings} />
      </PreviewEffect>
      <div className="settings-fields">
        <PruningFields overview={overview} fields={fields} onEdit={edit} />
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
