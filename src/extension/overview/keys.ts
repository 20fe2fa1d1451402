import { hash } from "node:crypto";

/** What the page knows a folder or a session by, so that it can name no file of its own choice. */
export const keyOf = (address: string): string => hash("sha1", address, "hex").slice(0, 12);
