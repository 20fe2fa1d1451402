/** Notifications turn "[text](command:…)" into a link, and a file's name or a session's title can hold one. */
export const withoutLinks = (text: string): string => text.replaceAll("](", "]\u200b(");
