import { hash } from "node:crypto";

/** Stands in the cache for what is long or private. */
export const digestOf = (text: string): string => hash("sha1", text, "base64url").slice(0, 16);
