import type { KeyboardEvent, ReactElement, ReactNode } from "react";

interface Props<Name extends string> {
  /** A tab's id is this, a hyphen and its name. */
  id: string;
  label: string;
  tabs: { name: Name; face: ReactNode }[];
  chosen: Name;
  onChoose(name: Name): void;
}

/** Tab reaches the chosen tab, and the arrow keys choose another. */
export function TabList<Name extends string>({ id, label, tabs, chosen, onChoose }: Props<Name>): ReactElement {
  function handleKey(event: KeyboardEvent): void {
    const at = tabs.findIndex(({ name }) => name === chosen);
    const target = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const { name } = tabs.at(target)!;
    onChoose(name);
    document.getElementById(`${id}-${name}`)?.focus();
  }

  return (
    <div role="tablist" aria-label={label} onKeyDown={handleKey}>
      {tabs.map(({ name, face }) => (
        <button
          key={name}
          id={`${id}-${name}`}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {face}
        </button>
      ))}
    </div>
  );
}
