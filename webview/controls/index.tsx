// The only user of the archived toolkit, so that it can be replaced here alone.
import type { ReactElement, ReactNode } from "react";
import "./controls.css";
import { VSCodeButton, VSCodeCheckbox, VSCodeDropdown, VSCodeOption, VSCodeTextField } from "./toolkit";

export function Icon({ name }: { name: string }): ReactElement {
  return <span className={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  id?: string;
  onClick(): void;
  children: ReactNode;
  title?: string;
  disabled?: boolean;
}

export function Button({
  primary = false,
  onClick,
  disabled,
  expanded,
  ...rest
}: ButtonProps & { primary?: boolean; expanded?: boolean }): ReactElement {
  return (
    <VSCodeButton
      appearance={primary ? "primary" : "secondary"}
      disabled={disabled}
      aria-expanded={expanded}
      onClick={disabled ? undefined : onClick}
      {...rest}
    />
  );
}

/** It stays focusable when disabled, so that stepping to the end by keyboard does not lose the focus. */
export function IconButton({
  icon,
  label,
  hint,
  disabled,
  pressed,
  ...rest
}: { id?: string; icon: string; label: string; hint?: string; pressed?: boolean } & Omit<
  ButtonProps,
  "children"
>): ReactElement {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={hint ? `${label} (${hint})` : label}
      aria-disabled={disabled}
      aria-pressed={pressed}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Link(props: ButtonProps): ReactElement {
  return <button type="button" className="link" {...props} />;
}

interface InputProps<Value> {
  id?: string;
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** Its label names the input but is not drawn; the caller draws one where it fits. */
export function TextField({ label, onChange, ...rest }: InputProps<string> & { placeholder?: string }): ReactElement {
  return (
    <VSCodeTextField
      spellCheck={false}
      onInput={({ target }) => onChange((target as HTMLInputElement).value)}
      {...rest}
    >
      {label}
    </VSCodeTextField>
  );
}

export function Checkbox({
  label,
  value,
  onChange,
  ...rest
}: InputProps<boolean> & { disabled?: boolean; title?: string }): ReactElement {
  // The toolkit also fires when the property is set, and only a user's change comes with the focus.
  const changed = ({ target }: { target: EventTarget | null }): void => {
    if (target === document.activeElement) onChange((target as HTMLInputElement).checked);
  };
  // The toolkit names the box after its first label, and would not follow a change.
  return (
    <VSCodeCheckbox aria-label={label} checked={value} onChange={changed} {...rest}>
      {label}
    </VSCodeCheckbox>
  );
}

export interface Choice<Value extends string> {
  value: Value;
  label: string;
}

export function Dropdown<Value extends string>({
  id,
  label,
  value,
  choices,
  onChange,
}: InputProps<Value> & { choices: Choice<Value>[] }): ReactElement {
  // The toolkit also fires at the first key that is pressed on it, such as Tab or Esc, with the value that it had.
  const changed = ({ target }: { target: EventTarget | null }): void => {
    const chosen = (target as HTMLSelectElement).value as Value;
    if (chosen !== value) onChange(chosen);
  };
  // The toolkit loses the selection when options and value change together, hence the key.
  return (
    <VSCodeDropdown
      key={choices.map((choice) => choice.value).join()}
      id={id}
      aria-label={label}
      value={value}
      onChange={changed}
    >
      {choices.map((choice) => (
        <VSCodeOption key={choice.value} value={choice.value} selected={choice.value === value}>
          {choice.label}
        </VSCodeOption>
      ))}
    </VSCodeDropdown>
  );
}
