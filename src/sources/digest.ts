import { hash } from "node:crypto";

/** Stands in the cache for what is long or private. */
export const digestOf = (data: string | Uint8Array): string => hash("sha1", data, "base64url").slice(0, 16);
