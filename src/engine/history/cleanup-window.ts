import { firstIndex } from "../../util/first-index";
import type { Rules } from "../releases/rules";
import type { History } from "./history";

export const TURNS_WITH_IMAGES = 3;

/** Cleanup replaces the images and file references of all but the last three answered turns. Returns where it stops. */
export function cleanupEnd(
  { answeredTurns: turns, assistants, users }: History,
  droppedTo: number,
  rules: Rules,
): number {
  // Before 2026.4.5 an image lasted only until the model had answered it.
  if (rules.cleanupWindow === "last-reply") return assistants.at(-1) ?? 0;
  // From 2026.9.3 the turn in progress does not count, so its tool loop keeps the cached prefix.
  const isLastOpen = turns.length > 0 && turns[turns.length - 1].start >= (users[users.length - 1] ?? 0);
  const count = turns.length - Number(isLastOpen && rules.cleanupWindow === "three-closed-turns");
  const dropped = droppedTo > 0 ? firstIndex(count, (i) => turns[i].start >= droppedTo) : 0;
  return count - dropped > TURNS_WITH_IMAGES ? turns[count - TURNS_WITH_IMAGES].start : 0;
}
