import type { ReactNode } from "react";
import type { Reading } from "../../src/wording/conversation";
import { searchPattern } from "../../src/util/pattern";

const MOST_MATCHES = 200;

export function withMatches(text: string, query: string): ReactNode {
  if (!query) return text;
  const pieces = text.split(new RegExp(`(${searchPattern(query).source})`, "i"));
  const marked = pieces.slice(0, 2 * MOST_MATCHES).map((piece, i) => (i % 2 ? <mark key={i}>{piece}</mark> : piece));
  return [...marked, pieces.slice(2 * MOST_MATCHES).join("")];
}

export const READING_ICONS: Record<Reading, string> = {
  read: "eye",
  added: "eye",
  cut: "eye-closed",
  "server-cleared": "eye-closed",
  absent: "eye-closed",
  unsure: "question",
};
