import { useState, type ReactElement, type ReactNode } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Icon } from "../controls";
import { previewValue } from "../state/actions";
import { useStore } from "../state/store";
import { PreviewEffect } from "./effect";
import { FieldControl } from "./field-control";
import "./settings.css";
import { ToolList } from "./tool-list";
import { TtlChart } from "./ttl-chart";

const ABOVE_CHART = ["mode", "ttl"];
const BELOW_TOOLS = ["tools.deny", "tools.allow", "hardClear.enabled", "hardClear.placeholder", "cacheRetention"];

function moreGroups(): { title: string; groups: Field["group"][]; note?: string }[] {
  const comparison = t(
    "No OpenClaw release has these. They show how another way of pruning compares, and are never written to openclaw.json.",
  );
  return [
    { title: t("Thresholds"), groups: ["contextPruning"] },
    {
      title: t("Another release, route or window"),
      groups: ["assumptions"],
      note: t("Choose a release to see what an upgrade would change."),
    },
    { title: t("Heartbeat and size limits"), groups: ["cache", "limits"] },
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

/** Previews settings as they are typed. It offers exactly the keys that the release accepts. */
export function SettingsPanel({ overview }: { overview: Overview }): ReactElement {
  const inputs = useStore((state) => state.set);
  const control = (field: Field): ReactElement => (
    <FieldControl
      key={field.name}
      purpose="set"
      field={field}
      releases={overview.releases}
      input={inputs[field.name]}
      onChange={previewValue}
    />
  );
  const named = (names: string[]): ReactElement[] =>
    names.flatMap((name) => overview.settings.filter((field) => field.name === name)).map(control);
  const others = overview.settings.filter(({ name }) => !ABOVE_CHART.includes(name) && !BELOW_TOOLS.includes(name));
  return (
    <section className="settings" aria-label={t("Try other settings")}>
      <div className="settings-fields">
        <h2>{t("Try other settings")}</h2>
        {overview.serverSide && (
          <p className="line">
            <Icon name="info" />
            {t("On this route Anthropic's server clears old tool results, so ttl and hard clear do nothing.")}
          </p>
        )}
        {named(ABOVE_CHART)}
        <TtlChart overview={overview} />
        <ToolList tools={overview.tools} />
        {named(BELOW_TOOLS)}
        <div>
          {moreGroups().map(({ title, groups, note }) => {
            const fields = others.filter(({ group }) => groups.includes(group));
            return (
              fields.length > 0 && (
                <Group key={title} title={title} inUse={fields.some(({ name }) => name in inputs)}>
                  {note && <p className="field-note">{note}</p>}
                  {fields.map(control)}
                </Group>
              )
            );
          })}
        </div>
      </div>
      <PreviewEffect effect={overview.effect} />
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
