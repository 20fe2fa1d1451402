// What can be said of a session from its two ends, before or without reading the rest.
import { dirname } from "node:path";
import { withStore } from "../sources/containers/sqlite/store";
import { isDatabase } from "../sources/detect";
import { idFromName } from "../sources/discovery/file-names";
import { readIndex } from "../sources/discovery/session-index";
import { endsInStore, endsOfFile, type Ends } from "../sources/ends";
import { isPlausibleTime } from "../sources/formats/checked-times";
import { chooseSession } from "../sources/load-store";
import { has, Trait } from "../transcript/facts";
import type { Entry, Transcript } from "../transcript/model";
import { spokenText } from "../transcript/spoken";
import { maskCredentials } from "../util/credentials";
import type { Glimpse } from "./protocol";

const SCANNED_LENGTH = 8000;
const NAME_LENGTH = 100;
const MESSAGE_LENGTH = 600;
const MESSAGES = 4;
const PROMPTS_TRIED = 20;
/** A command without arguments, such as /clear, says nothing of what a session is about. */
const BARE_COMMAND = /^\/\S+$/;

/** Masked before it is cut, since the cut could leave too little of a credential to recognise. */
function wordsOf(transcript: Transcript, entry: Entry, length: number): string {
  const words = maskCredentials(spokenText(transcript.messageOf(entry), SCANNED_LENGTH));
  return words.length > length ? `${words.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : words;
}

/** The first thing that the user said, on one line. `isTelling` is false for a heartbeat or a bare command. */
export function firstPromptOf({ transcript, tailFrom }: Ends): { text: string; isTelling: boolean } | null {
  let fallback: string | null = null;
  let tried = 0;
  for (const entry of transcript.entries) {
    if (tried === PROMPTS_TRIED || entry.index === tailFrom) break;
    if (entry.facts?.role !== "user") continue;
    tried++;
    const text = wordsOf(transcript, entry, NAME_LENGTH).replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");
    if (!text) continue;
    if (!BARE_COMMAND.test(text) && !has(entry.facts, Trait.heartbeatPoll)) return { text, isTelling: true };
    fallback ??= text;
  }
  return fallback === null ? null : { text: fallback, isTelling: false };
}

/** What users know a session by: its title, or else its first prompt. */
export const nameOf = (transcript: Transcript, tailFrom: number | null = null): string | null =>
  transcript.info.title ?? firstPromptOf({ transcript, tailFrom })?.text ?? null;

/** When its last entry was stored, or 0. */
export function lastTimeOf({ transcript: { entries, info }, tailFrom }: Ends): number {
  const last = entries.slice(tailFrom ?? 0).findLast(({ storedAt }) => isPlausibleTime(storedAt));
  return last?.storedAt ?? (tailFrom === null && isPlausibleTime(info.createdAt) ? info.createdAt : 0);
}

function lastMessagesOf({ transcript, tailFrom }: Ends): Glimpse["messages"] {
  const messages: Glimpse["messages"] = [];
  for (let index = transcript.entries.length - 1; index >= (tailFrom ?? 0) && messages.length < MESSAGES; index--) {
    const entry = transcript.entries[index];
    const role = entry.facts?.role;
    if ((role !== "user" && role !== "assistant") || has(entry.facts!, Trait.mirror)) continue;
    const text = wordsOf(transcript, entry, MESSAGE_LENGTH);
    if (text) messages.unshift({ role, text, at: entry.storedAt });
  }
  return messages;
}

const isEnough = (ends: Ends): boolean => firstPromptOf(ends) !== null && lastMessagesOf(ends).length === MESSAGES;

function glimpseFrom(ends: Ends | null, title: string | null, updatedAt = 0): Glimpse {
  if (!ends) return { name: title, startedAt: 0, lastAt: updatedAt, model: null, messages: [] };
  const { info, entries, requests } = ends.transcript;
  const last = requests.at(-1);
  return {
    name: title ?? nameOf(ends.transcript, ends.tailFrom),
    startedAt: info.createdAt || (entries[0]?.storedAt ?? 0),
    lastAt: lastTimeOf(ends) || updatedAt,
    model: last && last.entry.index >= (ends.tailFrom ?? 0) ? last.model.id : null,
    messages: lastMessagesOf(ends),
  };
}

/** Null for a session inside another's file, which the ends say nothing of. */
export async function glimpseOf(file: string, session?: string): Promise<Glimpse | null> {
  if (isDatabase(file)) {
    return withStore(file, async (store) => {
      const stored = chooseSession(store, store.sessions(), session);
      return glimpseFrom(await endsInStore(store, stored, isEnough), stored.title, stored.updatedAt);
    });
  }
  const ends = await endsOfFile(file, isEnough);
  const id = ends?.transcript.info.id ?? idFromName(file);
  if (session !== undefined && session !== id) return null;
  return glimpseFrom(ends, readIndex(dirname(file)).entries.get(id)?.title ?? null);
}
