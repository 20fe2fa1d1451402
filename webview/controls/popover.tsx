import {
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
} from "react";
import { Icon } from ".";

interface PopoverProps {
  className: string;
  role: "dialog" | "menu";
  label: string;
  /** The id of the button that opens it. */
  opener: string;
  onClose(): void;
  onKeyDown?(event: KeyboardEvent<HTMLElement>): void;
  children: ReactNode;
}

/** Lies over the page until Esc or a click outside closes it, and then gives the focus back. */
export function Popover({ className, label, opener, onClose, ...rest }: PopoverProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const lastFocused = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [element, before] = [frame.current!, document.activeElement as HTMLElement];
    element.focus();
    return () => {
      if (!element.contains(document.activeElement) && document.activeElement !== document.body) return;
      (before.isConnected && before !== document.body ? before : document.getElementById(opener))?.focus();
    };
  }, [opener]);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const isOutside = (target: EventTarget | null): boolean =>
      ![frame.current, document.getElementById(opener)].some((element) => element?.contains(target as Node));
    // An open dropdown takes Esc for itself.
    document.addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && onClose(), {
      signal,
    });
    document.addEventListener("pointerdown", ({ target }) => isOutside(target) && onClose(), { signal });
    // After a dialog of VS Code's own, the focus comes back to the page but to none of its elements.
    window.addEventListener("focus", () => document.activeElement === document.body && lastFocused.current?.focus(), {
      signal,
    });
    return () => listening.abort();
  }, [opener, onClose]);
  return (
    <div
      ref={frame}
      className={`popover ${className}`}
      aria-label={label}
      tabIndex={-1}
      onFocus={({ target }) => (lastFocused.current = target)}
      {...rest}
    />
  );
}

export interface MenuItem {
  label: string;
  title?: string;
  /** Set on each of the items that are a choice of one. */
  checked?: boolean;
  run(): void;
}

export interface MenuGroup {
  title?: string;
  items: MenuItem[];
}

interface MenuProps {
  id: string;
  label: string;
  groups: MenuGroup[];
  /** What the button shows in place of "…". */
  face?: ReactNode;
}

/** A button with its menu. */
export function Menu({ id, label, groups, face }: MenuProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);

  function moveFocus(event: KeyboardEvent<HTMLElement>): void {
    if (event.key === "Tab") return close();
    const items = [...event.currentTarget.querySelectorAll("button")];
    const at = items.indexOf(event.target as HTMLButtonElement);
    const target = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    items.at(target)?.focus();
  }

  const row = ({ label: text, title, checked, run }: MenuItem, i: number): ReactElement => (
    <button
      key={i}
      type="button"
      role={checked === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={checked}
      title={title}
      onClick={() => {
        close();
        run();
      }}
    >
      {checked && <Icon name="check" />}
      {text}
    </button>
  );
  return (
    <>
      <button
        id={id}
        type="button"
        className={face ? "conditions" : "icon-button"}
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {face ?? <Icon name="ellipsis" />}
      </button>
      {isOpen && (
        <Popover className="menu" role="menu" label={label} opener={id} onClose={close} onKeyDown={moveFocus}>
          {groups
            .filter(({ items }) => items.length > 0)
            .map(({ title, items }, i) => (
              <div key={i} role="group" aria-label={title}>
                {title && <p aria-hidden="true">{title}</p>}
                {items.map(row)}
              </div>
            ))}
        </Popover>
      )}
    </>
  );
}
