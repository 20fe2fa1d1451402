import type { ReactElement } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Checkbox, Icon } from "../controls";
import { useStore } from "../state/store";
import type { Edit } from "./edits";
import { FieldControl, fieldId } from "./field-control";
import { ToolList } from "./tool-list";
import { TtlChart } from "./ttl-chart";

interface Props {
  overview: Overview;
  fields: Field[];
  onEdit: Edit;
}

/** Whether, when and what OpenClaw prunes. */
export function PruningFields({ overview, fields, onEdit }: Props): ReactElement {
  const inputs = useStore((state) => state.set);
  const { pruner } = overview;
  const [mode, ttl] = ["mode", "ttl"].map((key) => fields.find(({ name }) => name === key)!);
  const isOn = (inputs.mode ?? (pruner === "off" ? "off" : mode.value)) !== "off";
  // Whoever enters a pause means pruning to run.
  const setTtl = (text: string | null): void => onEdit({ ...(!isOn && text && { mode: "cache-ttl" }), ttl: text });
  const whyNoTtl = {
    server: t("Anthropic's server clears old tool results here, so the pause and hard clear do nothing."),
    unable: t("This release does not prune this session, whatever the settings."),
    openclaw: null,
    off: null,
  }[pruner];
  return (
    <>
      {(pruner !== "unable" || "mode" in inputs) && (
        <div className={"mode" in inputs ? "field changed" : "field"} title={`mode: ${mode.help}`}>
          <Checkbox
            id={fieldId("set", "mode")}
            label={t("Prune old tool results")}
            value={isOn}
            onChange={(on) => on !== isOn && onEdit({ mode: on ? "cache-ttl" : "off" })}
          />
        </div>
      )}
      {whyNoTtl && (
        <p className="line">
          <Icon name="info" />
          {whyNoTtl}
        </p>
      )}
      {(!whyNoTtl || "ttl" in inputs) && (
        <FieldControl
          purpose="set"
          field={isOn ? ttl : { ...ttl, value: "" }}
          placeholder={isOn ? undefined : t("Off. Type a pause, like 5m")}
          releases={overview.releases}
          input={inputs.ttl}
          onChange={(_, text) => setTtl(text)}
        />
      )}
      {!whyNoTtl && <TtlChart overview={overview} onChoose={setTtl} />}
      {pruner !== "unable" && <ToolList overview={overview} fields={fields} onEdit={onEdit} />}
    </>
  );
}
