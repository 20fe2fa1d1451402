import type { KeyboardEvent } from "react";

/** Tab enters the rows at the first one on the screen, and Esc leaves them, since they can go on for thousands. */
export function enterOrLeave(event: KeyboardEvent<HTMLElement>): void {
  const feed = event.currentTarget;
  if (event.key === "Escape") feed.focus();
  if (event.key !== "Tab" || event.shiftKey || event.target !== feed) return;
  const { top } = feed.getBoundingClientRect();
  const controls = [...feed.querySelectorAll<HTMLElement>('button:not([tabindex="-1"]), summary')];
  const first = controls.find((control) => control.checkVisibility() && control.getBoundingClientRect().top >= top);
  if (!first) return;
  event.preventDefault();
  first.focus();
}
