import { maskCredentials } from "../util/credentials";

/** Notifications turn "[text](command:…)" into a link, and a file's name or a session's title can hold one, or a key. */
export const withoutLinks = (text: string): string => maskCredentials(text).replaceAll("](", "]\u200b(");
