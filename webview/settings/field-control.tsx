import type { ReactElement } from "react";
import type { Field, Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Checkbox, Dropdown, IconButton, TextField, type Choice } from "../controls";
import { choiceLabel } from "./wording";

type Purpose = "assume" | "set";

interface Props {
  purpose: Purpose;
  field: Field;
  releases: Overview["releases"];
  /** What the user has put in place of the field's value. */
  input: string | undefined;
  onChange(key: string, text: string | null): void;
  note?: string;
  placeholder?: string;
}

const UNSET = "unset";

export const fieldId = (purpose: Purpose, name: string): string => `${purpose}-${name.replaceAll(".", "-")}`;

function choicesOf(
  { name, type, choices = [], choiceLabels }: Field,
  value: string,
  releases: Overview["releases"],
): Choice<string>[] {
  const known =
    type === "release"
      ? releases.map(({ version, basis }) => ({
          value: version,
          label: basis === "recordings" ? t("{0} (checked)", version) : t("{0} (from source)", version),
        }))
      : choices.map((choice, i) => ({ value: choice, label: choiceLabels?.[i] ?? choiceLabel(name, choice) }));
  return known.some((choice) => choice.value === value)
    ? known
    : [{ value, label: value === UNSET ? t("Not set") : value }, ...known];
}

/** One setting: its name, a control that suits its type, and why a typed value is refused. */
export function FieldControl({ purpose, field, releases, input, onChange, note, placeholder }: Props): ReactElement {
  const { name, label, help, type, error } = field;
  const id = fieldId(purpose, name);
  const value = input ?? field.value;
  const change = (text: string): void => onChange(name, text === UNSET && type === "choice" ? null : text);
  const isChanged = input !== undefined;
  return (
    <div className={isChanged ? "field changed" : "field"} data-key={name}>
      <div className="field-head" title={`${name}: ${help}`}>
        {type === "boolean" ? (
          <Checkbox id={id} label={label} value={value === "true"} onChange={(on) => change(String(on))} />
        ) : (
          <span aria-hidden="true">{label}</span>
        )}
        {!name.includes(".") && name !== label.toLowerCase() && <code>{name}</code>}
        {isChanged && <IconButton icon="discard" label={t("Reset {0}", label)} onClick={() => onChange(name, null)} />}
      </div>
      {type === "choice" || type === "release" ? (
        <Dropdown
          id={id}
          label={label}
          value={value || UNSET}
          choices={choicesOf(field, value || UNSET, releases)}
          onChange={change}
        />
      ) : (
        type !== "boolean" && (
          <TextField
            id={id}
            label={`${label} (${name})`}
            placeholder={placeholder ?? (type === "list" ? t("for example: read, web_*") : field.value)}
            value={value}
            onChange={change}
          />
        )
      )}
      {error && isChanged ? (
        <p className="field-error" role="alert">
          {error}
        </p>
      ) : (
        note && <p className="field-note">{note}</p>
      )}
    </div>
  );
}
