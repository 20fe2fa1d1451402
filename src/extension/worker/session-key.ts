import type { ListedSession } from "../../sources/discovery/list-sessions";

/** Tells a session from every other, also from its own archive. */
export const sessionKeyOf = ({ file, id, archived }: ListedSession): string => `${file} ${id} ${archived}`;
