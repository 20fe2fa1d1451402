import type { History } from "../history/history";

/** A round spares the results before the first user message. Dropping cuts at one, so the head then ends there. */
export const protectedHeadEnd = ({ users, items }: History, droppedTo: number): number =>
  droppedTo || (users[0] ?? items.length);

/** A round spares the results of the last `keep` assistant messages. Returns -1 while there are fewer than that. */
export function protectedTailStart({ assistants, items }: History, droppedTo: number, keep: number): number {
  const start = keep === 0 ? items.length : (assistants[assistants.length - keep] ?? -1);
  return start < droppedTo ? -1 : start;
}
